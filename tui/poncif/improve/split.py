"""Divides the cases, so that a prompt is never proven on what it was made from or chosen on."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from poncif.records import Case
from poncif.text import fold

FEWEST_TO_HOLD_OUT = 10
MOST_CASES = 600
_MOST_SEARCHED = 200
_FEWEST_FOR_THIRDS = 36

# Cases are dealt in these turns, to the search or to be held out.
_THIRDS = "shs"
_HALVES = "sh"


@dataclass(frozen=True, slots=True)
class Split:
    search: tuple[Case, ...]
    """The only cases that a writer reads, that become examples, or that choose a prompt."""
    held_out: tuple[Case, ...]
    """They test the prompt that the search ends on. Empty when there are too few to spare any."""

    @property
    def used(self) -> tuple[Case, ...]:
        return self.search + self.held_out

    def without(self, keys: Collection[str]) -> "Split":
        parts = (self.search, self.held_out)
        return Split(*(tuple(case for case in part if case.key not in keys) for part in parts))

    def releasing(self, keys: Collection[str]) -> "Split":
        """With these cases and their copies in the search, up to a third of those held out."""
        wanted = dict.fromkeys(_identity(case) for case in self.held_out if case.key in keys)
        moving = list(wanted)[: len(self.held_out) // 3]
        moved = tuple(case for case in self.held_out if _identity(case) in moving)
        return Split(self.search + moved, self.without({case.key for case in moved}).held_out)


def split_cases(cases: Sequence[Case], seed: int, most: int = MOST_CASES) -> Split:
    """Stratified by label, whatever the file's order. A case's part does not depend on `most`."""
    twins: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: _lot(seed, case.key)):
        twins.setdefault(_identity(case), []).append(case)
    turns = _THIRDS if len(twins) >= _FEWEST_FOR_THIRDS else _HALVES
    if len(twins) < FEWEST_TO_HOLD_OUT:
        turns = "s"
    search: list[Case] = []
    held_out: list[Case] = []
    for turn, group in _deal(list(twins.values()), turns)[:most]:
        # Every round pays for the search cases; the held-out ones are paid for once.
        part = search if turn == "s" and len(search) < _MOST_SEARCHED else held_out
        part.extend(group)
    return Split(tuple(search), tuple(held_out))


def cases_to_hold_out(count: float) -> float:
    """How many cases in all it takes for `count` to be held out."""
    return min(len(_THIRDS) * count, _MOST_SEARCHED + count)


def _deal(groups: list[list[Case]], turns: str) -> list[tuple[str, list[Case]]]:
    """Each group with its part, and with the labels evenly mixed from first to last."""
    strata: dict[tuple[str, ...], list[list[Case]]] = {}
    for group in groups:
        strata.setdefault(group[0].expected[:1], []).append(group)
    placed: list[tuple[float, str, list[Case]]] = []
    for _, stratum in sorted(strata.items()):
        for rank, group in enumerate(stratum):
            placed.append((rank / len(stratum), turns[len(placed) % len(turns)], group))
    placed.sort(key=lambda entry: entry[0])
    return [(turn, group) for _, turn, group in placed]


def _identity(case: Case) -> str:
    """Copies of one input stay together, or an example would give its twin away."""
    if case.images or (not case.expected and case.wanted is None):
        return case.key
    return " ".join(fold(case.text).split()) or case.key


def _lot(seed: int, key: str) -> bytes:
    return hashlib.blake2b(f"{seed}:{key}".encode(), digest_size=8).digest()
