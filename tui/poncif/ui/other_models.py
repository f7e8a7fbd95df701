"""The models that run each saved text after the app's own."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from poncif.engine.backend_pool import SharedPool
from poncif.engine.estimate import Estimate, estimate, together
from poncif.engine.grid import Job, connections_of, count_as_last_run, run_together
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.project.loader import load_project
from poncif.project.project import Overrides


class OtherModels:
    def __init__(self, chosen: Sequence[Overrides]) -> None:
        self.chosen = list(chosen)
        """Only each one's model and server count; the rest is the app's."""
        self.waiting: Estimate | None = None
        """Calls that wait for the user's word."""
        self._backends = SharedPool()
        self._own: Sheet | None = None

    async def plan(self, workspace: Workspace, own: Sheet, meter: Meter) -> list[Job]:
        """Runs of the text and the cases of `own`, within its `meter`."""
        cases = own.cases
        self._own, options = own, RunOptions(meter=meter, keep_draft=True)

        def sheet_on(chosen: Overrides) -> Sheet:
            overrides = replace(workspace.overrides, model=chosen.model, base_url=chosen.base_url)
            project = load_project(workspace.path, overrides, source=own.project.source)
            return workspace.live_sheet(project, cases)

        sheets = [await asyncio.to_thread(sheet_on, chosen) for chosen in self.chosen]
        return [
            Job(sheet.version.model, Run(sheet, workspace.store, self._backends, options))
            for sheet in sheets
            if sheet.version.recipe != own.version.recipe
        ]

    async def run(self, jobs: Sequence[Job], say: Callable[[str], None]) -> str:
        """`say` hears the progress. Gives the first problem, if there is one."""

        def tell(_: object) -> None:
            done, total = sum(job.run.done for job in jobs), sum(job.run.total for job in jobs)
            say(f"other models {done:,}/{total:,}")

        for job in jobs:
            job.listener = tell
        self._backends.limit(one for job in jobs for one in connections_of(job.run.sheet.project))
        self.waiting = None
        tell(None)
        await run_together(jobs)
        if self._own:
            count_as_last_run(self._own)
        problems = ((job, job.error or (job.outcome and job.outcome.message)) for job in jobs)
        return next((f"{job.title}: {problem}" for job, problem in problems if problem), "")

    async def close(self) -> None:
        await self._backends.close()


def estimate_of(jobs: Sequence[Job]) -> Estimate:
    return together([estimate(job.run, job.run.sheet.store) for job in jobs])
