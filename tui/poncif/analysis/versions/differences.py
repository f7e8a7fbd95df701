"""The interval of b − a for each kind of metric. docs/versions.md gives the reasons."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from poncif.analysis.columns import Column
from poncif.analysis.intervals import critical_t, critical_z, wilson
from poncif.analysis.versions.estimates import (
    Fit,
    answers_per_unit,
    error_between,
    macro_f1_of,
    mean_of,
    skew_of,
    variance_of,
)
from poncif.scoring.score import Statistic

_ROUNDING = 1e-12
_LARGEST_EXPONENT = 5.0


class Difference(NamedTuple):
    a: float
    b: float
    low: float
    high: float


def difference(a: Column, b: Column, confidence: float) -> Difference:
    """Each side needs two cases or more. Cases with the same key are paired."""
    found = _METHODS[a.statistic](a, b, confidence)
    change = found.b - found.a
    low, high = min(found.low, change), max(found.high, change)
    # The last bits of a sum are not a finding.
    dust = _ROUNDING * max(abs(found.a), abs(found.b))
    low, high = (float(end) if abs(end) > dust else 0.0 for end in (low, high))
    return found._replace(low=low, high=high)


def interval(column: Column, confidence: float) -> tuple[float, float] | None:
    """Of one version's own figure. None for one case, and for extremes and totals."""
    if column.cases < 2:
        return None
    reach = critical_t(confidence, column.cases - 1)
    if column.statistic == "rate":
        worth = len(column.values) / answers_per_unit(column)
        return wilson(mean_of(column).value * worth, worth, critical_z(confidence))
    if column.statistic == "variance":
        return _log_interval(variance_of(column), reach, skew_of(column))
    if column.statistic in ("mean", "macro_f1"):
        found = mean_of(column) if column.statistic == "mean" else macro_f1_of(column)
        return found.value - reach * found.error, found.value + reach * found.error
    return None


def _log_interval(variance: Fit, reach: float, skew: float) -> tuple[float, float]:
    """A variance is skewed to the right, and its logarithm much less so."""
    if not variance.value:
        return 0.0, 0.0
    # A sample that missed the tails understates both the variance and its error. So the error is
    # at least a bell curve's and, upwards, that of the long tail which the data's skew implies.
    cases = len(variance.influences)
    down = max(variance.error / variance.value, math.sqrt(2 / cases))
    up = max(down, math.sqrt(2 * (1 + skew**2) / cases))
    low, high = (math.exp(min(reach * relative, _LARGEST_EXPONENT)) for relative in (down, up))
    return variance.value / low, variance.value * high


def _rates(a: Column, b: Column, confidence: float) -> Difference:
    """Adds one case that gets better and one that gets worse, so 0 of 30 is no certainty."""
    weight = answers_per_unit(a, b)
    first, second = _padded_rate(a, weight, 1), _padded_rate(b, weight, 0)
    if set(a.keys).isdisjoint(b.keys):
        error = math.hypot(first.error, second.error)
    else:
        error = error_between(first, second)
    margin = critical_t(confidence, min(a.cases, b.cases) + 1) * error
    centre = second.value - first.value
    rates = (math.fsum(column.values) / len(column.values) for column in (a, b))
    return Difference(next(rates), next(rates), max(centre - margin, -1), min(centre + margin, 1))


def _padded_rate(column: Column, weight: float, first: int) -> Fit:
    size = len(column.values) + 2 * weight
    rate = (math.fsum(column.values) + weight) / size
    influences = column.sum_by_case([(value - rate) / size for value in column.values])
    influences["\0first"] = (first - rate) * weight / size
    influences["\0second"] = (1 - first - rate) * weight / size
    return Fit(rate, influences)


def _means(a: Column, b: Column, confidence: float) -> Difference:
    first, second = mean_of(a), mean_of(b)
    error = math.hypot(error_between(first, second), _step(a, b) * _one_case(a, b))
    return _around(first, second, _reach(a, b, confidence) * error)


def _totals(a: Column, b: Column, confidence: float) -> Difference:
    """With different repeats, the totals are those of one answer a case."""
    size = len(b.values) if len(a.values) == len(b.values) else min(a.cases, b.cases)
    return Difference(*(figure * size for figure in _means(a, b, confidence)))


