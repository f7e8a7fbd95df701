"""Finds a slice that is really worse than the other cases, among all that could be looked at."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median

from poncif.analysis.intervals import log_ways
from poncif.analysis.report import Report
from poncif.reading.spelling import name_key
from poncif.records import Case
from poncif.scoring.score import MetricSpec
from poncif.scoring.slices import distinct_values, is_in, values_in
from poncif.scoring.validity import FALLBACK_RATE
from poncif.text import one_line, plural

_RISK = 0.05
_MOST_VALUES = 30
_LONGEST_VALUE = 60
_FEWEST_CASES = 3


@dataclass(frozen=True, slots=True)
class WeakSlice:
    column: str
    value: str
    spec: MetricSpec
    inside: float
    outside: float
    cases: int
    looked_at: int

    @property
    def name(self) -> str:
        return one_line(f"{self.column}={self.value}")

    @property
    def figures(self) -> str:
        inside, outside = self.spec.write(self.inside), self.spec.write(self.outside)
        return f"{self.spec.name} {inside} on {plural(self.cases, 'case')}, against {outside}"

    @property
    def sentence(self) -> str:
        among = f"more than chance among {plural(self.looked_at, 'slice')}"
        return f"{self.name} is worse than the rest: {self.figures} ({among})."


def weakest_slice(report: Report) -> WeakSlice | None:
    """By Fisher's exact test on cases, with the risk shared among all slices and metrics."""
    if not (columns := _columns(report)):
        return None
    cases = {result.case.key: result.case for result in report.results}
    slices = [(column, value, keys) for column in columns for value, keys in _groups(cases, column)]
    tests = []
    for spec, means, poor in _outcomes(report):
        for column, value, keys in slices:
            size = sum(key in means for key in keys)
            if _FEWEST_CASES <= size <= len(means) - _FEWEST_CASES:
                chance = _upper_tail(len(poor.intersection(keys)), size, len(poor), len(means))
                tests.append((chance, spec, means, column, value))
    if not tests:
        return None
    chance, spec, means, column, value = min(tests, key=lambda test: test[0])
    if chance * len(tests) > _RISK:
        return None
    inside = [mean for key, mean in means.items() if is_in(cases[key], column, value)]
    outside = (math.fsum(means.values()) - math.fsum(inside)) / (len(means) - len(inside))
    if spec.better * (outside - fmean(inside)) <= 0:
        return None
    return WeakSlice(column, value, spec, fmean(inside), outside, len(inside), len(slices))


def _columns(report: Report) -> list[str]:
    """Those of `slices`, and any other input with a few short values."""
    if not report.results:
        return []
    first, columns = report.results[0].case, [each.column for each in report.scoring.slices]
    for name in first.inputs:
        taken = (*columns, *first.images, first.conversation, report.scoring.expecting.column)
        if name in taken or name_key(name) == "id":
            continue
        if first.inputs[name] == first.text and name == first.header.main:
            continue
        values = distinct_values((r.case for r in report.results), name, _MOST_VALUES) or ()
        if len(values) > 1 and max(map(len, values)) <= _LONGEST_VALUE:
            columns.append(name)
    return columns


def _groups(cases: dict[str, Case], column: str) -> list[tuple[str, set[str]]]:
    groups: dict[str, tuple[str, set[str]]] = {}
    for key, case in cases.items():
        for value in values_in(case, column):
            groups.setdefault(value.casefold(), (value, set()))[1].add(key)
    return list(groups.values())


def _outcomes(report: Report) -> Iterator[tuple[MetricSpec, dict[str, float], set[str]]]:
    """For each metric of quality, its value by case, and the cases that do poorly on it.

    Not a cliché's share: the cliché was chosen on these answers, and may be one language's.
    """
    kept = {name for result in report.results for name in result.scores}
    names = [name for name in report.named("quality") if report.metrics[name].spec.score in kept]
    seen = []
    for name in (*names, FALLBACK_RATE, "pass_rate"):
        spec = report.metrics[name].spec
        if spec.statistic not in ("rate", "mean") or not (column := report.column(name)):
            continue
        means = {key: math.fsum(own) / len(own) for key, own in column.by_case().items()}
        merits = {key: spec.better * mean for key, mean in means.items()}
        middle = median(merits.values())
        poor = {key for key, merit in merits.items() if merit < middle}
        poor = poor or {key for key, merit in merits.items() if merit == middle}
        if len(poor) < len(means) and poor not in seen:
            seen.append(poor)
            yield spec, means, poor


def _upper_tail(found: int, size: int, poor: int, total: int) -> float:
    """The chance that `size` cases drawn from `total` hold `found` or more of the `poor` ones."""
    if found * total <= size * poor:
        return 1.0
    whole = log_ways(size, total)
    counts = range(found, min(size, poor) + 1)
    ways = (log_ways(n, poor) + log_ways(size - n, total - poor) - whole for n in counts)
    return math.fsum(map(math.exp, ways))
