"""A statistic with each case's pull on it, so that a case is one unit however often it repeats."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from poncif.analysis.versions.columns import Column


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    pulls: Mapping[str, float]
    """How far each case moves the value; their root sum of squares is its standard error."""

    @property
    def error(self) -> float:
        return math.hypot(*self.pulls.values())


def error_between(a: Estimate, b: Estimate) -> float:
    """The standard error of b − a: what a case does to both versions cancels out."""
    if list(a.pulls) == list(b.pulls):
        return math.dist(list(a.pulls.values()), list(b.pulls.values()))
    pulls = dict(b.pulls)
    for key, pull in a.pulls.items():
        pulls[key] = pulls.get(key, 0.0) - pull
    return math.hypot(*pulls.values())


def mean_of(column: Column) -> Estimate:
    size, cases = len(column.values), column.cases
    mean = math.fsum(column.values) / size
    weight = math.sqrt(cases / max(cases - 1, 1)) / size
    return Estimate(mean, column.sum_by_case([(value - mean) * weight for value in column.values]))


def variance_of(column: Column) -> Estimate:
    """The population variance: the mean of the squared deviations."""
    mean = math.fsum(column.values) / len(column.values)
    return mean_of(Column("mean", column.keys, [(value - mean) ** 2 for value in column.values]))


def skew_of(column: Column) -> float:
    size = len(column.values)
    mean = math.fsum(column.values) / size
    deviations = [value - mean for value in column.values]
    spread = math.hypot(*deviations) / math.sqrt(size)
    return sum([(deviation / spread) ** 3 for deviation in deviations]) / size if spread else 0.0


def macro_f1_of(column: Column) -> Estimate:
    """Pulls come from leaving each case out in turn, which does not miss a class of one."""
    whole = _tally(column, column.values)
    scores = {label: _f1(whole, label, Counter()) for label in range(column.classes)}
    known = [score for score in scores.values() if score is not None]
    total, cases = math.fsum(known), column.by_case()
    value = total / len(known)

    def without(values: Iterable[float]) -> float:
        part, rest, classes = _tally(column, values), total, len(known)
        for label in sorted({label for _, label in part} & scores.keys()):
            before, after = scores[label], _f1(whole, label, part)
            rest += (after or 0.0) - (before or 0.0)
            classes += (after is not None) - (before is not None)
        return rest / classes if classes else value

    shapes = {key: tuple(values) for key, values in cases.items()}
    left_out = {shape: without(shape) for shape in set(shapes.values())}
    centre = math.fsum(left_out[shape] for shape in shapes.values()) / len(cases)
    weight = math.sqrt(1 - 1 / len(cases))
    return Estimate(value, {key: (centre - left_out[at]) * weight for key, at in shapes.items()})


def answers_per_unit(*columns: Column) -> float:
    """How many answers are worth one independent one: from 1 up to all of a case's repeats."""
    repeats = sum(len(column.keys) for column in columns) / sum(c.cases for c in columns)
    if repeats == 1:
        return 1.0
    clustered = math.hypot(*(mean_of(column).error for column in columns))
    independent = math.sqrt(sum(variance_of(c).value / len(c.values) for c in columns))
    return min(repeats, max(1.0, (clustered / independent) ** 2)) if independent else repeats


def _tally(column: Column, values: Iterable[float]) -> Counter[tuple[str, int]]:
    tally: Counter[tuple[str, int]] = Counter()
    for expected, given, count in column.cells(values):
        tally["expected", expected] += count
        tally["given", given] += count
        tally["right", expected] += count * (expected == given)
    return tally


def _f1(
    whole: Counter[tuple[str, int]], label: int, less: Counter[tuple[str, int]]
) -> float | None:
    """None for a class that is neither expected nor answered: it is not in the average."""
    right, expected, given = (
        whole[part, label] - less[part, label] for part in ("right", "expected", "given")
    )
    return 2 * right / (expected + given) if expected or given else None
