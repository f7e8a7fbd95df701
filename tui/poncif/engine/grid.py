"""Several runs at once: prompts on models, with their baselines."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.versions.grid import Grid, grid_of
from poncif.backends.protocol import Connection
from poncif.engine.events import Listener, ignore
from poncif.engine.lineage import line_of, model_names, text_of
from poncif.engine.run import Outcome, Run
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.project import Project


@dataclass(eq=False, slots=True)
class Job:
    """One of the runs. Plan it with `keep_draft`: `run_together` gives the numbers."""

    title: str
    run: Run
    is_baseline: bool = False
    listener: Listener = ignore
    outcome: Outcome | None = None
    error: PoncifError | None = None
    """Why it could not start, or go on. The other runs are not stopped by it."""


def connections_of(project: Project) -> list[Connection]:
    own = [project.connection] if project.connection else []
    return [*own, *(judge.connection for judge in project.judges)]


async def run_together(jobs: Sequence[Job], *, in_turn: bool = False) -> None:
    """Versions are numbered in the order of `jobs`, whichever model answers first."""
    turns: dict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def work(job: Job) -> None:
        sheet = job.run.sheet
        # The second run of the same requests finds the first one's answers.
        async with turns[None if in_turn else (sheet.project.runs, sheet.version.recipe)]:
            try:
                job.outcome, job.error = await job.run.execute(job.listener), None
            except PoncifError as error:
                job.error = error

    tasks = [asyncio.create_task(work(job)) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        if all(job.error or (job.outcome and job.outcome.stopped != "budget") for job in jobs):
            for job in jobs:
                job.run.end_draw()
        ended = [job.run for job in jobs if job.outcome and not job.is_baseline]
        for run in ended:
            run.give_number()
        for run in reversed(ended) if len(jobs) > 1 else ():
            count_as_last_run(run.sheet)


def count_as_last_run(sheet: Sheet) -> None:
    """Commands default to the last version run: never a baseline, nor a further model."""
    if sheet.version.id:
        sheet.store.versions.begin_run(sheet.version)


def grid_across(measured: Sequence[Measured]) -> Grid:
    """One prompt's runs on several models."""
    names = model_names([sheet.version for sheet, _ in measured])
    return grid_of([(name, report) for name, (_, report) in zip(names, measured, strict=True)])


def same_text(workspace: Workspace, sheet: Sheet) -> list[Sheet]:
    """The sheet's text and cases, on each model that has run that text. Blocks."""
    version, latest = sheet.version, {}
    cases = sheet.cases
    numbered = sorted(workspace.store.versions.numbered(), key=lambda other: other.last_run)
    for other in (*numbered, version):
        if text_of(other.recipe) == text_of(version.recipe):
            latest[line_of(other.recipe)] = other
    ordered = sorted(latest.values(), key=lambda other: other.id)
    return [workspace.sheet(other, cases) for other in ordered]
