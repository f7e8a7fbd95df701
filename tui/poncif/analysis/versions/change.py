"""One metric between two versions: its change, the interval and the verdict."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from poncif.analysis.columns import Column
from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.analysis.versions.differences import Difference, difference, interval
from poncif.scoring.score import EXTREMES, MetricSpec

Verdict = Literal["higher", "lower", "noise"]
Outcome = Literal["better", "worse"]

FEWEST_CASES = 2
_MOST_CASES = 1_000_000
_FOR_POWER = 2.0  # twice the cases that just exclude zero find the change four times in five
_NOTICEABLE_SECONDS = 0.1
_ROOM = 0.1  # of a target's threshold, for a figure that has no interval of its own


@dataclass(frozen=True, slots=True)
class Change:
    spec: MetricSpec
    a: float
    b: float
    """Both are measured on the same cases: those that have a value in both versions."""
    low: float
    high: float
    """The interval of b − a."""
    cases: int
    verdict: Verdict = "noise"
    outcome: Outcome | None = None
    """None for noise, and where neither direction is known to be better."""
    cases_needed: int | None = None
    """For noise: roughly how many cases in all would settle a change of this size."""
    note: str = ""
    constant: bool = False
    """Every answer of both versions has the same value."""

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def delta(self) -> float:
        return self.b - self.a


def compare_metric(a: Report, b: Report, name: str, *, confidence: float = 0.95) -> Change | None:
    """None when fewer than two cases give it a value in both, or other models judged them."""
    first, second = a.column(name), b.column(name)
    return change_between(first, second, b.goal(name), confidence) if first and second else None


def on_shared_cases(a: Column, b: Column) -> tuple[Column, Column, int]:
    if a.scope == b.scope:
        return a, b, a.cases if a.scored is None else len(set(a.scored))
    shared = set(a.scope).intersection(b.scope)
    return a.on(shared), b.on(shared), len(shared)


def change_between(
    a: Column, b: Column, goal: Goal, confidence: float, *, paired: bool = True
) -> Change | None:
    first, second, size = on_shared_cases(a, b) if paired else (a, b, min(a.cases, b.cases))
    cases = min(first.cases, second.cases)
    if cases < FEWEST_CASES or a.statistic != b.statistic or a.is_judged_otherwise(b):
        return None
    found = difference(first, second, confidence)
    change = Change(goal.spec, *found, cases, note=_note(first, second))
    if found.low <= 0 <= found.high:
        if a.statistic != "macro_f1" and len({*first.values, *second.values}) == 1:
            return replace(change, note="the same in every answer", constant=True)
        needed = None if a.statistic in EXTREMES else _cases_needed(found, size)
        return replace(change, cases_needed=needed)
    # A server's milliseconds differ beyond noise from one minute to the next.
    if goal.spec.unit == "seconds" and abs(change.delta) < _NOTICEABLE_SECONDS and not goal.targets:
        return change
    outcome = _outcome(found, goal)
    if outcome == "worse" and _holds_with_room(goal, second, confidence):
        # A target that still holds raises no alarm, unless quality itself has fallen.
        is_quality = goal.spec.role in ("quality", "opinion", "class")
        if not (is_quality and _outcome(found, Goal(goal.spec)) == "worse"):
            outcome, change = None, replace(change, note="its target holds, with room")
    elif outcome == "better" and paired and _is_an_outage(a, b, goal, confidence):
        outcome, change = None, replace(change, note="only because earlier calls failed")
    elif outcome != "worse" and paired and (lost := more_lost(a, b)):
        doubted = (difference(a.on(set(c.keys)), c, confidence) for c in _guesses(a, second, lost))
        widest = [end for other in doubted for end in (other.low, other.high)]
        low, high = min(found.low, *widest), max(found.high, *widest)
        if low <= 0 <= high:
            note = f"the {len(lost):,} answers that were lost could explain it"
            return replace(change, low=low, high=high, note=note)
    return replace(change, verdict="higher" if found.low > 0 else "lower", outcome=outcome)


def _is_an_outage(a: Column, b: Column, goal: Goal, confidence: float) -> bool:
    """Whether b's gain goes once the cases of a's failed calls are left out."""
    if not a.failed:
        return False
    answered = replace(a.on(set(a.keys).difference(a.failed)), failed=())
    again = change_between(answered, b, goal, confidence)
    return again is None or again.outcome != "better"


def more_lost(a: Column, b: Column) -> list[str]:
    """The cases of the answers that b lost where a has values, beyond as many as a lost itself."""
    if not b.lost:
        return []
    had, has = set(a.keys), set(b.keys)
    ours, theirs = [key for key in b.lost if key in had], [key for key in a.lost if key in has]
    repeats = [_repeats(column) for column in (a, b)]
    return ours[round(len(theirs) * repeats[1] / repeats[0]) :]


def _repeats(column: Column) -> int:
    return max(Counter([*column.scope, *column.lost]).values(), default=1)


def _guesses(a: Column, b: Column, lost: list[str]) -> Iterator[Column]:
    """b, had its lost answers been as low or as high as any, or in the middle."""
    if a.statistic == "macro_f1":
        cells = a.on(set(lost))
        yield b.plus(cells.keys, cells.missed(cells.values))
        return
    seen = [0.0, 1.0] if a.statistic == "rate" else [*a.values, *b.values]
    for value in (min(seen), max(seen), fmean(b.values)):
        yield b.plus(lost, [value] * len(lost))


def _holds_with_room(goal: Goal, column: Column, confidence: float) -> bool:
    value = column.value or 0.0
    margin = _ROOM * max((abs(target.threshold) for target in goal.targets), default=0.0)
    return all(map(goal.met, interval(column, confidence) or (value - margin, value + margin)))


def _outcome(found: Difference, goal: Goal) -> Outcome | None:
    gain = goal.merit(found.b) - goal.merit(found.a)
    return "better" if gain > 0 else "worse" if gain < 0 else None


def _note(a: Column, b: Column) -> str:
    uneven = a.statistic == "total" and len(a.values) != len(b.values)
    return "for one answer a case, as the repeats differ" if uneven else ""


def roughly(count: float) -> int:
    """Rounded up to two digits."""
    unit: int = 10 ** max(0, len(str(math.ceil(count))) - 2)
    return math.ceil(count / unit) * unit


def _cases_needed(found: Difference, cases: int) -> int | None:
    change = found.b - found.a
    if math.isclose(found.a, found.b):
        return None
    margin = change - found.low if change > 0 else found.high - change
    ratio = min(margin / abs(change), _MOST_CASES)
    return min(roughly(cases * _FOR_POWER * ratio**2), max(_MOST_CASES, 2 * cases))
