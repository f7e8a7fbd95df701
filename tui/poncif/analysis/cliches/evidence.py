"""Tells a habit from ordinary grammar and from the topic of the task."""

import math
from collections.abc import Iterable

from poncif.analysis.cliches.grammar import grammar_surprise
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import LONG_RUN, Run, Shape, slots_of
from poncif.analysis.cliches.tokens import is_unspaced
from poncif.analysis.cliches.topic import frame_surprise
from poncif.analysis.cliches.vocabulary import Role

_SURPRISE = 6.0
_CLEAR_SURPRISE = 8.0
"""For grammar, the topic's words and scripts without spaces, where chance is a rougher guess."""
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
        """Whether it is a habit, and not two of them that some texts happen to combine."""
        if not _is_habit(shape, self._sample):
            return False
        cuts = range(1, len(shape.runs))
        return not any(self._are_two(shape.runs[:at], shape.runs[at:], shape) for at in cuts)

    def _are_two(self, left: tuple[Run, ...], right: tuple[Run, ...], whole: Shape) -> bool:
        halves = [self._shapes[runs] for runs in (left, right) if runs in self._shapes]
        return (
            len(halves) == 2
            and max(half.support for half in halves) >= _BROADER * whole.support
            and all(_is_habit(half, self._sample) for half in halves)
        )


def _is_habit(shape: Shape, sample: Sample) -> bool:
    roles = [sample.vocabulary.role[token] for token in shape.tokens]
    if shape.support < sample.support:
        return len(roles) >= LONG_RUN and shape.rarity >= 3 * LONG_RUN
    test = frame_surprise if Role.CONTENT in roles else grammar_surprise
    # In a large run the faintest leaning is significant, so each is judged as in a small one.
    credited = max(_FEWEST_CREDITED, math.ceil(_USUAL_RUN * shape.support / sample.size))
    credit = min(shape.support, credited, _MOST_CREDITED) / shape.support
    is_rough = Role.CONTENT not in roles or is_unspaced(shape.runs[-1][-1])
    has_topic = not sample.vocabulary.topics.isdisjoint(shape.tokens)
    if test(shape, sample) * credit < (_CLEAR_SURPRISE if is_rough or has_topic else _SURPRISE):
        return False
    return not shape.gaps or not (_has_false_gap(shape, sample) or _is_loose(shape, sample))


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


def _has_false_gap(shape: Shape, sample: Sample) -> bool:
    """Whether a gap always ends on one word: the shape is then a phrase with a hole cut in it."""
    slots = shape.slots
    for slot, after in zip(slots, sample.corpus.trail(slots), strict=True):
        if slot.after_gap and len(sample.tokens_at(after >> 2)) == 1:
            return True
    return False
