"""Tells a habit from ordinary grammar and from the topic of the task."""

import math
from collections.abc import Sequence

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import LONG_RUN, Shape, surprise
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.vocabulary import Role

_SURPRISE = 8.0
_USUAL_RATE = 0.3
"""A run's rate per token in ordinary prose is this, times e to the minus its rarity."""
_WORDS = (Role.DETERMINER, Role.LINK, Role.GRAMMAR, Role.MARKED)
# The chance that ordinary prose puts such a token right beside a topic's name.
_BESIDE_TOPIC = {
    Role.BOUNDARY: 0.35,
    Role.COMMA: 0.2,
    Role.MARK: 0.1,
    Role.FLOURISH: 0.03,
    Role.DETERMINER: 0.2,
    Role.LINK: 0.15,
    Role.GRAMMAR: 0.12,
    Role.MARKED: 0.04,
    Role.CONTENT: 0.03,
}
_AFTER_GAP = 0.1
_LONGEST_NAME = 3


def is_habit(shape: Shape, sample: Sample) -> bool:
    roles = [sample.vocabulary.role[token] for token in shape.tokens]
    if shape.support < sample.support:
        return len(roles) >= LONG_RUN and shape.rarity >= 3 * LONG_RUN
    if Role.CONTENT in roles:
        return _frame_surprise(shape, sample) >= _SURPRISE
    return _exceeds_grammar(shape, roles, sample)


def _exceeds_grammar(shape: Shape, roles: list[Role], sample: Sample) -> bool:
    """For function words and marks alone: far commoner here than in ordinary prose?"""
    rate = math.exp(-shape.rarity - len(shape.reaches)) * math.prod(shape.reaches)
    if shape.runs[0][0] != START:
        rate *= _USUAL_RATE * len(sample.corpus.tokens) / sample.size
    chance = 1 - math.exp(-rate)
    share = shape.support / sample.size
    words = sum(role in _WORDS for role in roles)
    if Role.MARKED in roles:
        least_share, lift = (0.0 if words > 1 else 0.25), 4.0
    elif Role.FLOURISH in roles:
        least_share, lift = 0.2, 4.0
    else:
        telling = words + roles.count(Role.MARK)
        least_share, lift = (0.0 if shape.rarity >= 8 else 0.2 if telling > 2 else 0.5), 6.0
        if telling == 2 and Role.MARK in roles:
            least_share = 0.2
    return (
        share >= least_share
        and -math.log(1.001 - share) >= lift * rate
        and surprise(shape.support, sample.size, chance) >= _SURPRISE
    )


def _frame_surprise(shape: Shape, sample: Sample) -> float:
    """Grant that the content words name the topic: how surprising is the wording around them?"""
    tokens = shape.tokens
    names = list(_names(shape, sample))
    if any(_length(tokens[name.start : name.stop], sample) > _LONGEST_NAME for name in names):
        return math.inf
    trials, name = min(
        ((_uses(tokens[name.start : name.stop], sample), name) for name in names),
        key=lambda pair: pair[0],
    )
    role = sample.vocabulary.role
    gaps = _gap_reaches(shape, name)
    chance = 1.0
    for at, token in enumerate(tokens):
        if at in name or token == START:
            continue
        rate = len(sample.corpus.positions[token]) / len(sample.corpus.tokens)
        if at in gaps:
            chance *= max(1 - (1 - rate) ** gaps[at], min(_AFTER_GAP, _BESIDE_TOPIC[role[token]]))
        elif at != name.start - 1 or role[token] is not Role.DETERMINER:
            chance *= max(rate, _BESIDE_TOPIC[role[token]]) ** _size(token)
    if _mostly(shape, shape.starts & sample.sentence_starts, sample) or tokens[0] == START:
        chance *= _BESIDE_TOPIC[Role.BOUNDARY]
    elif _mostly(shape, shape.ends << 1 & sample.sentence_ends, sample):
        chance *= 0.5
    return surprise(shape.support, trials, chance)


def _mostly(shape: Shape, hits: int, sample: Sample) -> bool:
    owners = sample.corpus.owners
    return (owners(hits) & owners(shape.ends)).bit_count() >= 0.8 * shape.support


def _gap_reaches(shape: Shape, name: range) -> dict[int, float]:
    """For each gap, the token on its far side from `name`, and the places open to it."""
    reaches = {}
    at = 0
    for run, reach in zip(shape.runs, shape.reaches, strict=False):
        at += len(run)
        reaches[at if at > name.start else at - 1] = reach
    return reaches


def _names(shape: Shape, sample: Sample) -> list[range]:
    """The stretches that could name a thing: `city council`, `salle de bain`."""
    role = sample.vocabulary.role
    names: list[range] = []
    offset = 0
    for run in shape.runs:
        previous = None
        for at, token in enumerate(run):
            if role[token] is not Role.CONTENT:
                continue
            between = None if previous is None else [role[word] for word in run[previous + 1 : at]]
            joined = between in ([], [Role.LINK], [Role.LINK, Role.DETERMINER])
            names.append(range(names.pop().start if joined else offset + at, offset + at + 1))
            previous = at
        offset += len(run)
    return names


def _uses(name: Sequence[str], sample: Sample) -> int:
    ends = sample.corpus.mask(name[0])
    for token in name[1:]:
        ends = ends << 1 & sample.corpus.mask(token)
    return ends.bit_count()


def _length(name: Sequence[str], sample: Sample) -> float:
    return sum(_size(token) for token in name if sample.vocabulary.role[token] is Role.CONTENT)


def _size(token: str) -> float:
    """In words: a character of a script without spaces is about half of one."""
    return 0.6 if is_unspaced(token) else 1.0
