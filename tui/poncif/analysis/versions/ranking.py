"""Which version to keep."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from poncif.analysis.columns import Column
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import change_between, more_lost
from poncif.analysis.versions.digest import Digest

# Some version must be kept, so a lead needs less proof here than a verdict does.
LEAD_CONFIDENCE = 0.8
# On tens of cases a variance's interval spans a factor of three; half as much again is a lead.
_VARIANCE_LEAD = 1.5

_Values = dict[str, dict[int, float]]
"""Metric → version → value."""


def goals_of(names: Iterable[str], digests: Mapping[int, Digest]) -> list[Goal]:
    """Those of `names` that have a direction, and values to rank by."""
    goals = []
    for name in dict.fromkeys(names):
        if having := [entry.figures for entry in digests.values() if name in entry.columns]:
            goal = having[-1].goal(name)
            # Ratings on the last version alone are no reason to prefer it.
            if goal.targets or (goal.direction and len(having) > 1):
                goals.append(goal)
    return goals


def best_of(digests: Mapping[int, Digest], goals: Sequence[Goal]) -> int:
    """The earliest version that the one with the best figures does not clearly lead."""
    values = {goal.name: _on_all_cases(digests, goal) for goal in goals}
    points = _points(digests, goals, values)
    ranking = sorted(digests, key=lambda number: (points[number], -number))
    top = keep = ranking.pop()
    met = [goal for goal in goals if _meets(digests, top, goal, values)]
    # While a target is missed, more margin on one that is met is no gain.
    all_met = all(goal in met for goal in goals if goal.targets)
    deciding = [goal for goal in goals if all_met or goal not in met]
    for number in reversed(ranking):
        if number > keep:
            continue
        ours, theirs = digests[top].columns, digests[number].columns
        won = [goal for goal in met if not _meets(digests, number, goal, values)]
        if any(not _lost_more(ours.get(goal.name), theirs.get(goal.name)) for goal in won):
            break
        if any(leads(ours.get(g.name), theirs.get(g.name), g) for g in (*won, *deciding)):
            break
        keep = number
    return keep


def leads(after: Column | None, before: Column | None, goal: Goal) -> bool:
    if before is None or after is None:
        return after is not None and bool(goal.targets)
    if before.values == after.values:
        return False
    change = change_between(before, after, goal, LEAD_CONFIDENCE)
    if change is None or goal.merit(change.b) <= goal.merit(change.a):
        return False
    if change.outcome == "better":
        return True
    wide = max(change.a, change.b) > _VARIANCE_LEAD * min(change.a, change.b)
    return after.statistic == "variance" and wide and not _lost_more(after, before)


def _lost_more(ours: Column | None, theirs: Column | None) -> bool:
    return bool(ours and theirs and more_lost(theirs, ours))


def _meets(digests: Mapping[int, Digest], number: int, goal: Goal, values: _Values) -> bool:
    value = values[goal.name].get(number)
    if value is None or digests[number].figures.metrics[goal.name].is_thin:
        return False
    return goal.met(value)


def _on_all_cases(digests: Mapping[int, Digest], goal: Goal) -> dict[int, float]:
    """Each version's figure, with another's answers for the cases that it has no value for.

    Otherwise a version would gain by quoting its hard cases, or by losing its long answers.
    """
    name = goal.name
    columns = {n: entry.columns[name] for n, entry in digests.items() if name in entry.columns}
    values = {number: digests[number].figures.value(name) or 0.0 for number in columns}
    scopes = {tuple(column.scope) for column in columns.values()}
    if len(scopes) < 2 or goal.spec.role == "opinion":
        return values
    lenders = {key: number for number, column in columns.items() for key in column.scope}
    by_case = {number: columns[number].by_case() for number in set(lenders.values())}
    for number, column in columns.items():
        lacking = lenders.keys() - set(column.scope)
        if lent := [(key, v) for key in lacking for v in by_case[lenders[key]].get(key, ())]:
            values[number] = column.plus(*zip(*lent, strict=True)).value or 0.0
    return values


def _points(
    digests: Mapping[int, Digest], goals: Sequence[Goal], values: _Values
) -> dict[int, list[float]]:
    """Targets met, targets measured, nearness to the others, then the sum of all merits."""
    points = {number: [0.0, 0.0, 0.0, 0.0] for number in digests}
    for goal in goals:
        scale, merits = _scale(goal), {}
        for number, value in values[goal.name].items():
            points[number][0] += _meets(digests, number, goal, values)
            points[number][1] += bool(goal.targets)
            points[number][2] -= round(goal.shortfall(value) / scale, 12)
            merits[number] = goal.merit(value) / scale
        # A version that nobody rated is neither ahead nor behind for it.
        usual = fmean(merits.values()) if merits else 0.0
        for number, own in points.items():
            own[3] = round(own[3] + merits.get(number, usual), 12)
    return points


def _scale(goal: Goal) -> float:
    """What makes one metric's distances comparable with another's."""
    if ends := goal.spec.bounds:
        return ends[1] - ends[0]
    return max((abs(target.threshold) for target in goal.targets), default=0.0) or 1.0
