"""Whether a metric has stopped improving. That is a claim, and needs evidence as a gain does."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from poncif.analysis.columns import Column
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import change_between
from poncif.analysis.versions.digest import Digest
from poncif.analysis.versions.ranking import best_of
from poncif.scoring.score import EXTREMES

_CONFIDENCE = 0.85
_FEWEST_LATER = 3
_MOST_POOLED = 8
_WORTH_OF_A_SCALE = 0.05
_WORTH_IN_CASES = 2
_WORTH_OF_A_GAP = 0.5


@dataclass(frozen=True, slots=True)
class Stall:
    """Three versions or more have not clearly beaten an earlier one."""

    goal: Goal
    since: int
    value: float
    later: int
    """How many versions came after."""
    cases: int
    is_plateau: bool
    """Taken together they rule out a gain worth having. If not, the cases are too few to tell."""


def stall_of(digests: Mapping[int, Digest], goal: Goal) -> Stall | None:
    """None while the metric rises, and once it meets its target or is perfect."""
    having = {n: entry for n, entry in digests.items() if goal.name in entry.columns}
    if len(having) <= _FEWEST_LATER:
        return None
    since = best_of(having, [goal])
    later = [entry.columns[goal.name] for number, entry in having.items() if number > since]
    value, base = having[since].figures.value(goal.name) or 0.0, having[since].columns[goal.name]
    if len(later) < _FEWEST_LATER or goal.met(value) or goal.is_perfect(value):
        return None
    *others, pooled = later[-_MOST_POOLED:]
    if base.statistic in ("rate", "mean", "variance", "macro_f1"):
        # The later versions count as repeats of one, which evens out their noise.
        for column in others:
            pooled = pooled.plus(column.keys, column.values)
    if base.statistic in ("rate", "mean"):
        base, pooled = _case_means(base), _case_means(pooled)
    change = change_between(base, pooled, goal, _CONFIDENCE)
    if change is None:
        return Stall(goal, since, value, len(later), base.cases, False)
    ends = [change.a + change.low, change.a + change.high]
    if base.statistic in EXTREMES:  # their intervals are too wide to rule anything out
        ends = [fmean(column.value or 0.0 for column in later)]
    hope = max(map(goal.merit, ends)) - goal.merit(change.a)
    return Stall(
        goal, since, value, len(later), change.cases, hope < _worth(goal, value, change.cases)
    )


def _case_means(column: Column) -> Column:
    cases = column.by_case()
    return replace(column, keys=list(cases), values=list(map(fmean, cases.values())))


def _worth(goal: Goal, value: float, cases: int) -> float:
    """The smallest gain that would be worth going on for."""
    if ends := goal.spec.bounds:
        return (ends[1] - ends[0]) * max(_WORTH_OF_A_SCALE, _WORTH_IN_CASES / cases)
    return _WORTH_OF_A_GAP * goal.shortfall(value) or _WORTH_OF_A_SCALE * abs(value)
