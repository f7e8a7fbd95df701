"""One metric's observations with the case of each: all that statistics need of a report."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from poncif.analysis.metrics import Kind
from poncif.analysis.report import Report
from poncif.analysis.result import Result

FALLBACK_RATES = ("fallback_rate", "unparsed_rate", "refused_rate", "error_rate")


@dataclass(frozen=True, slots=True)
class Column:
    kind: Kind
    keys: Sequence[str]
    """The case that each value comes from; repeats share one."""
    values: Sequence[float]
    classes: int = 0
    """For macro F1, where a value stands for a cell of the matrix: see `cells`."""

    @property
    def cases(self) -> int:
        return len(set(self.keys))

    def on(self, cases: Container[str]) -> "Column":
        kept = [key in cases for key in self.keys]
        if all(kept):
            return self
        keys, values = list(compress(self.keys, kept)), list(compress(self.values, kept))
        return replace(self, keys=keys, values=values)

    def by_case(self) -> dict[str, list[float]]:
        grouped: dict[str, list[float]] = {}
        for key, value in zip(self.keys, self.values, strict=True):
            grouped.setdefault(key, []).append(value)
        return grouped

    def sum_by_case(self, terms: Iterable[float]) -> dict[str, float]:
        """Add up `terms`, one for each value."""
        sums = dict.fromkeys(self.keys, 0.0)
        for key, term in zip(self.keys, terms, strict=True):
            sums[key] += term
        return sums

    def cells(self, values: Iterable[float]) -> Iterator[tuple[int, int, int]]:
        """Expected class, answered class (`classes` for none) and count."""
        for value, count in Counter(values).items():
            yield *divmod(int(value), self.classes + 1), count


def answered(results: Iterable[Result], metric: str = "") -> set[str]:
    """The cases that have an answer. A failed call is one only for the rates that count it."""
    counts_errors = metric in FALLBACK_RATES
    return {result.case.key for result in results if counts_errors or result.status != "error"}


def column_of(report: Report, name: str) -> Column | None:
    """None for a metric that has no value, or that counts the cases and so cannot vary."""
    metric = report.metrics.get(name)
    if metric is None or metric.value is None or metric.kind == "count":
        return None
    if metric.kind == "macro_f1":
        return _matrix_column(report)
    keys, values, observe = [], array("d"), metric.observe
    for result in report.results:
        value = observe(result)
        if value is None or (metric.kind == "total" and result.status == "error"):
            continue
        # F1 is 2TP / (2TP + FP + FN): a rate in which each true positive counts twice.
        for _ in range(2 if metric.kind == "f1" and value else 1):
            keys.append(result.case.key)
            values.append(value)
    return Column(metric.kind, keys, values)


def _matrix_column(report: Report) -> Column:
    rows = report.classification.classes if report.classification else ()
    places: dict[str | None, int] = {row.label: at for at, row in enumerate(rows)}
    size = len(places)
    keys, values = [], array("d")
    for result in report.results:
        if (truth := result.truth) in places:
            keys.append(result.case.key)
            values.append(places[truth] * (size + 1) + places.get(result.label, size))
    return Column("macro_f1", keys, values, size)