def _variances(a: Column, b: Column, confidence: float) -> Difference:
    """The wider of a symmetric interval, which holds false alarms down, and a skewed one."""
    first, second = variance_of(a), variance_of(b)
    reach, error = _reach(a, b, confidence), error_between(first, second)
    unseen = _step(a, b) ** 2 * _one_case(a, b)
    symmetric = _around(first, second, reach * math.hypot(error, unseen))
    link = _correlation(first.error, second.error, error)
    skew = math.hypot(skew_of(a), skew_of(b)) / math.sqrt(2)
    (a_low, a_high), (b_low, b_high) = (_log_interval(v, reach, skew) for v in (first, second))
    change = second.value - first.value
    low = change - _combined(second.value - b_low, a_high - first.value, link)
    high = change + _combined(b_high - second.value, first.value - a_low, link)
    return symmetric._replace(low=min(symmetric.low, low), high=max(symmetric.high, high))


def _macro_f1s(a: Column, b: Column, confidence: float) -> Difference:
    first, second = macro_f1_of(a), macro_f1_of(b)
    error = math.hypot(error_between(first, second), 1 / a.cases, 1 / b.cases)
    found = _around(first, second, _reach(a, b, confidence) * error)
    return found._replace(low=max(found.low, -1), high=min(found.high, 1))


def _maxima(a: Column, b: Column, confidence: float) -> Difference:
    """A maximum has risen only when several cases, not one, pass the other version's."""
    tops = [sorted(column.highest_by_case(), reverse=True) for column in (a, b)]
    floor = min(*a.values, *b.values)
    runs = _telling_run(a, b, confidence), _telling_run(b, a, confidence)
    a_low, b_low = (
        top[run - 1] if run <= len(top) else floor for top, run in zip(tops, runs, strict=True)
    )
    return Difference(tops[0][0], tops[1][0], b_low - tops[0][0], tops[1][0] - a_low)


def _minima(a: Column, b: Column, confidence: float) -> Difference:
    first, second = (replace(side, values=[-value for value in side.values]) for side in (a, b))
    found = _maxima(first, second, confidence)
    return Difference(-found.a, -found.b, -found.high, -found.low)


def _p95s(a: Column, b: Column, confidence: float) -> Difference:
    floor = min(*a.values, *b.values)

    def bounds(own: Column, other: Column) -> list[float]:
        ordered, cases = sorted(own.values), own.cases
        # Two intervals that do not overlap need only about 1/√2 of the usual reach each.
        width = 0.75 * critical_z(confidence) * math.sqrt(0.95 * 0.05 / cases)
        lowest = min(0.95 - width, 1 - (_telling_run(own, other, confidence) - 1) / cases)
        ranks = (math.ceil(at * len(ordered)) for at in (lowest - 1e-9, 0.95, 0.95 + width))
        return [ordered[min(rank, len(ordered)) - 1] if rank > 0 else floor for rank in ranks]

    (a_low, first, a_high), (b_low, second, b_high) = bounds(a, b), bounds(b, a)
    return Difference(first, second, b_low - a_high, b_high - a_low)


def _telling_run(own: Column, other: Column, confidence: float) -> int:
    """How many of the highest cases must all be `own`'s for that not to be chance."""
    share = len(own.values) / (len(own.values) + len(other.values))
    return max(2, math.ceil(math.log((1 - confidence) / 2) / math.log(share)))


def _reach(a: Column, b: Column, confidence: float) -> float:
    return critical_t(confidence, min(a.cases, b.cases) - 1)


def _around(a: Fit, b: Fit, margin: float) -> Difference:
    return Difference(a.value, b.value, b.value - a.value - margin, b.value - a.value + margin)


def _step(a: Column, b: Column) -> float:
    """The smallest gap between values: 1 on a scale of whole marks, next to 0 on a fine one."""
    seen = sorted({*a.values, *b.values})
    return min((after - before for before, after in pairwise(seen)), default=0.0)


def _one_case(a: Column, b: Column) -> float:
    """The error from one more case moving by 1 each way, which a small sample may have missed."""
    return answers_per_unit(a, b) * math.hypot(1 / len(a.values), 1 / len(b.values))


def _correlation(first: float, second: float, between: float) -> float:
    """Of two estimates, from their standard errors and that of their difference."""
    if not first or not second:
        return 0.0
    link = (first / second + second / first - (between / first) * (between / second)) / 2
    return max(-1.0, min(1.0, link))


def _combined(one: float, other: float, link: float) -> float:
    return math.hypot(one - link * other, other * math.sqrt(1 - link * link))


_METHODS: dict[Statistic, Callable[[Column, Column, float], Difference]] = {
    "rate": _rates,
    "mean": _means,
    "total": _totals,
    "variance": _variances,
    "macro_f1": _macro_f1s,
    "max": _maxima,
    "min": _minima,
    "p95": _p95s,
}
