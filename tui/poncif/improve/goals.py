"""What the loop tries to move, and what it must not let slip."""

from dataclasses import dataclass

from poncif.analysis.metrics import Metric
from poncif.analysis.report import Report
from poncif.analysis.targets import TargetStatus
from poncif.records import Target

_EXTREMES = ("min", "max", "p95")
_MANY_FALLBACKS = 0.2


@dataclass(frozen=True, slots=True)
class Goal:
    metric: str
    direction: int
    """1 to raise it, -1 to lower it."""
    target: Target | None = None

    def gain(self, before: Report, after: Report) -> float:
        old, new = before.value(self.metric), after.value(self.metric)
        if old is None or new is None:
            return 0.0
        if self.target and self.target.comparator == "==":
            return abs(old - self.target.threshold) - abs(new - self.target.threshold)
        return (new - old) * self.direction

    def has_room(self, report: Report) -> bool:
        """Whether a gain could show at all on these cases."""
        metric = report.metrics.get(self.metric)
        if metric is None or metric.value is None:
            return False
        is_share = metric.kind in ("rate", "f1", "macro_f1")
        return not is_share or metric.value != max(self.direction, 0)

    def steady(self, report: Report) -> "Goal":
        """An extreme rests on one answer, so the evidence that it moved is sought in the mean."""
        if report.metrics[self.metric].kind not in _EXTREMES:
            return self
        return Goal(f"{self.metric.rpartition('.')[0]}.mean", self.direction)


def goals_of(report: Report) -> list[Goal]:
    """The missed targets; with no target, the task's own measures. The main one comes first."""
    if not report.targets:
        return [goal for goal in standards(report) if goal.has_room(report)]
    missed = [status for status in report.targets if not status.met]
    goals = [_toward(status, status.metric) for status in missed if _can_move(status.metric)]
    broken = (report.value("fallback_rate") or 0) >= _MANY_FALLBACKS and not report.classification
    if missed and broken and all(goal.metric != "fallback_rate" for goal in goals):
        goals.insert(0, Goal("fallback_rate", -1))
    return goals


def standards(report: Report) -> list[Goal]:
    """What any user wants of this task, with or without a target."""
    own = ["judge.mean", *(f"check.{name}" for name in report.scoring.checks)]
    names = ["accuracy"] if report.classification else ["flagged_share", "cliche_share"]
    names += [*own, "fallback_rate"]
    goals = [Goal(name, report.metrics[name].better) for name in names if name in report.metrics]
    targeted = {status.metric.name for status in report.targets if status.metric}
    return [goal for goal in goals if goal.metric not in targeted]


def lost_targets(before: Report, after: Report) -> list[Target]:
    return [
        old.target
        for old, new in zip(before.targets, after.targets, strict=True)
        if old.met and not new.met and _can_move(old.metric)
    ]


def _can_move(metric: Metric | None) -> bool:
    """Ratings are given by a person, so a new prompt's answers have none to compare."""
    if metric is None or metric.value is None:
        return False
    return metric.kind != "count" and not metric.name.startswith("rating.")


def _toward(status: TargetStatus, metric: Metric | None) -> Goal:
    assert metric and metric.value is not None
    target = status.target
    rises = metric.value < target.threshold or target.comparator == ">"
    return Goal(metric.name, 1 if rises and target.comparator != "<" else -1, target)
