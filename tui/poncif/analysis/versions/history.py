"""All versions at a glance: the best one, and the metrics that have stopped improving."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from poncif.analysis.report import Report
from poncif.analysis.versions.change import change_between
from poncif.analysis.versions.columns import FALLBACK_RATES
from poncif.analysis.versions.digest import Digest, digest
from poncif.analysis.versions.goals import Goal, goal_of
from poncif.analysis.versions.problem import main_problem
from poncif.analysis.versions.wording import figure

__all__ = ["History", "Plateau", "Row", "main_problem", "summarise", "summarise_digests"]

_PLATEAU_VERSIONS = 3
# Some version must be kept, so a lead needs less proof here than a verdict does.
_LEAD_CONFIDENCE = 0.8
# On tens of cases a variance's interval spans a factor of three; half as much again is a lead.
_VARIANCE_LEAD = 1.5
_SHARES = ("rate", "f1", "macro_f1")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    values: dict[str, float | None]
    """By headline metric."""
    problem: str
    missing: int


@dataclass(frozen=True, slots=True)
class Plateau:
    metric: str
    since: int
    """The last version that brought a gain on this metric."""
    keep: int
    """The best version, all targets considered."""
    sentence: str


@dataclass(frozen=True, slots=True)
class History:
    headline: tuple[str, ...]
    rows: list[Row]
    best: int | None
    """None when every version is partial or mostly failed."""
    plateaus: list[Plateau]

    def series(self, name: str) -> list[float | None]:
        return [row.values.get(name) for row in self.rows]


def summarise(reports: Sequence[tuple[int, Report]]) -> History:
    return summarise_digests({number: digest(report) for number, report in reports})


def summarise_digests(digests: Mapping[int, Digest], *, rank: bool = True) -> History:
    """`rank=False` leaves out the best version and the plateaus, which are the slow part."""
    ordered = dict(sorted(digests.items()))
    sound = {number: entry for number, entry in ordered.items() if entry.sound}
    latest = next(reversed((sound or ordered).values()), None)
    headline = latest.headline if latest else ()
    rows = [
        Row(n, {name: d.figures.value(name) for name in headline}, d.problem, d.figures.missing)
        for n, d in ordered.items()
    ]
    if not (sound and rank):
        return History(headline, rows, None, [])
    goals = _goals(headline, list(sound.values()))
    best = _best(sound, goals)
    return History(headline, rows, best, list(_plateaus(sound, goals, best)))


def _goals(headline: Sequence[str], digests: Sequence[Digest]) -> dict[str, Goal]:
    goals = {}
    for name in headline:
        having = [entry.figures for entry in digests if entry.figures.value(name) is not None]
        goal = goal_of(having[-1], name) if having else Goal()
        # Ratings on the last version alone are no reason to prefer it.
        if goal.targets or (goal.natural and len(having) > 1):
            goals[name] = goal
    return goals


def _best(digests: Mapping[int, Digest], goals: Mapping[str, Goal]) -> int:
    """The earliest version that the one with the best figures does not clearly lead."""
    ranking = sorted(digests, key=lambda n: (_standing(digests[n].figures, goals), -n))
    keep = ranking.pop()
    top = digests[keep]
    met = _met(top.figures, goals)
    deciding = [name for name in goals if name not in met] or list(goals)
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


def _standing(report: Report, goals: Mapping[str, Goal]) -> tuple[float, ...]:
    """Targets met, then metrics measured, then nearness to the other targets, then merit."""
    measured, shortfall, merit = 0, 0.0, 0.0
    for name, goal in goals.items():
        if (value := report.value(name)) is not None:
            scale = _scale(report, name, goal)
            measured += 1
            shortfall += goal.shortfall(value) / scale
            merit += goal.merit(value) / scale
    return len(_met(report, goals)), measured, -round(shortfall, 12), round(merit, 12)


def _scale(report: Report, name: str, goal: Goal) -> float:
    """What makes one metric's distances comparable with another's."""
    if report.metrics[name].kind in _SHARES:
        return 1.0
    if name == "judge.mean" and (ends := report.scoring.judge_scale):
        return ends[1] - ends[0] or 1.0
    return max((abs(target.threshold) for target in goal.targets), default=0.0) or 1.0


def _leads(top: Digest, rival: Digest, name: str, goal: Goal) -> bool:
    before, after = rival.columns.get(name), top.columns.get(name)
    if before is None or after is None:
        return after is not None
    shared = set(top.answered).intersection(rival.answered)
    if name not in FALLBACK_RATES:
        before, after = before.on(shared), after.on(shared)
    change = change_between(name, before, after, goal, _LEAD_CONFIDENCE, len(shared))
    if change is None or goal.merit(change.b) <= goal.merit(change.a):
        return False
    wide = max(change.a, change.b) > _VARIANCE_LEAD * min(change.a, change.b)
    return change.outcome == "better" or (after.kind == "variance" and wide)


def _plateaus(
    digests: Mapping[int, Digest], goals: Mapping[str, Goal], best: int
) -> Iterator[Plateau]:
    for name, goal in goals.items():
        having = {n: entry for n, entry in digests.items() if name in entry.columns}
        if len(having) <= _PLATEAU_VERSIONS:
            continue
        since = _best(having, {name: goal})
        later = sum(number > since for number in having)
        metric = having[since].figures.metrics[name]
        value = metric.value or 0.0
        perfect = metric.kind in _SHARES and value == (goal.merit(1) > goal.merit(0))
        if later >= _PLATEAU_VERSIONS and not goal.met(value) and not perfect:
            sentence = (
                f"{name} has reached a plateau: no real gain in the {later} versions since"
                f" v{since} ({figure(value, metric.kind)}). Keep v{best}."
            )
            yield Plateau(name, since, best, sentence)
