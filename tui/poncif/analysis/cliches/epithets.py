"""Tells a stock phrase from a topic by its use: one speaks of a topic, but calls a thing a gem."""

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import Shape

_COPULAS = "is are was were be est sont etait es son ist sind , : —"
_INDEFINITE = "a an un une una uno um uma ein eine een"
_DEMONSTRATIVE = "this these ce cet cette ces este esta questo questa dieser diese dieses"
_FEWEST_TEXTS, _FEWEST_CALLED = 5, 2


def is_epithet(shape: Shape, sample: Sample) -> bool:
    """Whether things are mostly called by it: `is a hidden gem`, `, a true …`, `this …`."""
    if shape.support < _FEWEST_TEXTS:
        return False
    starts = shape.ends >> len(shape.runs[0]) - 1

    def after(words: str) -> int:
        return sum(map(sample.literal.mask, words.split())) << 1

    called = (after(_COPULAS) & after(_INDEFINITE) >> 1 & sample.determiners) << 1
    called |= (called & sample.content) << 1
    shown = after(_DEMONSTRATIVE)
    return (
        sample.count(starts & called) >= _FEWEST_CALLED
        and 2 * sample.count(starts & (called | shown)) >= shape.support
    )
