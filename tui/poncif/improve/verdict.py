"""Whether a candidate is really better than its parent."""

from collections.abc import Sequence

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import compare_metric
from poncif.improve.goals import gain, has_room, lost_targets, standards, steady

_RISK = 0.045
"""Of keeping a useless candidate among all the tries: 1.5% each for three."""
_RISK_OF_HARM = 0.05


def risk_for(tries: int, patience: int) -> float:
    return _RISK / max(tries, patience)


def is_losing(goals: Sequence[Goal], parent: Report, candidate: Report) -> bool:
    """On a part of the cases: there was something to gain, and nothing was gained."""
    if _calls_failed(candidate):
        return True
    steadied = [steady(goal, parent) for goal in goals]
    open_goals = [goal for goal in steadied if has_room(goal, parent)]
    if not open_goals:
        return any(gain(goal, parent, candidate) < 0 for goal in steadied)
    return all(gain(goal, parent, candidate) <= 0 for goal in open_goals)


def real_gain(goals: Sequence[Goal], parent: Report, candidate: Report, risk: float) -> Goal | None:
    """The first goal that gained beyond noise, with `risk` shared out among them."""
    for goal in goals:
        moved = _moved(steady(goal, parent), parent, candidate, risk / len(goals))
        if moved > 0 and gain(goal, parent, candidate) > 0:
            return goal
    return None


def harm(goals: Sequence[Goal], parent: Report, candidate: Report) -> str | None:
    """What a candidate that gains has cost elsewhere."""
    if lost := lost_targets(parent, candidate):
        return f"loses the target {lost[0].text}"
    # Targets say what is wanted, and it may be a set phrase: a new cliché is shown, not refused.
    tolerated = "cliche_share" if parent.targets else ""
    watched = [*goals, *(goal for goal in standards(parent) if goal.name != tolerated)]
    for goal in watched:
        if _moved(goal, parent, candidate, _RISK_OF_HARM / len(watched)) < 0:
            return f"worsens {movement(goal, parent, candidate)}"
    answered = [spec.name for spec in candidate.fields]
    if lost_fields := [spec.name for spec in parent.fields if spec.name not in answered]:
        return None if parent.classification else f"loses the field '{lost_fields[0]}'"
    return None


def movement(goal: Goal, parent: Report, candidate: Report) -> str:
    """`accuracy 40% → 62%`, on the cases that count for both."""
    if _calls_failed(candidate):
        return f"its calls failed: {candidate.results[0].cause}"
    change = compare_metric(parent, candidate, goal.name)
    values = parent.value(goal.name), candidate.value(goal.name)
    metric = parent.metrics.get(goal.name)
    if metric is None:
        return f"no value for {goal.name}"
    old, new = (metric.spec.write(value) for value in ((change.a, change.b) if change else values))
    return f"{goal.name} {old} → {new}"


def _calls_failed(report: Report) -> bool:
    return bool(report.results) and report.count("error") == len(report.results)


def _moved(goal: Goal, parent: Report, candidate: Report, risk: float) -> int:
    """1 for a real move in the goal's direction, -1 for one against it, 0 for noise."""
    change = compare_metric(parent, candidate, goal.name, confidence=1 - 2 * risk)
    if change is None or change.verdict == "noise":
        return 0
    return 1 if goal.merit(change.b) > goal.merit(change.a) else -1
