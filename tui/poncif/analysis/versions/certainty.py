"""Whether a target that is met is also established."""

from poncif.analysis.intervals import wilson
from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus


def caveat(status: TargetStatus, report: Report) -> str:
    """Words for a target that these answers meet but that chance could undo; else nothing."""
    metric = status.metric
    if not (status.met and metric and metric.kind == "rate" and metric.value is not None):
        return ""
    for bound in wilson(metric.value * metric.size, metric.size):
        if not status.target.holds(bound):
            return f"not established: could be {bound:.0%}"
    return ""
