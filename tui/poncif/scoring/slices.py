"""A slice is the cases that share a value of one column."""

from collections.abc import Iterable
from dataclasses import dataclass

from poncif.reading.cells import structure_in
from poncif.records import Case


@dataclass(frozen=True, slots=True)
class Slicing:
    """A column by which every figure is also given."""

    column: str
    values: tuple[str, ...]
    """One spelling of each, in order of appearance."""
    declared: bool = True
    """It is listed in `slices`, and not only named by a target."""


def values_in(case: Case, column: str) -> list[str]:
    """The slices that a case is in: none for an empty cell, and one for each item of a list."""
    cell = structure_in(case.inputs[column] if column in case.inputs else case.meta.get(column))
    items = cell if isinstance(cell, list) else [cell]
    texts = (str(i).lower() if isinstance(i, bool) else str(i) for i in items if i is not None)
    return [value for text in texts if (value := " ".join(text.split()))]


def is_in(case: Case, column: str, value: str) -> bool:
    """Capitals make no difference: `FR` is `fr`."""
    return value.casefold() in map(str.casefold, values_in(case, column))


def distinct_values(cases: Iterable[Case], column: str, most: int) -> tuple[str, ...] | None:
    """None as soon as there are over `most`."""
    found: dict[str, str] = {}
    for case in cases:
        for value in values_in(case, column):
            found.setdefault(value.casefold(), value)
        if len(found) > most:
            return None
    return tuple(found.values())
