"""Runs one candidate against its parent, and gives up as soon as it is losing."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.report import Report
from poncif.analysis.run_cliches import Cliche
from poncif.analysis.targets import Goal
from poncif.display.improvement import Fate
from poncif.engine.sheet import Measured, Sheet
from poncif.improve import verdict
from poncif.improve.bench import Bench, report_on
from poncif.improve.writer import OutOfBudget
from poncif.records import Case
from poncif.text import plural

_FEWEST_TO_DROP = 10
_CHECKPOINTS = (0.25, 0.5)


@dataclass(frozen=True, slots=True)
class Decision:
    fate: Fate
    detail: str
    candidate: Measured


class Trial:
    def __init__(self, bench: Bench, parent: Measured, sheet: Sheet, goals: Sequence[Goal]) -> None:
        self._bench = bench
        self._parent = parent
        self._sheet = sheet
        self._goals = goals
        self._watched: Cliche | None = parent.report.top_cliche
        self._cases = list(bench.split.working)
        if bench.project.task == "classify":
            # Examples are left out of the score, so their calls would buy nothing.
            quoted = cases_in_prompt(self._cases, sheet.source)
            self._cases = [case for case in self._cases if case.key not in quoted]

    async def run(self, aims: Sequence[Goal], risk: float, title: str) -> Decision:
        """Raises `OutOfBudget` unless the budget can also pay for the held-out cases."""
        bench, sheet, cases = self._bench, self._sheet, self._cases
        if not bench.affords(bench.plan(sheet, [*cases, *bench.split.held_out])):
            raise OutOfBudget("What is left of the budget cannot pay for another round.")
        for size in _checkpoints(len(cases)):
            await bench.run(sheet, cases[:size], title)
            old, new = await self._reports(cases[:size])
            if verdict.is_losing(aims, old, new):
                detail = f"{verdict.movement(aims[0], old, new)} on {plural(size, 'case')}"
                return Decision("dropped", detail, Measured(sheet, new))
        await bench.run(sheet, cases, title)
        bench.number(sheet)
        old, new = await self._reports(cases)
        fate, detail = await self._decide(aims, risk, old, new)
        return Decision(fate, detail, Measured(sheet, new))

    async def _decide(
        self, aims: Sequence[Goal], risk: float, old: Report, new: Report
    ) -> tuple[Fate, str]:
        gained = await asyncio.to_thread(verdict.real_gain, aims, old, new, risk)
        moved = verdict.movement(gained or aims[0], old, new)
        if gained is None:
            return "rejected", f"{moved}: no gain beyond noise"
        if cost := await asyncio.to_thread(verdict.harm, self._goals, old, new):
            return "rejected", f"{moved}, but it {cost}"
        if verdict.is_losing([gained], *await self._reports(self._bench.split.unseen)):
            return "rejected", f"{moved}, but only on the cases that it was made from"
        return "kept", moved

    async def _reports(self, cases: Sequence[Case]) -> tuple[Report, Report]:
        old = await asyncio.to_thread(report_on, self._parent.sheet, cases, self._watched)
        return old, await asyncio.to_thread(report_on, self._sheet, cases, self._watched)


def _checkpoints(total: int) -> list[int]:
    sizes = {max(_FEWEST_TO_DROP, round(total * share)) for share in _CHECKPOINTS}
    return sorted(size for size in sizes if size < total)
