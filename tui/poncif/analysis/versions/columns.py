"""One metric's observations with the case of each: all that statistics need of a report."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from poncif.analysis.metrics import Kind, Metric, Observe
from poncif.analysis.report import Report
from poncif.analysis.result import Result

FALLBACK_RATES = ("fallback_rate", "unparsed_rate", "refused_rate", "error_rate")


@dataclass(frozen=True)
class Column:
    kind: Kind
    keys: Sequence[str]
    """The case that each value comes from; repeats share one."""
    values: Sequence[float]
    classes: int = 0
    """For macro F1, where a value stands for a cell of the matrix: see `cells`."""

    @cached_property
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

    def highest_by_case(self) -> Iterable[float]:
        return self.values if self.cases == len(self.keys) else map(max, self.by_case().values())

    def sum_by_case(self, terms: Iterable[float]) -> dict[str, float]:
        """Add up `terms`, one for each value."""
        if self.cases == len(self.keys):
            return dict(zip(self.keys, terms, strict=True))
        sums = dict.fromkeys(self.keys, 0.0)
        for key, term in zip(self.keys, terms, strict=True):
            sums[key] += term
        return sums

    def cells(self, values: Iterable[float]) -> Iterator[tuple[int, int, int]]:
        """Expected class, answered class (`classes` for none) and count."""
        for value, count in Counter(values).items():
            yield *divmod(int(value), self.classes + 1), count


def answered(results: Iterable[Result]) -> set[str]:
    """The cases that have an answer, not just failed calls."""
    return {result.case.key for result in results if result.status != "error"}


def column_of(report: Report, name: str) -> Column | None:
    return Columns(report).of(name)


class Columns:
    """Reads many metrics of one report, without a pass over all results for each."""

    def __init__(self, report: Report, cases: Container[str] | None = None) -> None:
        self._report = report
        results = report.results
        self._results = results if cases is None else [r for r in results if r.case.key in cases]
        self._last: tuple[Observe, Column] | None = None

    def of(self, name: str) -> Column | None:
        """None for a metric that has no value, or that counts the cases and so cannot vary."""
        metric = self._report.metrics.get(name)
        if metric is None or metric.value is None or metric.kind == "count":
            return None
        if metric.kind == "macro_f1":
            return _matrix_column(self._report, self._results)
        # A field's mean, variance and extremes come in a row, and observe the same values.
        if self._last is None or self._last[0] is not metric.observe:
            self._last = metric.observe, self._observed(metric)
        return replace(self._last[1], kind=metric.kind)

    def _observed(self, metric: Metric) -> Column:
        results = self._results if metric.label is None else self._by_label.get(metric.label, [])
        if metric.kind == "total":
            results = [result for result in results if result.status != "error"]
        observed = list(map(metric.observe, results))
        keys = [r.case.key for r, value in zip(results, observed, strict=True) if value is not None]
        values = [value for value in observed if value is not None]
        if metric.kind == "f1":
            # F1 is 2TP / (2TP + FP + FN): a rate in which each true positive counts twice.
            keys, values = [*keys, *compress(keys, values)], [*values, *filter(None, values)]
        return Column(metric.kind, keys, array("d", values))

    @cached_property
    def _by_label(self) -> dict[str | None, list[Result]]:
        grouped: dict[str | None, list[Result]] = {}
        for result in self._results:
            for label in {result.truth, result.label}:
                grouped.setdefault(label, []).append(result)
        return grouped


def _matrix_column(report: Report, results: Iterable[Result]) -> Column:
    rows = report.classification.classes if report.classification else ()
    places: dict[str | None, int] = {row.label: at for at, row in enumerate(rows)}
    size = len(places)
    keys, values = [], array("d")
    for result in results:
        if (truth := result.truth) in places:
            keys.append(result.case.key)
            values.append(places[truth] * (size + 1) + places.get(result.label, size))
    return Column("macro_f1", keys, values, size)
