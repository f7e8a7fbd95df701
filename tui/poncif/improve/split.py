"""Divides the cases, so that a prompt is neither chosen nor reported on what it was made from."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from poncif.records import Case
from poncif.text import fold

FEWEST_TO_HOLD_OUT = 40
MOST_CASES = 600

# Cases are dealt to the parts in these turns: tuning, choosing unseen, held out.
_THREE_WAYS = "tchtcthc"
_TWO_WAYS = "tc"


@dataclass(frozen=True, slots=True)
class Split:
    tuning: tuple[Case, ...]
    """The only cases that a writer reads or that become examples."""
    unseen: tuple[Case, ...]
    """With `tuning`, they choose between prompts."""
    held_out: tuple[Case, ...]
    """They choose nothing. Empty when the cases are too few to spare any."""
    working: tuple[Case, ...]
    """`tuning` and `unseen`, in an order whose every beginning is a fair sample."""

    @property
    def used(self) -> tuple[Case, ...]:
        return self.working + self.held_out

    def without(self, keys: Collection[str]) -> "Split":
        parts = (self.tuning, self.unseen, self.held_out, self.working)
        return Split(*(tuple(case for case in part if case.key not in keys) for part in parts))


def split_cases(cases: Sequence[Case], seed: int, most: int = MOST_CASES) -> Split:
    """Stratified by label, whatever the file's order. A case's part does not depend on `most`."""
    twins: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: _lot(seed, case.key)):
        twins.setdefault(_identity(case), []).append(case)
    turns = _THREE_WAYS if len(twins) >= FEWEST_TO_HOLD_OUT else _TWO_WAYS
    dealt = _deal(list(twins.values()), turns)[:most]

    def part(letters: str) -> tuple[Case, ...]:
        return tuple(case for turn, group in dealt if turn in letters for case in group)

    return Split(part("t"), part("c"), part("h"), part("tc"))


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
    if case.images or not case.expected:
        return case.key
    return " ".join(fold(case.text).split()) or case.key


def _lot(seed: int, key: str) -> bytes:
    return hashlib.blake2b(f"{seed}:{key}".encode(), digest_size=8).digest()
