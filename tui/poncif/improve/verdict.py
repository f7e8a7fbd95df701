"""How a candidate stands against another prompt on the same cases."""

from collections.abc import Sequence

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import compare_metric
from poncif.analysis.versions.variety import variety_of
from poncif.improve.goals import lost_targets, standards, steady

_ONE_STANDARD_ERROR = 0.68
_LARGEST_LEAD = 3.0
_RISK_OF_HARM = 0.05


def lead_on(goal: Goal, parent: Report, candidate: Report) -> float:
    """How far the candidate is ahead, in standard errors, so that goals in any unit compare."""
    goal = steady(goal, parent)
    change = compare_metric(parent, candidate, goal.name, confidence=_ONE_STANDARD_ERROR)
    if change is None:
        is_lost = parent.value(goal.name) is not None and candidate.value(goal.name) is None
        return -_LARGEST_LEAD if is_lost else 0.0
    gain = round(goal.merit(change.b) - goal.merit(change.a), 12)
    error = (change.high - change.low) / 2
    return gain / (error or abs(gain) / _LARGEST_LEAD) if gain else 0.0


def lead(goals: Sequence[Goal], parent: Report, candidate: Report) -> float:
    """On all the goals together. Each is capped, so that none drowns the others."""
    if _calls_failed(candidate):
        return -_LARGEST_LEAD
    leads = (lead_on(goal, parent, candidate) for goal in goals)
    return sum(max(-_LARGEST_LEAD, min(one, _LARGEST_LEAD)) for one in leads)


def changes_nothing(goals: Sequence[Goal], parent: Report, candidate: Report) -> bool:
    """No answer scores otherwise, on any goal."""
    return all(parent.column(goal.name) == candidate.column(goal.name) for goal in goals)


def harm(goals: Sequence[Goal], parent: Report, candidate: Report) -> str | None:
    """What a candidate that gains has cost elsewhere, in words after "it"."""
    if lost := lost_targets(parent, candidate):
        return f"loses the target {lost[0].text}"
    if worse := worsening(goals, parent, candidate):
        return worse
    if empty := variety_of(candidate).fault([variety_of(parent)]):
        return f"empties the answers: {empty}"
    answered = [spec.name for spec in candidate.fields]
    lost_fields = [spec.name for spec in parent.fields if spec.name not in answered]
    if lost_fields and parent.scoring.task == "generate":
        return f"loses the field '{lost_fields[0]}'"
    return None


def worsening(
    goals: Sequence[Goal], parent: Report, candidate: Report, risk: float | None = None
) -> str | None:
    """A goal or a measure of quality that fell beyond noise, in words after "it".

    `risk` is that of a false alarm on each; by default they share one.
    """
    # Targets say what is wanted, and it may be a set phrase: a new cliché is shown, not refused.
    tolerated = "cliche_share" if parent.targets else ""
    others = (goal for goal in standards(parent) if goal.name != tolerated)
    watched = {goal.name: goal for goal in (*goals, *others)}
    for goal in watched.values():
        if moved(goal, parent, candidate, risk or _RISK_OF_HARM / len(watched)) < 0:
            return f"worsens {movement([goal], parent, candidate)}"
    return None


def moved(goal: Goal, parent: Report, candidate: Report, risk: float) -> int:
    """1 for a real move in the goal's direction, -1 for one against it, 0 for noise."""
    change = compare_metric(parent, candidate, goal.name, confidence=1 - 2 * risk)
    if change is None or change.verdict == "noise":
        return 0
    gain = goal.merit(change.b) - goal.merit(change.a)
    return 1 if gain > 0 else -1 if gain < 0 else 0


def movement(goals: Sequence[Goal], parent: Report, candidate: Report) -> str:
    """`accuracy 40% → 62%`, on the cases that count for both, for the first goal or those moved."""
    if _calls_failed(candidate):
        return f"its calls failed: {candidate.results[0].cause}"
    shifted = [goal for goal in goals if parent.value(goal.name) != candidate.value(goal.name)]
    return ", ".join(_values(goal, parent, candidate) for goal in shifted[:3] or goals[:1])


def _values(goal: Goal, parent: Report, candidate: Report) -> str:
    change = compare_metric(parent, candidate, goal.name)
    values = parent.value(goal.name), candidate.value(goal.name)
    old, new = map(goal.spec.write, (change.a, change.b) if change else values)
    return f"{goal.name} {old} → {new}"


def _calls_failed(report: Report) -> bool:
    return bool(report.results) and report.count("error") == len(report.results)
