"""Tells a habit from ordinary grammar and from the topic of the task."""

import math

from poncif.analysis.cliches.grammar import grammar_surprise
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import LONG_RUN, Shape
from poncif.analysis.cliches.topic import frame_surprise
from poncif.analysis.cliches.vocabulary import Role

_SURPRISE = 8.0
_FEWEST_CREDITED, _MOST_CREDITED = 5, 12
_USUAL_RUN = 60


def is_habit(shape: Shape, sample: Sample) -> bool:
    roles = [sample.vocabulary.role[token] for token in shape.tokens]
    if shape.support < sample.support:
        return len(roles) >= LONG_RUN and shape.rarity >= 3 * LONG_RUN
    test = frame_surprise if Role.CONTENT in roles else grammar_surprise
    # In a large run the faintest leaning is significant, so each is judged as in a small one.
    credited = max(_FEWEST_CREDITED, math.ceil(_USUAL_RUN * shape.support / sample.size))
    credit = min(shape.support, credited, _MOST_CREDITED) / shape.support
    return test(shape, sample) * credit >= _SURPRISE and not _has_false_gap(shape, sample)


def _has_false_gap(shape: Shape, sample: Sample) -> bool:
    """Whether a gap always ends on one word: the shape is then a phrase with a hole cut in it."""
    slots = shape.slots
    for slot, after in zip(slots, sample.corpus.trail(slots), strict=True):
        if slot.after_gap and len(sample.tokens_at(after >> 2)) == 1:
            return True
    return False
