"""What must be said beside a target's ✓ or ✗."""

from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus
from poncif.analysis.versions.differences import interval

_CONFIDENCE = 0.95


def caveat(status: TargetStatus, report: Report) -> str:
    """Why a target has no verdict to trust: too few scores, or chance could undo it."""
    target, metric = status.target, status.metric
    if metric and metric.is_thin:
        return f"missed: {metric.gap}"
    if metric is None or metric.value is None:
        return "missed: no answer gives it a value" if report.results and report.searched else ""
    if status.met and (report.missing or report.count("error")):
        absent = report.missing + report.count("error")
        return (
            f"so far: {absent:,} of {len(report.results) + report.missing:,} answers have not come"
        )
    column = report.column(metric.name) if status.met else None
    ends = interval(column, _CONFIDENCE) if column else None
    if missing := [end for end in ends or () if not target.holds(end)]:
        furthest = max(missing, key=lambda end: abs(end - target.threshold))
        return f"not established: could be {metric.spec.write(furthest)}"
    return ""
