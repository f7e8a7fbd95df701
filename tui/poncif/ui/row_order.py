"""Which rows the cases table lists, and in what order."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from poncif.analysis.fields import length_of, number_of

if TYPE_CHECKING:
    from poncif.analysis.result import Result
    from poncif.display.entry import Selection
    from poncif.engine.sheet import Row
    from poncif.records import FieldSpec


@dataclass(frozen=True, slots=True)
class Order:
    title: str
    rank: Callable[[Result], float | None]
    """Rows with none go last."""
    sign: int = 1


def orders_for(fields: Sequence[FieldSpec], text_field: str) -> list[Order]:
    orders = [Order("failures first", lambda r: (r.status == "ok") + (r.correct is not False))]
    for spec in fields:
        if spec.kind == "number":
            orders += _both_ways(spec.name, partial(number_of, name=spec.name))
    orders += _both_ways("length", lambda result: length_of(result, text_field))
    return [*orders, Order("slowest first", lambda result: result.answer.duration, -1)]


def _both_ways(name: str, value: Callable[[Result], float | None]) -> list[Order]:
    return [Order(f"{name} ↓", value, -1), Order(f"{name} ↑", value)]


class Arranger:
    """Keeps each row's searchable text, so that a filter costs little for each key typed."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._texts = [""] * len(rows)
        self._read_from: list[object] = [None] * len(rows)
        self._last: tuple[Sequence[str], list[int]] | None = None
        """The words last searched for, and the places of the rows that hold them."""

    def prepare(self) -> None:
        """Bring the searchable texts up to date. Safe in another thread."""
        for at, (row, known) in enumerate(zip(self._rows, self._read_from, strict=True)):
            if (source := row.result or row.case) is not known:
                self._last = None
                self._texts[at], self._read_from[at] = _searchable(row), source

    def arrange(
        self, words: str, selection: Selection | None, order: Order | None
    ) -> Sequence[Row]:
        rows = self._holding(words.lower().split()) if words.strip() else self._rows
        if selection:
            rows = [row for row in rows if row.result and selection.holds(row.result)]
        if order:
            rank = order.rank
            ranks = [rank(row.result) if row.result else None for row in rows]
            places = [math.inf if value is None else order.sign * value for value in ranks]
            rows = [rows[at] for at in sorted(range(len(rows)), key=places.__getitem__)]
        return rows

    def _holding(self, words: Sequence[str]) -> list[Row]:
        self.prepare()
        known, places = self._last or ((), None)
        # One more letter can only narrow the last search.
        if places is None or not all(any(old in word for word in words) for old in known):
            known, places = (), list(range(len(self._rows)))
        texts = self._texts
        for word in (word for word in words if word not in known):
            places = [at for at in places if word in texts[at]]
        self._last = words, places
        return list(map(self._rows.__getitem__, places))


def _searchable(row: Row) -> str:
    case, result = row.case, row.result
    if result is None:
        return f"{case.id}\n{case.text}".lower()
    answer = result.answer.text
    # JSON may write é as an escape, which nobody would type.
    decoded = result.fields if "\\u" in answer else ""
    return f"{case.id}\n{case.text}\n{answer}\n{result.status}\n{decoded}".lower()
