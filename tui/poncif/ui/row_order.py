"""Which rows the cases table lists, and in what order."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from poncif.analysis.problems import is_reviewed
from poncif.scoring.fields import length_of, number_of

if TYPE_CHECKING:
    from poncif.display.entry import Selection
    from poncif.engine.reviewed import Placed
    from poncif.engine.rows import Row
    from poncif.records import FieldSpec
    from poncif.scoring.result import Result


@dataclass(frozen=True, slots=True)
class Order:
    title: str
    rank: Callable[[Result], float | None]
    """Rows with none go last."""
    sign: int = 1


def orders_for(fields: Sequence[FieldSpec], text_field: str) -> list[Order]:
    orders = [Order("failures first", lambda r: (r.status == "ok") + (not r.fails))]
    for spec in fields:
        if spec.kind == "number":
            orders += _both_ways(spec.name, partial(number_of, name=spec.name))
    orders += _both_ways("length", lambda result: length_of(result, text_field))
    return [*orders, Order("slowest first", lambda result: result.answer.duration, -1)]


def _both_ways(name: str, value: Callable[[Result], float | None]) -> list[Order]:
    return [Order(f"{name} ↓", value, -1), Order(f"{name} ↑", value)]


class Arranger:
    """Keeps the rows' searchable texts, their order and the last search, so a key costs little."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._texts = [""] * len(rows)
        self._read_from: list[object] = [None] * len(rows)
        self._order: Order | None = None
        self._ordered: list[int] | None = None
        """Every row's place, in that order. None once a row has changed."""
        self._words: Sequence[str] = ()
        self._found: list[int] = []

    def prepare(self) -> None:
        """Bring the searchable texts up to date. Safe in another thread."""
        for at, (row, known) in enumerate(zip(self._rows, self._read_from, strict=True)):
            source: object = (result := row.result) or row.case
            if result and (result.note or result.tags):
                source = (result, result.note, result.tags)
            if source is not known and not (isinstance(source, tuple) and source == known):
                self._ordered = None
                self._texts[at], self._read_from[at] = _searchable(row), source

    def arrange(
        self, words: str, selection: Selection | None, order: Order | None
    ) -> Sequence[Row]:
        rows = self._rows
        if order or words.strip():
            rows = list(map(rows.__getitem__, self._places(words.lower().split(), order)))
        if selection:
            rows = [row for row in rows if row.result and selection.holds(row.result)]
        return rows

    def _places(self, words: Sequence[str], order: Order | None) -> list[int]:
        self.prepare()
        ordered = self._ordered
        # One more letter can only narrow the last search.
        narrows = all(any(old in word for word in words) for old in self._words)
        if ordered is None or order is not self._order:
            ordered, narrows = _in_order(self._rows, order), False
            self._order, self._ordered = order, ordered
        known, places = (self._words, self._found) if narrows else ((), ordered)
        texts = self._texts
        for word in (word for word in words if word not in known):
            places = [at for at in places if word in texts[at]]
        self._words, self._found = words, places
        return places


def _in_order(rows: Sequence[Row], order: Order | None) -> list[int]:
    if order is None:
        return list(range(len(rows)))
    rank = order.rank
    ranks = [rank(row.result) if row.result else None for row in rows]
    keys = [math.inf if value is None else order.sign * value for value in ranks]
    return sorted(range(len(rows)), key=keys.__getitem__)


def _searchable(row: Row) -> str:
    case, result = row.case, row.result
    if result is None:
        return f"{case.id}\n{case.text}".lower()
    answer = result.answer.text
    # JSON may write é as an escape, which nobody would type.
    decoded = result.fields if "\\u" in answer else ""
    said = " #".join([result.note, *result.tags])
    return f"{case.id}\n{case.text}\n{answer}\n{result.status}\n{decoded}\n{said}".lower()


def worth_reading_first(listed: Sequence[Placed]) -> list[Placed]:
    """One of each kind of failure before a second of any, then the oddest lengths.

    What is reviewed already comes last, with what has no answer.
    """
    lengths = [len(row.result.text) + 1 for _, row in listed if row.result]
    usual = statistics.median(lengths) if lengths else 1
    seen: Counter[object] = Counter()

    def rank(placed: Placed) -> tuple[int, float]:
        result = placed.row.result
        if result is None or result.status == "error" or is_reviewed(result):
            return 2, 0
        if not result.fails:
            return 1, -abs(math.log((len(result.text) + 1) / usual))
        failed = (name for name, score in result.scores.items() if score.passed is False)
        kind = (result.cause, result.label, *failed)
        seen[kind] += 1
        return 0, seen[kind]

    return sorted(listed, key=rank)
