"""Whether a target that is met is also established."""

from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus
from poncif.analysis.versions.columns import column_of
from poncif.analysis.versions.differences import interval
from poncif.analysis.versions.wording import figure

_CONFIDENCE = 0.95


def doubt(status: TargetStatus, report: Report) -> float | None:
    """For a target that is met: the end of the 95% interval that misses it, if one does."""
    target, metric = status.target, status.metric
    column = column_of(report, metric.name) if status.met and metric else None
    ends = interval(column, _CONFIDENCE) if column else None
    missing = [end for end in ends or () if not target.holds(round(end, 12))]
    return max(missing, key=lambda end: abs(end - target.threshold), default=None)


def caveat(status: TargetStatus, report: Report) -> str:
    """Words for a target that these answers meet but that chance could undo; else nothing."""
    if status.metric is None or (end := doubt(status, report)) is None:
        return ""
    return f"not established: could be {figure(end, status.metric.kind)}"
