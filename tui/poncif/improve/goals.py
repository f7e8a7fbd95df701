"""What the loop tries to move, and what it must not let slip."""

from dataclasses import replace
from statistics import fmean

from poncif.analysis.report import Report
from poncif.analysis.table import Metric
from poncif.analysis.targets import Goal
from poncif.records import Target
from poncif.scoring.score import EXTREMES
from poncif.scoring.validity import FALLBACK_RATE

_MANY_FALLBACKS = 0.2


def goals_of(report: Report) -> list[Goal]:
    """The missed targets; with no target, the task's own measures. The main one comes first."""
    if not report.targets:
        return [goal for goal in standards(report) if has_room(goal, report)]
    missed = [status for status in report.targets if not status.met]
    goals = [Goal(s.metric.spec, (s.target,)) for s in missed if s.metric and _can_move(s.metric)]
    broken = (report.value(FALLBACK_RATE) or 0) >= _MANY_FALLBACKS and not report.classification
    if missed and broken and all(goal.name != FALLBACK_RATE for goal in goals):
        goals.insert(0, Goal(report.metrics[FALLBACK_RATE].spec))
    return goals


def standards(report: Report) -> list[Goal]:
    """What any user wants of this task, with or without a target. Macro F1 follows accuracy."""
    goals = (report.goal(name) for name in report.named("quality"))
    return [goal for goal in goals if not goal.targets and goal.spec.statistic != "macro_f1"]


def gain(goal: Goal, before: Report, after: Report) -> float:
    old, new = before.value(goal.name), after.value(goal.name)
    return 0.0 if old is None or new is None else goal.merit(new) - goal.merit(old)


def has_room(goal: Goal, report: Report) -> bool:
    """Whether a gain could show at all on these cases."""
    value = report.value(goal.name)
    return value is not None and not goal.is_perfect(value)


def way_of(goal: Goal, report: Report) -> int:
    """1 to raise it, -1 to lower it."""
    if goal.direction or not goal.targets:
        return goal.direction
    return 1 if (report.value(goal.name) or 0.0) < goal.targets[0].threshold else -1


def steady(goal: Goal, report: Report) -> Goal:
    """An extreme rests on one answer, so the evidence that it moved is sought in the mean."""
    mean = report.metrics.get(".mean".join(goal.name.rsplit(f".{goal.spec.statistic}", 1)))
    if goal.spec.statistic not in EXTREMES or mean is None:
        return goal
    return Goal(replace(mean.spec, better=1 if way_of(goal, report) > 0 else -1))


def holding_back(goal: Goal, report: Report) -> set[str]:
    """The keys of the cases that do worse on the goal than the others, or than is wanted."""
    goal = steady(goal, report)
    column = report.column(goal.name)
    if column is None or column.statistic not in ("rate", "mean", "total"):
        return set()
    way, middle = way_of(goal, report), fmean(column.values)
    return {
        key
        for key, value in zip(column.keys, column.values, strict=True)
        if way * value <= way * middle and not goal.is_perfect(value)
    }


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
    return metric.spec.role not in ("count", "opinion")
