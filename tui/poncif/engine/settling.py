"""Draws more samples of two versions, until their difference is real, small or out of reach."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from poncif.analysis.report import Report
from poncif.analysis.versions import settling
from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.settling import Ending, Standing
from poncif.engine.comparing import compare_measured
from poncif.engine.estimate import Estimate, estimate
from poncif.engine.events import Listener, ignore
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Measured, Sheet, has_program_of
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.loader import load_project
from poncif.project.project import Budget, Project
from poncif.records import Generation
from poncif.scoring.score import EXTREMES
from poncif.store.versions import Version
from poncif.text import plural
from poncif.units import dollars, signed

_DEFAULT_BUDGET = Budget(2000, "calls")


class SamplingFailed(PoncifError):
    """A model cannot be reached."""


@dataclass(frozen=True, slots=True)
class Settled:
    comparison: Comparison
    """On all the samples drawn. Its first note says how the settling ended."""
    metric: str | None
    """None when nothing was left to settle."""
    ending: Ending | Literal["budget"] | None
    samples: int
    calls: int
    cost: float


class Settling:
    """The versions keep their own repeats: only this reads the others. Building may block."""

    def __init__(self, workspace: Workspace, a: Sheet, b: Sheet) -> None:
        self._workspace = workspace
        self._is_fixed = all(s.version.recipe.generation.temperature == 0 for s in (a, b))
        # With more looks to come, the first must be as strict as they are.
        confidence = 0.95 if self._is_fixed else settling.CONFIDENCE
        self._first = compare_measured(Measured(a, a.report()), Measured(b, b.report()), confidence)
        self._open = next(filter(_is_open, self._first.watched), None)
        self._versions = a.version, b.version
        self._samples = max(a.version.samples, b.version.samples)
        shared = {pair.case.key for pair in self._first.pairs}
        self._cases = [case for case in workspace.project.cases if case.key in shared]
        self._meter = Meter(workspace.project.budget or _DEFAULT_BUDGET)

    def estimate(self) -> Estimate:
        """The most that it may spend. May block."""
        looks, budget = self._looks(), self._meter.budget
        if not (looks and budget):
            return Estimate(0, None, False)
        step = self._cost(self._plan(self._samples, anew=True))
        each = step.dollars / step.calls if step.dollars else None
        calls = step.calls * (looks[-1] // self._samples - 1)
        if budget.unit == "calls":
            calls = min(calls, int(budget.amount))
        elif each:
            calls = min(calls, int(budget.amount / each))
        return Estimate(calls, each and each * calls, step.paid)

    async def settle(
        self, started: Callable[[Run], None] = lambda run: None, listener: Listener = ignore
    ) -> Settled:
        """Cancelling loses nothing: the next call takes the same looks at the stored samples."""
        comparison, samples = self._first, self._samples
        if self._open is None:
            note = "No target or measure of quality is left that more samples could settle."
            return self._settled(comparison, None, samples, note)
        name = self._open.name
        found = self._standing(comparison.a, comparison.b, name)
        is_spent = False
        for look in self._looks():
            if found is None or found.ending:
                break
            runs = await asyncio.to_thread(self._plan, look)
            if is_spent := not (self._affords(runs) and await self._draw(runs, started, listener)):
                break
            a, b = [Measured(run.sheet, await asyncio.to_thread(run.sheet.report)) for run in runs]
            comparison = await asyncio.to_thread(compare_measured, a, b, settling.CONFIDENCE)
            found, samples = self._standing(comparison.a, comparison.b, name), look
        ending: Ending | Literal["budget"] = "budget" if is_spent else "new_cases"
        if found and found.ending:
            ending = found.ending
        return self._settled(
            comparison, ending, samples, self._words(ending, comparison, found, samples)
        )

    def _looks(self) -> list[int]:
        return settling.looks_from(self._samples) if self._open and not self._is_fixed else []

    def _standing(self, a: Report, b: Report, name: str) -> Standing | None:
        first, second = a.column(name), b.column(name)
        if first is None or second is None:
            return None
        # Macro F1's values are cells of a matrix, so its answers' passing stands in for them.
        one, other = (
            (a.column("pass_rate"), b.column("pass_rate"))
            if first.statistic == "macro_f1"
            else (first, second)
        )
        is_steady = self._is_fixed or bool(one and other and settling.hardly_varies(one, other))
        return settling.standing(first, second, b.goal(name), is_steady=is_steady)

    def _plan(self, samples: int, *, anew: bool = False) -> list[Run]:
        workspace, runs = self._workspace, []
        for version in self._versions:
            project, wider = self._project_for(version), replace(version, samples=samples)
            sheet = Sheet(project, wider, self._cases, workspace.store, workspace.images).usable()
            if sheet.is_outdated:
                raise PoncifError(
                    f"poncif 0.1.0 sent other requests for {version.name} than today's, so it"
                    " cannot be sampled again.",
                    hint="Run its text, and compare the new version.",
                    path=workspace.path,
                )
            sheet.version = version
            options = RunOptions(fresh=anew, meter=self._meter, keep_draft=True)
            runs.append(workspace.run(sheet, options))
        return runs

    def _project_for(self, version: Version) -> Project:
        """Today's project, connected to the version's model. A stored command is never run."""
        workspace, wanted = self._workspace, version.recipe.generation
        own = workspace.project
        if not _is_at(own, wanted) and not wanted.model.startswith("cmd:"):
            own = load_project(workspace.path, replace(workspace.overrides, model=wanted.model))
        if not (_is_at(own, wanted) and has_program_of(version, own)):
            raise PoncifError(
                f"{version.name} ran on another server or program, so it cannot be sampled again.",
                hint=f"Its model is {wanted.model}. Pass the --model or --base-url that it had.",
                path=workspace.path,
            )
        return replace(workspace.project, connection=own.connection)

    def _cost(self, runs: list[Run]) -> Estimate:
        parts = [estimate(run, self._workspace.store) for run in runs]
        total = sum(part.dollars or 0 for part in parts) or None
        return Estimate(sum(part.calls for part in parts), total, any(part.paid for part in parts))

    def _affords(self, runs: list[Run]) -> bool:
        """Half a look would be paid for and tell nothing."""
        cost, meter = self._cost(runs), self._meter
        if meter.counts_dollars and not cost.dollars:
            return not (cost.calls and meter.exhausted)
        each = cost.dollars / cost.calls if cost.dollars else None
        return cost.calls <= meter.affords(each)

    async def _draw(
        self, runs: list[Run], started: Callable[[Run], None], listener: Listener
    ) -> bool:
        """False when the budget runs out."""
        for run, version in zip(runs, self._versions, strict=True):
            if run.pending:
                started(run)
            outcome = await run.execute(listener)
            run.sheet.usable()
            if outcome.stopped == "budget":
                return False
            drawn = [row.result for row in run.pending if row.result]
            if outcome.stopped == "fatal" or (drawn and all(r.status == "error" for r in drawn)):
                raise SamplingFailed(outcome.message or f"Every call failed: {drawn[0].cause}")
            if run.sheet.version.id != version.id:
                message = f"Another model now answers for {version.name}, so it cannot be settled."
                raise PoncifError(message, hint="Run both prompts again, and compare those.")
        return True

    def _words(
        self, ending: str, comparison: Comparison, found: Standing | None, samples: int
    ) -> str:
        assert self._open
        name, after = self._open.name, f"{plural(samples, 'sample')} a case"
        if found and ending == "verdict":
            shown = comparison.changes.get(name, found.change)
            way = shown.outcome or found.change.verdict
            return f"Settled after {after}: {comparison.names[1]} is {way} on {name}."
        if found and ending == "small":
            margin = signed(found.change.spec.unit, found.margin).removeprefix("+")
            return f"Settled after {after}: any difference in {name} is small, under {margin}."
        if ending == "budget":
            return (
                f"{name} is not settled after {after}: what is left of the budget of"
                f" {self._meter.budget} cannot pay for more. Settle again to go on from here."
            )
        if self._is_fixed:
            cause = "at temperature 0, more samples would repeat these"
        else:
            cause = f"after {after}, more would add little"
        return f"Only new cases can settle {name}: {cause}."

    def _settled(
        self,
        comparison: Comparison,
        ending: Ending | Literal["budget"] | None,
        samples: int,
        note: str,
    ) -> Settled:
        meter = self._meter
        if meter.calls:
            cost = f", {dollars(meter.cost)}" if meter.cost else ""
            note += f" ({plural(meter.calls, 'call')}{cost})"
        comparison = replace(comparison, notes=[note, *comparison.notes])
        metric = self._open.name if self._open else None
        return Settled(comparison, metric, ending, samples, meter.calls, meter.cost)


def _is_open(change: Change) -> bool:
    """New answers have no ratings, and an extreme grows with the samples."""
    can_tell = change.spec.role != "opinion" and change.spec.statistic not in EXTREMES
    return change.verdict == "noise" and not change.constant and can_tell


def _is_at(project: Project, wanted: Generation) -> bool:
    own = project.generation
    return own is not None and (own.model, own.endpoint) == (wanted.model, wanted.endpoint)
