"""A statistic with each case's influence on it: a case is one unit however often it repeats."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from poncif.analysis.columns import Column, f1_of


@dataclass(frozen=True, slots=True)
class Fit:
    """A statistic, fitted to one column."""

    value: float
    influences: Mapping[str, float]
    """How far each case moves the value; their root sum of squares is its standard error."""

    @property
    def error(self) -> float:
        return math.hypot(*self.influences.values())


def error_between(a: Fit, b: Fit) -> float:
    """The standard error of b − a: what a case does to both versions cancels out."""
    if list(a.influences) == list(b.influences):
        return math.dist(list(a.influences.values()), list(b.influences.values()))
    influences = dict(b.influences)
    for key, influence in a.influences.items():
        influences[key] = influences.get(key, 0.0) - influence
    return math.hypot(*influences.values())


def mean_of(column: Column) -> Fit:
    size, cases = len(column.values), column.cases
    mean = math.fsum(column.values) / size
    weight = math.sqrt(cases / max(cases - 1, 1)) / size
    return Fit(mean, column.sum_by_case([(value - mean) * weight for value in column.values]))


def variance_of(column: Column) -> Fit:
    """The population variance: the mean of the squared deviations."""
    mean = math.fsum(column.values) / len(column.values)
    return mean_of(Column("mean", column.keys, [(value - mean) ** 2 for value in column.values]))


def skew_of(column: Column) -> float:
    size = len(column.values)
    mean = math.fsum(column.values) / size
    deviations = [value - mean for value in column.values]
    spread = math.hypot(*deviations) / math.sqrt(size)
    return sum([(deviation / spread) ** 3 for deviation in deviations]) / size if spread else 0.0


def macro_f1_of(column: Column) -> Fit:
    """Influences come from leaving each case out in turn, which does not miss a class of one."""
    whole = column.tally(column.values)
    scores = {label: f1_of(whole, label, Counter()) for label in range(column.classes)}
    known = [score for score in scores.values() if score is not None]
    total, cases = math.fsum(known), column.by_case()
    value = total / len(known)

    def without(values: Iterable[float]) -> float:
        part, rest, classes = column.tally(values), total, len(known)
        for label in sorted({label for _, label in part} & scores.keys()):
            before, after = scores[label], f1_of(whole, label, part)
            rest += (after or 0.0) - (before or 0.0)
            classes += (after is not None) - (before is not None)
        return rest / classes if classes else value

    shapes = {key: tuple(values) for key, values in cases.items()}
    left_out = {shape: without(shape) for shape in set(shapes.values())}
    centre = math.fsum(left_out[shape] for shape in shapes.values()) / len(cases)
    weight = math.sqrt(1 - 1 / len(cases))
    return Fit(value, {key: (centre - left_out[at]) * weight for key, at in shapes.items()})


def answers_per_unit(*columns: Column) -> float:
    """How many answers are worth one independent one: from 1 up to all of a case's repeats."""
    repeats = sum(len(column.keys) for column in columns) / sum(c.cases for c in columns)
    if repeats == 1:
        return 1.0
    clustered = math.hypot(*(mean_of(column).error for column in columns))
    independent = math.sqrt(sum(variance_of(c).value / len(c.values) for c in columns))
    return min(repeats, max(1.0, (clustered / independent) ** 2)) if independent else repeats
