"""Tells a stock phrase from a topic by its use: one speaks of a topic, but calls a thing a gem."""

from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import Shape

_COPULAS = "is are was were be est sont etait es son ist sind , : —"
_INDEFINITE = "a an un une una uno um uma ein eine een"
_DEMONSTRATIVE = "this these ce cet cette ces este esta questo questa dieser diese dieses"
_FEWEST_TEXTS, _FEWEST_CALLED = 5, 2
_MOSTLY = 0.6


def is_epithet(shape: Shape, sample: Sample) -> bool:
    """Whether things are mostly called by it: `is a hidden gem`, `, a true …`, `this …`."""
    if shape.support < _FEWEST_TEXTS:
        return False
    starts = shape.ends >> len(shape.runs[0]) - 1
    called = _after_indefinite(sample, among=_after(_COPULAS, sample))
    shown = _after(_DEMONSTRATIVE, sample)
    return (
        sample.count(starts & called) >= _FEWEST_CALLED
        and 2 * sample.count(starts & (called | shown)) >= shape.support
    )


def is_indefinite(shape: Shape, sample: Sample) -> bool:
    """Whether each text brings in a new one, as with `une ode à`: a topic is known already."""
    starts = shape.ends >> len(shape.runs[0]) - 1
    return sample.count(starts & _after_indefinite(sample)) >= _MOSTLY * shape.support


def _after_indefinite(sample: Sample, among: int = -1) -> int:
    """The positions just after such an article, or after it and an adjective."""
    after = _after(_INDEFINITE, sample) & (sample.determiners & among) << 1
    return after | (after & sample.content) << 1


def _after(words: str, sample: Sample) -> int:
    return sample.mask_of_any(words) << 1
