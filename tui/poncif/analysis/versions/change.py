"""One metric between two versions: its change, the interval and the verdict."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from poncif.analysis.report import Report
from poncif.analysis.versions.columns import FALLBACK_RATES, Column, Columns, answered
from poncif.analysis.versions.differences import Difference, difference
from poncif.analysis.versions.goals import Goal, goal_of

Verdict = Literal["higher", "lower", "noise"]
Outcome = Literal["better", "worse"]

FEWEST_CASES = 2
_MOST_CASES = 1_000_000
_FOR_POWER = 2.0  # twice the cases that just exclude zero find the change four times in five
_NOTICEABLE_SECONDS = 0.1
_ORDER_STATISTICS = ("min", "max", "p95")


@dataclass(frozen=True, slots=True)
class Change:
    name: str
    a: float
    b: float
    """Both are measured on the shared cases only."""
    low: float
    high: float
    """The interval of b − a."""
    verdict: Verdict
    outcome: Outcome | None = None
    """None for noise, and where neither direction is known to be better."""
    cases_needed: int | None = None
    """For noise: roughly how many cases in all would settle a change of this size."""
    note: str = ""
    constant: bool = False
    """Every answer of both versions has the same value."""

    @property
    def delta(self) -> float:
        return self.b - self.a

    @property
    def is_imperceptible(self) -> bool:
        """A server's milliseconds differ beyond noise from one minute to the next."""
        return self.name == "duration.mean" and abs(self.delta) < _NOTICEABLE_SECONDS


def compare_metric(a: Report, b: Report, name: str, *, confidence: float = 0.95) -> Change | None:
    """Paired on the cases that both answered. None when fewer than two give it a value."""
    return compare_metrics(a, b, [name], confidence).get(name)


def compare_metrics(
    a: Report, b: Report, names: Iterable[str], confidence: float
) -> dict[str, Change]:
    @functools.cache
    def paired(with_errors: bool) -> tuple[Columns, Columns, int]:
        """A failed call is an answer only for the rates that count it."""
        first, second = (
            {result.case.key for result in side.results} if with_errors else answered(side.results)
            for side in (a, b)
        )
        shared = first & second
        return Columns(a, shared), Columns(b, shared), len(shared)

    changes = {}
    for name in names:
        before, after, size = paired(name in FALLBACK_RATES)
        first, second = before.of(name), after.of(name)
        if first is None or second is None or first.kind != second.kind:
            continue
        if change := change_between(name, first, second, goal_of(b, name), confidence, size):
            changes[name] = change
    return changes


def change_between(
    name: str, a: Column, b: Column, goal: Goal, confidence: float, cases: int
) -> Change | None:
    """`cases` is the size of the set: a class's recall rests on only a part of it."""
    if min(a.cases, b.cases) < FEWEST_CASES:
        return None
    found = difference(a, b, confidence)
    verdict: Verdict = "higher" if found.low > 0 else "lower" if found.high < 0 else "noise"
    constant = a.kind != "macro_f1" and len({*a.values, *b.values}) == 1
    if verdict != "noise":
        return Change(name, *found, verdict, _outcome(found, goal), note=_note(a, b))
    needed = None if a.kind in _ORDER_STATISTICS else _cases_needed(found, cases)
    note = "the same in every answer" if constant else _note(a, b)
    return Change(name, *found, verdict, None, needed, note, constant)


def roughly(count: float) -> int:
    """Rounded up to two digits."""
    unit: int = 10 ** max(0, len(str(math.ceil(count))) - 2)
    return math.ceil(count / unit) * unit


def _outcome(found: Difference, goal: Goal) -> Outcome | None:
    gain = goal.merit(found.b) - goal.merit(found.a)
    return "better" if gain > 0 else "worse" if gain < 0 else None


def _cases_needed(found: Difference, cases: int) -> int | None:
    change = found.b - found.a
    if math.isclose(found.a, found.b):
        return None
    margin = change - found.low if change > 0 else found.high - change
    ratio = min(margin / abs(change), _MOST_CASES)
    return min(roughly(cases * _FOR_POWER * ratio**2), max(_MOST_CASES, 2 * cases))


def _note(a: Column, b: Column) -> str:
    uneven = a.kind == "total" and len(a.values) != len(b.values)
    return "for one answer a case, as the repeats differ" if uneven else ""
