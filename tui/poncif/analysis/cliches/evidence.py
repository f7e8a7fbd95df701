"""Tells a habit from ordinary grammar and from the topic of the task."""

import math
from collections.abc import Iterable

from poncif.analysis.cliches.grammar import grammar_surprise
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import LONG_RUN, Run, Shape, slots_of
from poncif.analysis.cliches.tokens import is_unspaced
from poncif.analysis.cliches.topic import frame_surprise
from poncif.analysis.cliches.vocabulary import Role

_LEAST_SURPRISE, _SURPRISE = 6.0, 8.0
_FOR_A_SET_PHRASE, _SET_TOKENS = 3.4, 4
_LONG_SAMPLE = 800
_BROADER = 1.5
_OFTEN_EMPTY = 0.25
_NEARBY = 4
_FEWEST_CREDITED, _MOST_CREDITED = 5, 12
_USUAL_RUN = 60


class Habits:
    def __init__(self, sample: Sample, shapes: Iterable[Shape]) -> None:
        self._sample = sample
        self._shapes = {shape.runs: shape for shape in shapes}

    def is_one(self, shape: Shape) -> bool:
        """Whether it is a habit, and no better told by its parts."""
        if not _is_habit(shape, self._sample):
            return False
        return not self._joins_two(shape) and not self._is_too_narrow(shape)

    def _joins_two(self, shape: Shape) -> bool:
        """Whether it is two habits that some texts happen to combine."""
        for at in range(1, len(shape.runs)):
            halves = self._listed([shape.runs[:at], shape.runs[at:]])
            if len(halves) < 2 or max(half.support for half in halves) < _BROADER * shape.support:
                continue
            if all(_is_habit(half, self._sample) for half in halves):
                return True
        return False

    def _is_too_narrow(self, shape: Shape) -> bool:
        """Whether it barely recurs, and is a much commoner habit without a small word or mark."""
        if shape.support > self._sample.support + 1:
            return False
        runs, role = shape.runs, self._sample.vocabulary.role
        cuts = (
            (runs[0][0], (runs[0][1:], *runs[1:])),
            (runs[-1][-1], (*runs[:-1], runs[-1][:-1])),
        )
        shorter = (rest for token, rest in cuts if role[token] is not Role.CONTENT)
        return any(
            other.support >= _BROADER * shape.support and _is_habit(other, self._sample)
            for other in self._listed(tuple(filter(None, rest)) for rest in shorter)
        )

    def _listed(self, wanted: Iterable[tuple[Run, ...]]) -> list[Shape]:
        return [self._shapes[runs] for runs in wanted if runs in self._shapes]


def _is_habit(shape: Shape, sample: Sample) -> bool:
    roles = [sample.vocabulary.role[token] for token in shape.tokens]
    if shape.support < sample.support:
        return len(roles) >= LONG_RUN and shape.rarity >= 3 * LONG_RUN
    test = frame_surprise if Role.CONTENT in roles else grammar_surprise
    # In a large run the faintest leaning is significant, so each is judged as in a small one.
    credited = max(_FEWEST_CREDITED, math.ceil(_USUAL_RUN * shape.support / sample.size))
    credit = min(shape.support, credited, _MOST_CREDITED) / shape.support
    if test(shape, sample) * credit < _surprise_needed(shape, roles, sample):
        return False
    flaws = (_is_cut_short, _has_false_gap, _is_loose) if shape.gaps else ()
    return not any(flaw(shape, sample) for flaw in flaws)


def _surprise_needed(shape: Shape, roles: list[Role], sample: Sample) -> float:
    """Less in short texts, where few shapes get the chance to recur by accident."""
    if _is_set_phrase(shape, roles, sample):
        return _FOR_A_SET_PHRASE
    is_rough = Role.CONTENT not in roles or is_unspaced(shape.runs[-1][-1])
    if is_rough or not sample.vocabulary.topics.isdisjoint(shape.tokens):
        return _SURPRISE
    share = len(sample.corpus.tokens) / _LONG_SAMPLE
    return max(_LEAST_SURPRISE, min(share, 1.0) * _SURPRISE)


def _is_set_phrase(shape: Shape, roles: list[Role], sample: Sample) -> bool:
    """Whether its words never turn up in another frame, as a topic's soon would."""
    tokens = shape.tokens
    words = [token for token, role in zip(tokens, roles, strict=True) if role is Role.CONTENT]
    if shape.gaps or not words or len(tokens) < _SET_TOKENS or any(map(is_unspaced, words)):
        return False
    uses = min(len(sample.corpus.positions[word]) for word in words)
    return uses == shape.ends.bit_count()


def _is_loose(shape: Shape, sample: Sample) -> bool:
    """Whether its words only keep company, as in `… breakfast … was …`, and frame nothing."""
    vocabulary, runs = sample.vocabulary, shape.runs
    words = [token for token in shape.tokens if token not in vocabulary.common]
    if any(vocabulary.role[word] is not Role.CONTENT for word in words):
        return False
    telling = [run for run in runs if not vocabulary.common.issuperset(run)]
    if len(telling) == 2 and len(shape.tokens) - shape.tokens.count(",") == 2:
        is_far = max(gap.width for gap in shape.gaps) > _NEARBY
        return is_far or not vocabulary.topics.isdisjoint(words)
    opening = sample.corpus.holders(shape.slots, sample.sentence_starts).bit_count()
    if len(telling) != 1 or opening >= 0.8 * shape.support:
        return False
    if len(words) == 1 and (runs[-1] == (*words,) or (len(telling[0]) == 1 and "," in runs[-1])):
        return True
    closed = (
        slots_of([*runs[: at - 1], runs[at - 1] + runs[at], *runs[at + 1 :]])
        for at in range(1, len(runs))
    )
    least = _OFTEN_EMPTY * shape.support
    return any(sample.corpus.holders(slots).bit_count() >= least for slots in closed)


def _is_cut_short(shape: Shape, sample: Sample) -> bool:
    """Whether it ends on a small word that belongs to the next phrase, as in `… with our`."""
    if not sample.vocabulary.common.issuperset(shape.runs[-1]):
        return False
    after = shape.ends << 1
    return not after & sample.pauses and len(sample.tokens_at(after)) == 1


def _has_false_gap(shape: Shape, sample: Sample) -> bool:
    """Whether a gap always ends on one word: the shape is then a phrase with a hole cut in it."""
    slots = shape.slots
    for slot, after in zip(slots, sample.corpus.trail(slots), strict=True):
        last = sample.tokens_at(after >> 2) if slot.after_gap else {}
        if len(last) == 1 and "." not in last:
            return True
    return False
