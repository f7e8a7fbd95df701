"""Which version to keep."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from poncif.analysis.report import Report
from poncif.analysis.versions.change import change_between
from poncif.analysis.versions.columns import FALLBACK_RATES
from poncif.analysis.versions.digest import Digest
from poncif.analysis.versions.goals import Goal, goal_of

SHARES = ("rate", "f1", "macro_f1")

# Some version must be kept, so a lead needs less proof here than a verdict does.
_LEAD_CONFIDENCE = 0.8
# On tens of cases a variance's interval spans a factor of three; half as much again is a lead.
_VARIANCE_LEAD = 1.5


def goals_of(names: Iterable[str], digests: Mapping[int, Digest]) -> dict[str, Goal]:
    """Those of `names` that have a direction, and values to rank by."""
    goals = {}
    for name in names:
        having = [d.figures for d in digests.values() if d.figures.value(name) is not None]
        goal = goal_of(having[-1], name) if having else Goal()
        # Ratings on the last version alone are no reason to prefer it.
        if goal.targets or (goal.natural and len(having) > 1):
            goals[name] = goal
    return goals


def best_of(digests: Mapping[int, Digest], goals: Mapping[str, Goal]) -> int:
    """The earliest version that the one with the best figures does not clearly lead."""
    standings = _standings(digests, goals)
    ranking = sorted(digests, key=lambda number: (standings[number], -number))
    keep = ranking.pop()
    top = digests[keep]
    met = _met(top.figures, goals)
    # While a target is missed, more margin on one that is met is no gain.
    all_met = all(name in met for name, goal in goals.items() if goal.targets)
    deciding = [name for name in goals if all_met or name not in met]
    for number in reversed(ranking):
        if number > keep:
            continue
        rival = digests[number]
        if not met <= _met(rival.figures, goals):
            break
        if any(_leads(top, rival, name, goals[name]) for name in deciding):
            break
        keep = number
    return keep


def _met(report: Report, goals: Mapping[str, Goal]) -> set[str]:
    values = {name: report.value(name) for name in goals}
    return {name for name, value in values.items() if value is not None and goals[name].met(value)}


def _standings(digests: Mapping[int, Digest], goals: Mapping[str, Goal]) -> dict[int, list[float]]:
    """Targets met, targets measured, nearness to the others, then the sum of all merits."""
    standings = {number: [0.0, 0.0, 0.0, 0.0] for number in digests}
    for name, goal in goals.items():
        merits = {}
        for number, entry in digests.items():
            if (value := entry.figures.value(name)) is not None:
                scale = _scale(entry.figures, name, goal)
                standings[number][0] += goal.met(value)
                standings[number][1] += bool(goal.targets)
                standings[number][2] -= round(goal.shortfall(value) / scale, 12)
                merits[number] = goal.merit(value) / scale
        # A version that nobody rated is neither ahead nor behind for it.
        usual = fmean(merits.values()) if merits else 0.0
        for number, standing in standings.items():
            standing[3] = round(standing[3] + merits.get(number, usual), 12)
    return standings


def _scale(report: Report, name: str, goal: Goal) -> float:
    """What makes one metric's distances comparable with another's."""
    if report.metrics[name].kind in SHARES:
        return 1.0
    if name == "judge.mean" and (ends := report.scoring.judge_scale):
        return ends[1] - ends[0] or 1.0
    return max((abs(target.threshold) for target in goal.targets), default=0.0) or 1.0


def _leads(top: Digest, rival: Digest, name: str, goal: Goal) -> bool:
    before, after = rival.columns.get(name), top.columns.get(name)
    if before is None or after is None:
        return after is not None and bool(goal.targets)
    if before.values == after.values:
        return False
    shared = set(top.answered).intersection(rival.answered)
    if name not in FALLBACK_RATES:
        before, after = before.on(shared), after.on(shared)
    change = change_between(name, before, after, goal, _LEAD_CONFIDENCE, len(shared))
    if change is None or goal.merit(change.b) <= goal.merit(change.a):
        return False
    wide = max(change.a, change.b) > _VARIANCE_LEAD * min(change.a, change.b)
    return change.outcome == "better" or (after.kind == "variance" and wide)
