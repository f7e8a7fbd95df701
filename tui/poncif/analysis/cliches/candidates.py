"""Everything that might be a cliché, in the order in which it is considered."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.pattern import GAP, Pattern
from poncif.analysis.cliches.pivots import find_pivot, with_lead_in
from poncif.analysis.cliches.repeats import favourite_values, is_categorical, near_copies
from poncif.analysis.cliches.sample import Sample
from poncif.analysis.cliches.shapes import Shape, find_shapes, weigh
from poncif.analysis.cliches.vocabulary import PLAIN, Role

Kind = Literal["phrase", "opener", "ending", "template", "punctuation", "duplicate", "value"]

_PIVOT_RARITY, _ONE_VERB_RARITY = 8.0, 5.0
_VALUE_RARITY = 12.0
_WHOLE_BONUS = 1.1
_SCATTERED, _LONE_WORD = 0.7, 0.5


class Candidate(NamedTuple):
    weight: float
    holders: int
    """One bit for each text that matches."""
    shape: Shape | None = None
    """Set when it has yet to be told from grammar and topic."""
    fixed: Sequence[Slot] = ()
    kind: Kind | None = None

    @property
    def slots(self) -> Sequence[Slot]:
        return self.shape.slots if self.shape else self.fixed

    @property
    def is_whole(self) -> bool:
        return self.kind in ("duplicate", "value")


def candidates(sample: Sample) -> list[Candidate]:
    return sorted(_all(sample), key=lambda candidate: -candidate.weight)


def kind_of(pattern: Pattern) -> Kind:
    if not pattern.words:
        return "punctuation"
    if any(slot.after_gap for slot in pattern.slots):
        return "template"
    opens, closes = not pattern.text.startswith(GAP), not pattern.text.endswith(GAP)
    return "phrase" if opens == closes else "opener" if opens else "ending"


def _all(sample: Sample) -> Iterator[Candidate]:
    for slots in favourite_values(sample):
        yield _fixed(slots, max(_VALUE_RARITY, _rarity(slots, sample)), "value", sample)
    if is_categorical(sample):
        return
    for slots in near_copies(sample):
        yield _fixed(slots, _rarity(slots, sample), "duplicate", sample)
    if pivot := find_pivot(sample):
        # One verb alone gives way to any fuller template that holds it.
        rarity = _PIVOT_RARITY if len(pivot.options) > 1 else _ONE_VERB_RARITY
        yield _fixed([pivot], rarity, "template", sample)
    for shape in find_shapes(sample):
        weight = shape.weight * _recognisability(shape, sample)
        yield Candidate(weight, sample.corpus.owners(shape.ends), shape)
        if led := with_lead_in(shape, sample):
            holders = sample.corpus.holders(led)
            weight = _SCATTERED * weigh(holders.bit_count(), _rarity(led, sample))
            yield Candidate(weight, holders, None, led)


def _recognisability(shape: Shape, sample: Sample) -> float:
    """A word alone, or scattered words that are all topic or all grammar, make a poor line."""
    roles = [sample.vocabulary.role[token] for run in shape.runs for token in run]
    if roles == [Role.CONTENT]:
        return _LONE_WORD
    is_scattered = shape.gaps and (set(roles) == {Role.CONTENT} or set(roles).issubset(PLAIN))
    return _SCATTERED if is_scattered else 1.0


def _fixed(slots: Sequence[Slot], rarity: float, kind: Kind, sample: Sample) -> Candidate:
    holders = sample.corpus.holders(slots)
    return Candidate(_WHOLE_BONUS * weigh(holders.bit_count(), rarity), holders, None, slots, kind)


def _rarity(slots: Sequence[Slot], sample: Sample) -> float:
    return sum(sample.vocabulary.rarity[slot.options[0][0]] for slot in slots)
