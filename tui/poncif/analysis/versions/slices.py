"""Whether one slice has really moved, when there are many and each has few cases."""

from dataclasses import replace

from poncif.analysis.report import Report
from poncif.analysis.versions.change import Change, compare_metric


def comparable(report: Report) -> list[str]:
    """Its metrics, less the figures of one class within one slice, unless they have a target."""
    specs, targeted = (metric.spec for metric in report.metrics.values()), report.targeted
    return [s.name for s in specs if not (s.slice and s.label) or s.name in targeted]


def settle_slices(
    a: Report, b: Report, changes: dict[str, Change], confidence: float
) -> dict[str, Change]:
    """A slice with no target is better or worse only on a watched metric, and beyond what chance
    does to any one of them.
    """
    watched = b.watched
    slices = [c for c in changes.values() if c.spec.slice and c.name not in watched]
    # On a few cases, macro F1 leaps whenever a class comes or goes, further than its interval says.
    telling = {c.name for c in slices if c.spec.whole in watched and c.spec.statistic != "macro_f1"}
    moving = [c for c in slices if c.name in telling and not c.constant]
    # A quarter of the risk, since these come on top of the watched metrics themselves.
    strict = 1 - (1 - confidence) / 4 / max(len(moving), 1)
    doubt = f"could be chance, among {len(moving):,} figures of slices"
    settled = {}
    for change in slices:
        if change.outcome and change.name not in telling:
            settled[change.name] = replace(change, outcome=None)
        elif change.outcome:
            again = compare_metric(a, b, change.name, confidence=strict)
            if not (again and again.outcome):
                settled[change.name] = replace(change, outcome=None, note=doubt)
    return changes | settled


def adds_nothing(change: Change, changes: dict[str, Change]) -> bool:
    """A slice's change is worth a word only where all the cases together did not go that way."""
    whole = changes.get(change.spec.whole)
    return change.outcome is None or bool(whole and whole.outcome == change.outcome)
