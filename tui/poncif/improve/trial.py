"""Races one candidate against the leader on the search cases, and stops it once it is losing."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.report import Report
from poncif.analysis.targets import Goal
from poncif.display.improvement import Fate
from poncif.engine.sheet import Measured, Sheet
from poncif.improve import verdict
from poncif.improve.bench import Bench, report_on
from poncif.improve.goals import goals_of, holding_back
from poncif.records import Case
from poncif.text import plural

_FEWEST_TO_DROP = 10
_CHECKPOINTS = {0.25: -0.9, 0.5: -0.4, 0.75: 0.0}
"""The share of the cases → the lead under which the rest are unlikely to put it ahead."""
_CHANCES_TO_GAIN = 10
_MANY_CUT_OFF = 0.2


@dataclass(frozen=True, slots=True)
class Decision:
    fate: Fate
    detail: str
    report: Report
    """The candidate's, on the cases that it ran."""
    cut_off: bool


class Trial:
    def __init__(
        self, bench: Bench, start: Report, parent: Measured, sheet: Sheet, goals: Sequence[Goal]
    ) -> None:
        """`start` and `parent` are measured on the search cases."""
        self._bench = bench
        self._start = start
        self._parent = parent
        self._sheet = sheet
        self._goals = goals

    async def run(self, title: str, dice: random.Random) -> Decision:
        """Raises `OutOfBudget` unless the budget can also pay for the held-out cases."""
        bench, sheet, goals = self._bench, self._sheet, self._goals
        cases = bench.to_search(sheet)
        dice.shuffle(cases)
        bench.reserve(sheet, [*cases, *bench.split.held_out])
        for size, least in _checkpoints(len(cases)).items():
            old, new = await self._measure(cases[:size], title)
            if verdict.lead(goals, old, new) < least or self._is_inert(old, new):
                detail = f"{verdict.movement(goals, old, new)} on {plural(size, 'case')}"
                return Decision("dropped", detail, new, _is_cut_off(old, new))
        old, new = await self._measure(cases, title)
        fate, detail = await asyncio.to_thread(self._decide, old, new)
        return Decision(fate, detail, new, _is_cut_off(old, new))

    def _is_inert(self, old: Report, new: Report) -> bool:
        chances = {key for goal in self._goals for key in holding_back(goal, old)}
        return len(chances) >= _CHANCES_TO_GAIN and verdict.changes_nothing(self._goals, old, new)

    def _decide(self, old: Report, new: Report) -> tuple[Fate, str]:
        # A target that an earlier round only just met may be traded, and is then a goal again.
        goals = list({goal.name: goal for goal in (*self._goals, *goals_of(new))}.values())
        moved, lead = verdict.movement(goals, old, new), verdict.lead(goals, old, new)
        # A draw that mends some cases and breaks others gives the writer new failures to read.
        is_draw = lead == 0 and not verdict.changes_nothing(goals, old, new)
        # Against the start too, or small losses would add up from round to round.
        if cost := verdict.harm(goals, self._start, new) or verdict.worsening(goals, old, new):
            return "rejected", f"{moved}: it {cost}"
        if lead <= 0 and not (is_draw and verdict.lead(goals, self._start, new) > 0):
            return "rejected", f"{moved}: not ahead"
        return "kept", moved

    async def _measure(self, cases: Sequence[Case], title: str) -> tuple[Report, Report]:
        await self._bench.run(self._sheet, cases, title)
        watched = self._start, self._parent.report
        new = await asyncio.to_thread(report_on, self._sheet, cases, *watched)
        old = await asyncio.to_thread(report_on, self._parent.sheet, cases, *watched, new)
        return old, new


def _checkpoints(total: int) -> dict[int, float]:
    sizes: dict[int, float] = {}
    for share, least in _CHECKPOINTS.items():
        if (size := max(_FEWEST_TO_DROP, round(total * share))) < total:
            sizes.setdefault(size, least)
    return sizes


def _is_cut_off(old: Report, new: Report) -> bool:
    before, after = (sum(r.answer.stop == "cut_off" for r in side.results) for side in (old, new))
    return after - before > _MANY_CUT_OFF * len(new.results)
