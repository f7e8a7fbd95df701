"""Starts the app's runs: by request, or after a save that needs no word from the user."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from poncif.backends.protocol import Connection
from poncif.engine.estimate import estimate
from poncif.engine.run import Run, RunOptions
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.ui.launch import Start
from poncif.ui.other_models import estimate_of

if TYPE_CHECKING:
    from poncif.ui.live import Live


class Runner:
    def __init__(self, live: "Live") -> None:
        self._live = live

    def start(self, options: RunOptions | None = None) -> None:
        """Run the current version, whatever it costs."""
        live = self._live
        if live.workspace and live.current:
            self._launch(live.workspace.run(live.current, options or self._options()))

    def consider(self, start: Start, fresh: bool) -> None:
        """Run the current version if that needs no further word, or else say what waits."""
        live = self._live
        sheet = live.current
        if live.is_running or not (live.workspace and sheet and sheet.project.recipe):
            return
        run = live.workspace.run(sheet, self._options(fresh=fresh))
        expected = estimate(run, live.workspace.store)
        if live.go_ahead.covers(sheet, expected, start):
            self._launch(run, by_request=start == "always")
        else:
            live.waiting = expected if expected.calls else None
        connection = sheet.project.connection
        if connection and connection.model.startswith("claude:") and not live.is_running:
            live.tasks.spawn("payer", self._learn_payer(live.workspace, connection))

    def _options(self, *, fresh: bool = False) -> RunOptions:
        live = self._live
        first = live.view.report.likely_to_change() if live.view else ()
        return RunOptions(fresh=fresh, first=first)

    async def _learn_payer(self, workspace: Workspace, connection: Connection) -> None:
        """So that the header says who pays before the user agrees to a run."""
        live = self._live
        if connection.model not in live.payers:
            with suppress(PoncifError):  # the same fault shows at the next run
                backend = await workspace.backends.get(connection)
                live.payers[connection.model] = await backend.start(
                    lambda message, fraction=None: None
                )
                live.changed("status")

    def _launch(self, run: Run, *, by_request: bool = True) -> None:
        live = self._live
        if by_request:
            live.go_ahead.agree(run.sheet, estimate(run, run.sheet.store))
        live.go_ahead.let_stand(run.sheet)
        live.run, live.past, live.waiting, live.run_problem = run, None, None, ""
        live.meter, run.most_redone = run.meter, live.go_ahead.most_calls
        live.tasks.spawn("run", self._execute(run, live.tasks.get("run")))
        live.changed("rows")
        live.measuring.stale.set()

    async def _execute(self, run: Run, superseded: asyncio.Task[None] | None) -> None:
        live = self._live
        try:
            if superseded:
                await asyncio.wait([superseded])
            live.go_ahead.ran_from, live.go_ahead.ran_until = time.time_ns(), 0
            live.run_problem = (await run.execute(live.hear)).message
            if live.others.chosen and not live.run_problem:
                live.run = live.activity = None
                await self._run_other_models(run)
        except PoncifError as error:
            live.run_problem = str(error)
        finally:
            live.go_ahead.ran_until = time.time_ns()
            if live.run is run:
                live.run = live.activity = None
            if any(row.earlier and row.needs_call for row in run.pending):
                live.tasks.spawn(
                    None, live.store_watch.catch_up()
                )  # what a failed draw left in place
            live.remeasure()

    async def _run_other_models(self, own: Run) -> None:
        live = self._live
        assert live.workspace
        live.job = "other models"
        live.remeasure()
        try:
            jobs = await live.others.plan(live.workspace, own.sheet, own.meter)
            expected = estimate_of(jobs)
            if live.go_ahead.covers_others(own.sheet, expected):
                live.run_problem = await live.others.run(jobs, live.name_job)
            else:
                live.others.waiting = expected
        finally:
            live.job = ""
