"""All versions at a glance: the best one, and the metrics that have stopped improving."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from poncif.analysis.targets import Goal
from poncif.analysis.versions.digest import Digest
from poncif.analysis.versions.plateau import Stall, stall_of
from poncif.analysis.versions.ranking import best_of, goals_of
from poncif.text import listed, plural


@dataclass(frozen=True, slots=True)
class HistoryRow:
    number: int
    values: dict[str, float | None]
    """By headline metric."""
    problem: str
    missing: int
    unranked: str
    followed: bool = True
    """False for another model's version, which has no part in the star or the trends."""


@dataclass(frozen=True, slots=True)
class Plateau:
    metric: str
    since: int
    """The last version that brought a gain on this metric."""
    keep: int | None
    """The version to stop at; None while another metric may still gain."""
    sentence: str


@dataclass(frozen=True, slots=True)
class History:
    headline: tuple[str, ...]
    rows: list[HistoryRow]
    best: int | None = None
    """None when no version can be ranked."""
    plateaus: list[Plateau] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the cases are too few to tell."""

    def series(self, name: str) -> list[float | None]:
        return [row.values.get(name) for row in self.rows if row.followed]


def summarise(
    digests: Mapping[int, Digest], *, rank: bool = True, others: Container[int] = ()
) -> History:
    """`rank=False` leaves out the best version and the plateaus, which are the slow part.

    `others` are the versions of other models: listed, and no more.
    """
    ordered = dict(sorted(digests.items()))
    varieties = [entry.variety for entry in ordered.values() if not entry.unranked]
    hollow = {number: entry.variety.fault(varieties) for number, entry in ordered.items()}
    unranked = {number: entry.unranked or hollow[number] for number, entry in ordered.items()}
    ranked = {n: entry for n, entry in ordered.items() if not unranked[n] and n not in others}
    latest = next(reversed((ranked or ordered).values()), None)
    headline = tuple(latest.figures.headline) if latest else ()
    rows = [
        HistoryRow(
            number,
            {name: entry.figures.value(name) for name in headline},
            hollow[number] or entry.problem,
            entry.figures.missing,
            unranked[number],
            followed=number not in others,
        )
        for number, entry in ordered.items()
    ]
    if not (latest and ranked and rank):
        return History(headline, rows)
    best = best_of(ranked, goals_of((*headline, *latest.figures.watched), ranked))
    goals = goals_of(headline, ranked)
    stalls = [stall for goal in goals if (stall := stall_of(ranked, goal))]
    flat = [stall for stall in stalls if stall.is_plateau]
    hopes = _hopes(goals, flat, ranked[best])
    plateaus = [_plateau(stall, best, hopes) for stall in flat]
    return History(headline, rows, best, plateaus, [_doubt(s) for s in stalls if not s.is_plateau])


def _hopes(goals: Sequence[Goal], flat: Sequence[Stall], best: Digest) -> list[str]:
    """The metrics that leave something to gain, and are not shown to have stopped."""
    values = ((goal, best.figures.value(goal.name)) for goal in goals)
    stopped = [stall.goal for stall in flat]
    return [
        goal.name
        for goal, value in values
        if value is not None and not (goal.met(value) or goal.is_perfect(value) or goal in stopped)
    ]


def _plateau(stall: Stall, best: int, hopes: Sequence[str]) -> Plateau:
    advice = f"Go on: {listed(hopes)} may still gain." if hopes else f"Keep v{best}."
    sentence = f"{stall.goal.name} has reached a plateau: no real gain {_span(stall)}. {advice}"
    return Plateau(stall.goal.name, stall.since, None if hopes else best, sentence)


def _doubt(stall: Stall) -> str:
    return (
        f"{stall.goal.name} shows no clear gain {_span(stall)}, but on"
        f" {plural(stall.cases, 'case')} slow gains would look the same: too few to tell."
    )


def _span(stall: Stall) -> str:
    value = stall.goal.spec.write(stall.value)
    return f"in the {stall.later} versions since v{stall.since} ({value})"
