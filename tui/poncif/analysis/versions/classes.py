"""Whether one class has really moved, when there are many and each has few cases."""

import math
from dataclasses import replace
from statistics import fmean

from poncif.analysis.intervals import fisher_tail
from poncif.analysis.report import Report
from poncif.analysis.versions.change import Change, compare_metric, on_shared_cases


def share_the_risk(
    a: Report, b: Report, changes: dict[str, Change], confidence: float
) -> dict[str, Change]:
    """A class is better or worse only if chance would not do as much to any one of the classes."""
    targeted = b.targeted
    classes = [c for c in changes.values() if c.spec.role == "class" and c.name not in targeted]
    moving = {c.spec.label or c.name for c in classes if not _is_still(a, b, c)}
    risk = (1 - confidence) / max(len(moving), 1)
    kind = "fields" if b.scoring.task == "match" else "classes"
    doubt = f"could be chance, among {len(moving):,} {kind}"
    collapses_tell = _chance_of_a_collapse(classes) <= (1 - confidence) / 4
    settled = {
        change.name: replace(change, outcome=None, note=doubt)
        for change in classes
        if change.outcome and not (collapses_tell and _is_total(change))
        if not _stands_out(a, b, change, risk)
    }
    return changes | settled


def _is_total(change: Change) -> bool:
    """Every answer of the class was right in one version, and none is in the other."""
    return change.spec.statistic == "recall" and abs(change.delta) == 1


def _chance_of_a_collapse(classes: list[Change]) -> float:
    """That noise takes any class from all right to all wrong, each at its own usual recall."""
    recalls = (change for change in classes if change.spec.statistic == "recall")
    usual = (((change.a + change.b) / 2, change.cases) for change in recalls)
    return math.fsum((recall * (1 - recall)) ** cases for recall, cases in usual)


def _is_still(a: Report, b: Report, change: Change) -> bool:
    if change.constant:
        return True
    if change.a != change.b:
        return False
    first, second = a.table.column(change.name), b.table.column(change.name)
    return (first.keys, first.values) == (second.keys, second.values)


def _stands_out(a: Report, b: Report, change: Change, risk: float) -> bool:
    """By the paired interval, which is the stronger on many cases, or exactly, as on few."""
    again = compare_metric(a, b, change.name, confidence=1 - risk / 2)
    if again and again.outcome:
        return True
    if change.spec.statistic != "recall":
        return False
    *sides, _ = on_shared_cases(a.table.column(change.name), b.table.column(change.name))
    right = (round(math.fsum(map(fmean, side.by_case().values()))) for side in sides)
    fewer, more = sorted(right)
    return fisher_tail(more, fewer, change.cases) <= risk
