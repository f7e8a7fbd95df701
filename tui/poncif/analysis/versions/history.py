"""All versions at a glance: the best one, and the metrics that have stopped improving."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from poncif.analysis.versions.digest import Digest
from poncif.analysis.versions.goals import Goal, quality_names
from poncif.analysis.versions.ranking import SHARES, best_of, goals_of
from poncif.analysis.versions.wording import figure

_PLATEAU_VERSIONS = 3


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


def summarise(digests: Mapping[int, Digest], *, rank: bool = True) -> History:
    """`rank=False` leaves out the best version and the plateaus, which are the slow part."""
    ordered = dict(sorted(digests.items()))
    sound = {number: entry for number, entry in ordered.items() if entry.sound}
    latest = next(reversed((sound or ordered).values()), None)
    headline = latest.headline if latest else ()
    rows = [
        Row(n, {name: d.figures.value(name) for name in headline}, d.problem, d.figures.missing)
        for n, d in ordered.items()
    ]
    if not (latest and sound and rank):
        return History(headline, rows, None, [])
    best = best_of(sound, goals_of((*headline, *quality_names(latest.figures)), sound))
    return History(headline, rows, best, list(_plateaus(sound, goals_of(headline, sound), best)))


def _plateaus(
    digests: Mapping[int, Digest], goals: Mapping[str, Goal], best: int
) -> Iterator[Plateau]:
    for name, goal in goals.items():
        having = {n: entry for n, entry in digests.items() if name in entry.columns}
        if len(having) <= _PLATEAU_VERSIONS:
            continue
        since = best_of(having, {name: goal})
        later = sum(number > since for number in having)
        metric = having[since].figures.metrics[name]
        value = metric.value or 0.0
        perfect = metric.kind in SHARES and value == (goal.merit(1) > goal.merit(0))
        if later >= _PLATEAU_VERSIONS and not goal.met(value) and not perfect:
            sentence = (
                f"{name} has reached a plateau: no real gain in the {later} versions since"
                f" v{since} ({figure(value, metric.kind)}). Keep v{best}."
            )
            yield Plateau(name, since, best, sentence)
