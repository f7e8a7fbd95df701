"""One prompt on several models, and the cheapest that is shown to be no worse.

docs/teams.md gives the method.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Literal

from poncif.analysis.columns import Column, statistic
from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.change import FEWEST_CASES
from poncif.analysis.versions.compare import compare, regressions
from poncif.analysis.versions.differences import Difference, difference, interval
from poncif.analysis.versions.digest import why_unranked
from poncif.analysis.versions.variety import variety_of
from poncif.scoring.validity import FALLBACK_RATE

MARGIN = 0.05
"""How much worse still counts as no worse, as a share of a metric's range."""
RISK = 0.05
"""That any model of a grid is wrongly called no worse."""
CONFIDENCE = 0.95

# Every prompt has these. Alone they do not say that an answer is any good.
_GIVEN = (FALLBACK_RATE, "cliche_share")

Standing = Literal["no worse", "worse", "can't tell", "left out"]


@dataclass(frozen=True, slots=True)
class Contender:
    model: str
    report: Report
    quality: float | None
    interval: tuple[float, float] | None
    cost: float | None
    """Dollars for 1,000 answers."""
    median: float | None
    p95: float | None
    """Seconds for one answer."""
    standing: Standing = "can't tell"
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Grid:
    metric: str
    """The one that the entries' `quality` is of."""
    measures: list[str]
    """All that a model must be no worse on. Empty when nothing measures quality."""
    entries: list[Contender]

    @property
    def no_worse(self) -> list[Contender]:
        return [entry for entry in self.entries if entry.standing == "no worse"]

    @property
    def cheapest(self) -> Contender | None:
        """Of those that are no worse and have a price. Between equal prices, the faster."""
        priced = (entry for entry in self.no_worse if entry.cost is not None)
        return min(priced, key=lambda entry: (entry.cost, entry.median), default=None)


def grid_of(reports: Sequence[tuple[str, Report]]) -> Grid:
    """From each model's name and report, on the same cases."""
    goals = _goals([report for _, report in reports])
    metric = next((goal.name for goal in goals if goal.name != FALLBACK_RATE), "")
    entries = [_entry(model, report, metric or "pass_rate") for model, report in reports]
    if len(entries) < 2:
        return Grid(metric or "pass_rate", [], entries)
    varieties = {entry.model: variety_of(entry.report) for entry in entries}
    hollow = {model: variety.fault(varieties.values()) for model, variety in varieties.items()}
    flaws = {entry.model: why_unranked(entry.report) or hollow[entry.model] for entry in entries}
    # A model that lacks some answers cannot be chosen, but may still be the one to match.
    answered = [e for e in entries if len(e.report.results) > e.report.count("error")]
    judged = []
    for entry in entries:
        others = [other for other in answered if other is not entry]
        rivals = [o for o in others if _is_mostly_valid(o.report) and not hollow[o.model]] or others
        standing: Standing
        if flaws[entry.model]:
            standing, reason = "left out", flaws[entry.model]
        elif metric and rivals:
            standing, reason = _standing(entry, rivals, goals, len(entries))
        else:
            standing, reason = "can't tell", ""
        judged.append(replace(entry, standing=standing, reason=reason))
    return Grid(metric or "pass_rate", [goal.name for goal in goals] if metric else [], judged)


def shortfall(own: Column, rival: Column, goal: Goal, models: int) -> Difference | None:
    """`own` less `rival`, on a scale from 0 (worst) to 1, on the cases that the rival has.

    An answer that `own` lost, or never gave, counts as the worst there is. The interval's lower
    end is wrong with a chance of `RISK`, shared among the models.
    """
    assert goal.spec.bounds
    low, high = goal.spec.bounds

    def merits(column: Column) -> Column:
        shares = [(value - low) / (high - low) for value in column.values]
        values = shares if goal.direction > 0 else [1 - share for share in shares]
        return Column("rate", column.keys, values)

    cases = set(rival.keys)
    if len(cases) < FEWEST_CASES:
        return None
    lost = [key for key in own.lost if key in cases]
    lost += sorted(cases.difference(own.keys, lost))
    ours = merits(own.on(cases)).plus(lost, [0.0] * len(lost))
    return difference(merits(rival), ours, 1 - 2 * RISK / models)


def _standing(
    entry: Contender, rivals: Sequence[Contender], goals: Sequence[Goal], models: int
) -> tuple[Standing, str]:
    """No worse than every rival on every measure, so that picking the best adds no risk."""
    gaps = []
    for goal in goals:
        own = entry.report.column(goal.name) or Column("rate", (), ())
        for rival in rivals:
            if theirs := rival.report.column(goal.name):
                gaps.append((shortfall(own, theirs, goal, models), goal.name, rival.model))
    known = [(gap, name, model) for gap, name, model in gaps if gap]
    if len(known) < len(gaps) or all(name == FALLBACK_RATE for _, name, _ in known):
        return "can't tell", "too few cases are scored"
    gap, name, model = min(known, key=lambda found: found[0].low)
    if gap.low <= -MARGIN:
        behind, on, of = min(known, key=lambda found: found[0].high)
        if behind.high < 0:
            return "worse", f"{(behind.a - behind.b) * 100:.0f} points behind {of} on {on}"
        return "can't tell", f"may be {math.ceil(-gap.low * 100)} points behind {model} on {name}"
    return next(_objections(entry, rivals), ("no worse", ""))


def _objections(entry: Contender, rivals: Sequence[Contender]) -> Iterator[tuple[Standing, str]]:
    """What an average hides: a target that is missed, or one class or slice that collapses."""
    for rival in rivals:
        met = {status.target for status in rival.report.targets if status.met}
        for status in entry.report.targets:
            if not status.met and status.target in met:
                yield "worse", f"misses {status.target.text}, which {rival.model} meets"
        for change in regressions(compare(rival.report, entry.report)):
            if change.spec.role != "usage":
                before, after = map(change.spec.write, (change.a, change.b))
                yield "worse", f"{change.name} is {after}, against {before} for {rival.model}"


def _is_mostly_valid(report: Report) -> bool:
    return 2 * report.count("ok") > len(report.results) - report.count("error")


def _goals(reports: Sequence[Report]) -> list[Goal]:
    """The measures of quality that have a range and a direction, the most telling first."""
    goals = {}
    for report in reports:
        for name in report.watched:
            goal = report.goal(name)
            averaged = goal.spec.statistic in ("rate", "mean") and goal.spec.role != "opinion"
            chosen = bool(goal.targets) or name == FALLBACK_RATE or name not in _GIVEN
            if averaged and chosen and goal.spec.bounds and goal.direction:
                goals[name] = goal
    return sorted(goals.values(), key=lambda g: (g.spec.role != "quality", g.name in _GIVEN))


def _entry(model: str, report: Report, metric: str) -> Contender:
    answers = [result.answer for result in report.results if result.status != "error"]
    costs = [answer.cost for answer in answers if answer.cost is not None]
    seconds = [answer.duration for answer in answers]
    column = report.column(metric)
    ends = interval(column, CONFIDENCE) if column else None
    if ends and (bounds := report.metrics[metric].spec.bounds):
        ends = max(ends[0], bounds[0]), min(ends[1], bounds[1])
    cost = 1000 * fmean(costs) if costs and len(costs) == len(answers) else None
    middle = median(seconds) if seconds else None
    return Contender(
        model, report, report.value(metric), ends, cost, middle, statistic("p95", seconds)
    )
