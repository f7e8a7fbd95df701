"""The share of texts that would hold a shape by chance, were they written in ordinary language.

A shape is as rare as its rarest word, times the chance that the rest stands around that word.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import Shape
from poncif.analysis.cliches.tokens import START, is_unspaced
from poncif.analysis.cliches.topic import Granted, Topic
from poncif.analysis.cliches.vocabulary import PAUSES, PLAIN, Role

# Words attract each other, so only this share of a neighbour's rarity counts.
_NEIGHBOUR = {
    Role.MARK: 0.27,
    Role.INDEFINITE: 0.375,
    Role.DETERMINER: 0.375,
    Role.AND: 0.14,
    Role.LINK: 0.45,
    Role.GRAMMAR: 0.3,
    Role.MARKED: 0.39,
    Role.CONTENT: 0.345,
}
_OWN_ARTICLE = 0.12
_ACROSS_A_GAP = 2.0
# In nats: what a place in the sentence tells, and what the search itself costs.
_OPENS, _PLAINLY_OPENS, _CLOSES = 1.4, 0.3, 0.35
_FOR_EACH_RUN = 0.45
_NEVER_APART = 0.18
_FIXED_FRAME = 0.4
"""The share of a topic's lift that a word loses when one frame holds nearly all its uses."""
_PLAIN_GENRE = 1.3
_NAME_GENRE, _NAMES_THE_SUBJECT = 3.0, 0.05
_NEARLY_ALL, _MOSTLY, _MANY_TEXTS = 0.85, 0.8, 0.4
_JOINTS: list[list[Role]] = [[], [Role.AND], [Role.LINK], [Role.LINK, Role.DETERMINER]]


class Chance(NamedTuple):
    share: float
    as_formula: float
    """Lower, where the shape looks like a set phrase and its word less like a topic."""


def chance_of(shape: Shape, sample: Sample, topic: Topic) -> Chance:
    ordinary = min(sample.vocabulary.ordinary[token] for token in shape.tokens)
    repeats = len(shape.matches) / shape.support
    if topic.names.issuperset(shape.tokens):
        named = sample.share_holding(_NAME_GENRE * ordinary / repeats)
        share = as_formula = named + _NAMES_THE_SUBJECT * topic.one_subject
    elif shape.roles == (Role.MARK,):
        # Any long text has a dash or two: what tells is how many there are.
        share = as_formula = ordinary * sample.length / sample.size / repeats
    else:
        rate, undue = _rate(shape, sample, topic)
        share = sample.share_holding(rate)
        as_formula = sample.share_holding(rate * math.exp(-undue)) if undue else share
    return Chance(min(share, 1.0), min(as_formula, 1.0))


def opens_sentences(shape: Shape, sample: Sample) -> bool:
    opening = sum(match[0] in sample.sentence_starts for match in shape.matches)
    return shape.roles[0] is not Role.MARK and opening >= _MOSTLY * len(shape.matches)


def _rate(shape: Shape, sample: Sample, topic: Topic) -> tuple[float, float]:
    """Its rate for each token, and the nats of it that the topic should not have granted."""
    units = _units(shape)
    granted = [topic.granted(shape.tokens[unit.start : unit.stop]) for unit in units]
    rates = [
        _rate_elsewhere(shape.tokens[unit.start], shape, sample)
        if shape.roles[unit.start] in PLAIN
        else grant.rate
        for unit, grant in zip(units, granted, strict=True)
    ]
    rarest = rates.index(min(rates))
    rarity = _rarity_of_place(shape, sample) - _FOR_EACH_RUN * (1 + len(shape.gaps))
    for at, unit in enumerate(units):
        if at != rarest:
            rarity += _rarity_beside(shape, unit, rates[at], comes_before=at < rarest)
    # A frame that the word is never seen without is no accident of the word's being there.
    rarity *= 1 + _NEVER_APART * len(shape.matches) / granted[rarest].uses
    undue = _undue_lift(shape, units[rarest], granted[rarest])
    return rates[rarest] * math.exp(-max(rarity, 0.0)), undue


def _undue_lift(shape: Shape, unit: range, granted: Granted) -> float:
    """A topic turns up among all sorts of words; the `heart` of `in the heart of` does not."""
    if shape.gaps or shape.roles[unit.start] is not Role.CONTENT:
        return 0.0
    frame = len(shape.roles) - len(unit) - shape.roles.count(Role.MARK)
    is_fixed = frame > 1 and len(shape.matches) >= _NEARLY_ALL * granted.uses
    return _FIXED_FRAME * granted.lift if is_fixed else 0.0


def _rate_elsewhere(token: str, shape: Shape, sample: Sample) -> float:
    """A small word follows the run's register: advice is full of `you`."""
    others = len(sample.corpus.positions[token]) - len(shape.matches) * shape.tokens.count(token)
    return max(_PLAIN_GENRE * sample.vocabulary.ordinary[token], others / sample.length)


def _rarity_beside(shape: Shape, unit: range, rate: float, *, comes_before: bool) -> float:
    role, ahead = shape.roles[unit.start], shape.roles[unit.stop : unit.stop + 2]
    if role is Role.DETERMINER and not ahead and Role.CONTENT in shape.roles:
        return 0.0  # it belongs to whatever comes next
    if (edge := unit.stop if comes_before else unit.start) in shape.gaps:
        places = 2 * shape.width_before(edge)
        return -_ACROSS_A_GAP * _NEIGHBOUR[role] * math.log(min(1.0, rate * places))
    leads_a_noun = ahead[:1] == (Role.CONTENT,) or ahead == (Role.DETERMINER, Role.CONTENT)
    is_own = comes_before and leads_a_noun and role in (Role.DETERMINER, Role.LINK)
    return -(_OWN_ARTICLE if is_own else _NEIGHBOUR[role]) * math.log(min(1.0, rate))


def _rarity_of_place(shape: Shape, sample: Sample) -> float:
    rarity = 0.0
    if opens_sentences(shape, sample):
        is_plain = shape.roles[0] in PLAIN and shape.roles[0] is not Role.LINK
        rarity += _PLAINLY_OPENS if is_plain else _OPENS
        # Many texts that start a sentence alike are a habit, even if it names their subject.
        first = sum(sample.corpus.tokens[match[0] - 1] == START for match in shape.matches)
        is_a_lead_in = len(shape.tokens) > 2 and Role.CONTENT in shape.roles and not shape.gaps
        if (shape.support if is_a_lead_in else first) >= _MANY_TEXTS * sample.size:
            rarity += _OPENS
    closing = sum(sample.roles[match[-1] + 1] in PAUSES for match in shape.matches)
    if shape.roles[-1] is not Role.MARK and closing >= _MOSTLY * len(shape.matches):
        rarity += _CLOSES
    return rarity


def _units(shape: Shape) -> Sequence[range]:
    """Its tokens one by one, but for those that may name one thing: `salle de bain`."""
    units: list[range] = []
    last = None
    for at, role in enumerate(shape.roles):
        start = at
        if at in shape.gaps:
            last = None
        if role is Role.CONTENT:
            if last is not None and _is_a_joint(shape, last + 1, at):
                while units and units[-1].stop > last:
                    start = units.pop().start
            last = at
        units.append(range(start, at + 1))
    return units


def _is_a_joint(shape: Shape, start: int, stop: int) -> bool:
    between = list(shape.roles[start:stop])
    # Without spaces, a character of grammar may be a syllable of a longer word.
    return between in _JOINTS or (between == [Role.GRAMMAR] and is_unspaced(shape.tokens[start]))
