"""Judges a shape made of function words and marks against ordinary prose."""

import math

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import TIGHT, Run, Shape, surprise
from poncif.analysis.cliches.tokens import START
from poncif.analysis.cliches.vocabulary import PLAIN, Role

_USUAL_RATE = 0.3
"""A token's rate in ordinary prose is this, times e to the minus its rarity."""
_BESIDE_ANOTHER = 0.6
"""Function words attract each other, so only this much of a neighbour's rarity counts."""
_AS_OPENER = 4.0
_LIFT = 4.0
_CLEAR_TEXTS = 6
_NEVER = math.inf


def grammar_surprise(shape: Shape, sample: Sample) -> float:
    """How surprising it would be for ordinary prose to use it in so many texts."""
    first, *others = shape.runs
    opening = sample.corpus.holders(shape.slots, sample.sentence_starts).bit_count()
    opens = first[0] == START or opening >= 0.8 * shape.support
    if opens:
        sentences = 1 if first[0] == START else sample.sentence_starts.bit_count() / sample.size
        rate = sentences * _AS_OPENER * _rate(first, sample)
    else:
        rate = len(sample.corpus.tokens) / sample.size * _rate(first, sample)
    for run, gap in zip(others, shape.gaps, strict=True):
        rate *= min(1.0, 2 * gap.width * _rate(run, sample))
    share = shape.support / sample.size
    if share < _least_share(shape, opens, sample) or -math.log(1.001 - share) < _LIFT * rate:
        return 0.0
    return surprise(shape.support, sample.size, 1 - math.exp(-rate))


def _rate(run: Run, sample: Sample) -> float:
    *others, rarest = sorted(sample.vocabulary.rarity[token] for token in run)
    return _USUAL_RATE * math.exp(-rarest - _BESIDE_ANOTHER * sum(others))


def _least_share(shape: Shape, opens: bool, sample: Sample) -> float:
    """The plainer the words, the more texts must use them before a reader would mind."""
    vocabulary = sample.vocabulary
    tokens = [token for token in shape.tokens if vocabulary.role[token] is not Role.BOUNDARY]
    roles = [vocabulary.role[token] for token in tokens]
    telling = sum(role is not Role.COMMA for role in roles)
    articles = sum(map(vocabulary.is_article, tokens))
    unusual = sum(vocabulary.role[t] in PLAIN and t not in vocabulary.common for t in tokens)
    if Role.FLOURISH in roles:
        return 0.16
    if Role.MARKED in roles:
        return 0.0 if telling > 1 else 0.16 if opens else 0.25
    if Role.MARK in roles:
        return 0.4 if telling == 1 else 0.16
    if tokens.count(",") > 1 and telling and all(gap.width <= TIGHT for gap in shape.gaps):
        return 0.3  # a list of three
    if articles and (not unusual or vocabulary.is_article(tokens[0])) and telling - articles < 3:
        return _NEVER  # `the … is`
    if telling > 4 and unusual:
        return 0.0
    if telling == 1:
        pronoun_first = shape.tokens[0] == START and Role.GRAMMAR in roles
        return 0.25 if opens and unusual else 0.6 if pronoun_first else _NEVER
    if (opens and (unusual or telling > 2)) or (unusual and telling > 3):
        return 0.16
    if telling > 3 or (unusual and telling > 2 and not shape.gaps):
        return 0.15 if shape.support >= _CLEAR_TEXTS else 0.25
    if opens or (unusual and telling > 2):
        return 0.25
    return 0.4 if unusual else _NEVER
