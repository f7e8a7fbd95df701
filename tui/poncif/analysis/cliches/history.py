"""Follows each cliché through the versions of a prompt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.cliches.pattern import Pattern, members_of

State = Literal["new", "persisting", "gone", "back", "absent"]

_STRAY_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Cell:
    count: int
    total: int
    state: State


@dataclass(frozen=True, slots=True)
class Trace:
    pattern: str
    cells: tuple[Cell, ...]
    """One for each version, oldest first."""
    leads: bool = False
    """It is the first cliché of some version."""


def timeline(versions: Sequence[tuple[Iterable[Pattern | str], Sequence[str]]]) -> list[Trace]:
    """Count every version's patterns in every version, in order of first appearance."""
    listed = [
        [Pattern.parse(item) if isinstance(item, str) else item for item in patterns]
        for patterns, _ in versions
    ]
    patterns = list(dict.fromkeys(pattern for found in listed for pattern in found))
    by_version = [members_of(patterns, texts) for _, texts in versions]
    counts = {
        pattern: [len(members[index]) for members in by_version]
        for index, pattern in enumerate(patterns)
    }
    totals = [len(texts) for _, texts in versions]
    traces = []
    for kin in _families(patterns):
        widest = max(kin, key=lambda pattern: sum(counts[pattern]))
        named = [any(pattern in found for pattern in kin) for found in listed]
        leads = any(found[0] in kin for found in listed if found)
        traces.append(Trace(widest.text, _cells(counts[widest], totals, named), leads))
    return traces


def _families(patterns: Sequence[Pattern]) -> list[list[Pattern]]:
    families: list[list[Pattern]] = []
    for pattern in patterns:
        kin = next((kin for kin in families if kin[0].resembles(pattern)), None)
        if kin is None:
            families.append([pattern])
        else:
            kin.append(pattern)
    return families


def _cells(counts: list[int], totals: list[int], named: list[bool]) -> tuple[Cell, ...]:
    cells = []
    seen = lasting = False
    for count, total, is_named in zip(counts, totals, named, strict=True):
        # A stray match is not a cliché, unless that version found or flagged the pattern.
        present = count > 0 and (is_named or (count > 1 and count >= _STRAY_SHARE * total))
        state: State = "gone" if lasting and total else "absent"
        if present:
            state = "persisting" if lasting else "back" if seen else "new"
        cells.append(Cell(count, total, state))
        if total:
            seen, lasting = seen or present, present
    return tuple(cells)
