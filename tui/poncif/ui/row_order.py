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
    """Lowest first; rows with none go last."""


def orders_for(fields: Sequence[FieldSpec], text_field: str) -> list[Order]:
    orders = [Order("failures first", lambda r: (r.status == "ok") + (r.correct is not False))]
    for spec in fields:
        if spec.kind == "number":
            orders += _both_ways(spec.name, partial(number_of, name=spec.name))
    orders += _both_ways("length", lambda result: length_of(result, text_field))
    return [*orders, Order("slowest first", lambda result: -result.answer.duration)]


def _both_ways(name: str, value: Callable[[Result], float | None]) -> list[Order]:
    return [Order(f"{name} ↓", lambda r: (v := value(r)) and -v), Order(f"{name} ↑", value)]


def arrange(
    rows: Sequence[Row], words: str, selection: Selection | None, order: Order | None
) -> Sequence[Row]:
    if selection:
        rows = [row for row in rows if row.result and selection.holds(row.result)]
    for word in words.lower().split():
        rows = [row for row in rows if word in _searchable(row)]
    if order:
        rank = order.rank

        def place(row: Row) -> float:
            value = rank(row.result) if row.result else None
            return math.inf if value is None else value

        rows = sorted(rows, key=place)
    return rows


def _searchable(row: Row) -> str:
    case, result = row.case, row.result
    if result is None:
        return f"{case.id}\n{case.text}".lower()
    answer = result.answer.text
    # JSON may write é as an escape, which nobody would type.
    decoded = result.fields if "\\u" in answer else ""
    return f"{case.id}\n{case.text}\n{answer}\n{result.status}\n{decoded}".lower()
