"""Where a number's variance comes from, and which cases get a different answer each time."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Literal

from poncif.analysis.columns import Column, statistic
from poncif.analysis.report import Report
from poncif.analysis.versions.contrasts import by_case
from poncif.records import Case
from poncif.units import number

Basis = Literal["repeats", "versions"]

FEWEST_STUDIED = 5
_FEWEST_FLIPS = 2  # one change of label may be a mended prompt; a change back is not


@dataclass(frozen=True, slots=True)
class VarianceSplit:
    field: str
    variance: float
    share: float
    """The part of the variance that comes from the cases, from 0 to 1."""
    basis: Basis
    """Between versions, the rest also holds what rewording does to single cases."""

    @property
    def cases(self) -> float:
        return self.variance * self.share

    @property
    def noise(self) -> float:
        return self.variance - self.cases


@dataclass(frozen=True, slots=True)
class Unstable:
    case: Case
    field: str
    """`label` for a classifier's."""
    values: tuple[str, ...]
    basis: Basis
    severity: float


def split_of(field: str, report: Report, versions: Sequence[Report]) -> VarianceSplit | None:
    """From `report`'s repeats, or else from how well `versions` agree on each case."""
    column = report.column(f"{field}.mean")
    if column is None or not (variance := _variance(column.values)):
        return None
    if (share := _share_of_cases(list(column.by_case().values()))) is not None:
        return VarianceSplit(field, variance, share, "repeats")
    if (share := _share_of_cases(list(_standardised(field, versions).values()))) is not None:
        return VarianceSplit(field, variance, share, "versions")
    return None


def unstable_numbers(
    split: VarianceSplit, report: Report, versions: Sequence[Report]
) -> list[Unstable]:
    """The cases whose own answers differ as much as all the answers do."""
    sources = [report] if split.basis == "repeats" else versions
    written = _gathered(list(_columns(split.field, sources)))
    seen = sorted({value for values in written.values() for value in values})
    # Neighbouring marks on a scale are rounding, unless the scale has only the two.
    step = min((high - low for low, high in pairwise(seen)), default=0.0)
    if len(seen) <= 2:
        step = 0.0
    cases = {result.case.key: result.case for result in report.results}
    return [
        Unstable(cases[key], split.field, tuple(map(number, written[key])), split.basis, severity)
        for key, scores in _standardised(split.field, sources).items()
        if key in cases
        and len(scores) > 1
        and (severity := _variance(scores) * len(scores) / (len(scores) - 1)) >= 1
        and max(written[key]) - min(written[key]) > 1.5 * step
    ]


def unstable_labels(report: Report, versions: Sequence[Report]) -> Iterator[Unstable]:
    """The cases whose label differs between repeats, or goes back and forth between versions."""
    own = by_case(result for result in report.results if result.status != "error")
    repeated = any(len(results) > 1 for results in own.values())
    sources = [report] if repeated else versions
    answers = by_case(r for source in sources for r in source.results if r.status != "error")
    for key, results in own.items():
        labels = [result.label or "no label" for result in answers.get(key, ())]
        flips = sum(before != after for before, after in pairwise(labels))
        harmless = set(labels) <= set(results[0].case.expected)
        if flips >= (1 if repeated else _FEWEST_FLIPS) and not harmless:
            severity = 1 - max(Counter(labels).values()) / len(labels)
            basis: Basis = "repeats" if repeated else "versions"
            yield Unstable(results[0].case, "label", tuple(labels), basis, severity)


def _share_of_cases(groups: Sequence[Sequence[float]]) -> float | None:
    """The intraclass correlation, by one-way analysis of variance with unequal groups."""
    if sum(len(group) > 1 for group in groups) < FEWEST_STUDIED:
        return None
    size = sum(map(len, groups))
    total = _variance([value for group in groups for value in group]) * size
    inside = math.fsum(_variance(group) * len(group) for group in groups)
    within, between = inside / (size - len(groups)), (total - inside) / (len(groups) - 1)
    typical = (size - sum(len(group) ** 2 for group in groups) / size) / (len(groups) - 1)
    cases = max(0.0, (between - within) / typical)
    return cases / (cases + within) if cases else 0.0


def _standardised(field: str, versions: Sequence[Report]) -> Mapping[str, list[float]]:
    """Each version on its own scale, so that one that marks higher or wider adds no noise."""
    scaled = []
    for column in _columns(field, versions):
        mean, spread = fmean(column.values), math.sqrt(_variance(column.values))
        if spread and column.cases >= FEWEST_STUDIED:
            scaled.append(Column("mean", column.keys, [(v - mean) / spread for v in column.values]))
    return _gathered(scaled)


def _columns(field: str, versions: Sequence[Report]) -> Iterator[Column]:
    return filter(None, (report.column(f"{field}.mean") for report in versions))


def _gathered(columns: Sequence[Column]) -> dict[str, list[float]]:
    keys = [key for column in columns for key in column.keys]
    return Column("mean", keys, [value for column in columns for value in column.values]).by_case()


def _variance(values: Sequence[float]) -> float:
    constant = min(values) == max(values)
    return 0.0 if constant else statistic("variance", values) or 0.0
