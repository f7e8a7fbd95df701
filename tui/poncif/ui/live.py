"""The live loop: files are read, watched and run here. It knows nothing of widgets."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from poncif.analysis.report import Report
from poncif.backends.protocol import Connection
from poncif.engine.estimate import Estimate, estimate
from poncif.engine.events import Answered, Event, Notice, Preparing, Ready
from poncif.engine.history import LoadedHistory
from poncif.engine.meter import Meter
from poncif.engine.reviewed import reload_reviews
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.watcher import other_writers, watched_paths
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.files import read_text
from poncif.project.project import Project
from poncif.store.versions import Version
from poncif.ui.file_watch import FileWatch
from poncif.ui.go_ahead import GoAhead
from poncif.ui.launch import Launch, Start
from poncif.ui.lull import Lull
from poncif.ui.measuring import Measuring, Part
from poncif.ui.other_models import OtherModels, estimate_of
from poncif.ui.tasks import Tasks
from poncif.ui.view import View

T = TypeVar("T")

_TIME_TO_PAINT = 0.08


class Live:
    """Changes its state on the event loop, and says which part with `changed`."""

    def __init__(self, launch: Launch, changed: Callable[[Part], None], lull: Lull) -> None:
        self.path = launch.prompt
        self.overrides = launch.overrides
        self.workspace: Workspace | None = None
        self.current: Sheet | None = None
        """The version that the file describes."""
        self.past: Sheet | None = None
        """The version that the user went back to look at."""
        self.run: Run | None = None
        self.job = ""
        """What a longer piece of work, such as the improve loop, is doing."""
        self.activity: Event | None = None
        self.waiting: Estimate | None = None
        """Calls that wait for the user's word."""
        self.go_ahead = GoAhead()
        self.others = OtherModels(launch.others)
        self.meter = Meter()
        """Of the last run."""
        self.payers: dict[str, str] = {}
        """Model → who pays for it, where its name leaves that open."""
        self.file_problem: PoncifError | None = None
        self.run_problem = ""
        self.notice = ""
        """What last befell the store."""
        self.on_outside_save: Start = "if_changed" if launch.run else "never"
        self._tasks = Tasks()
        self.crashed = self._tasks.crashed
        self._limit = launch.limit
        self._on_change = changed
        self._measuring = Measuring(self, lull)
        self.files = FileWatch(self._tasks, self._saved)
        self._reloading = asyncio.Lock()

    @property
    def sheet(self) -> Sheet | None:
        """The version on show."""
        return self.past or self.current

    @property
    def view(self) -> View | None:
        return self._measuring.view

    @property
    def history(self) -> LoadedHistory | None:
        return self._measuring.history

    @property
    def is_running(self) -> bool:
        return self.run is not None or bool(self.job)

    def changed(self, part: Part) -> None:
        self._on_change(part)

    async def reload(self, start: Start, *, fresh: bool = False) -> None:
        """Read the files again. A broken one keeps the last results."""
        async with self._reloading:
            read_at = time.time_ns()
            try:
                project, sheet = await asyncio.to_thread(self._read)
            except PoncifError as error:
                self.file_problem = error
                self.files.watch(self.files.paths | {self.path, error.path or self.path}, read_at)
            else:
                self.file_problem = None
                if await self._adopt(project, sheet) or start in ("always", "never"):
                    self._consider_running(start, fresh)
                self.files.watch(watched_paths(project), read_at)
                self.remeasure()
            self.changed("file")

    def start(self, options: RunOptions | None = None) -> None:
        """Run the current version, whatever it costs."""
        if self.workspace and self.current:
            self._launch(self.workspace.run(self.current, options or self._options()))

    async def drive(self, job: str, work: Coroutine[Any, Any, T]) -> T | None:
        """Do work that makes its own runs. None when it is stopped, or a save supersedes it."""
        await self.stop()
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.job, self.waiting, self.run_problem = job, None, ""
        self._tasks.spawn("run", self._drive(work, outcome))
        self.changed("status")
        await self._tasks.wait("run")
        return outcome.result() if outcome.done() else None

    async def stop(self) -> None:
        await self._tasks.cancel("run")

    def look_at(self, version: Version | None) -> None:
        """Show a past version in every pane; None goes back to the file's own."""
        self._tasks.spawn("look", self._look_at(version))

    def read_ahead(self, version: Version | None) -> None:
        """Load the version that the user is likely to look at next."""
        if self.workspace and version and version.id:
            self._tasks.spawn("ahead", self._read_ahead(self.workspace, version))

    def remeasure(self) -> None:
        """Answers, ratings or settings changed: bring the figures and the history up to date."""
        self._measuring.start_over()
        self.changed("status")

    def measured(self, sheet: Sheet, outcome: Report | PoncifError) -> None:
        """Some faults of the files only show once there are answers."""
        if isinstance(outcome, PoncifError):
            self.run_problem = str(outcome)
        elif self.workspace and sheet is self.current and not (self.run or self.file_problem):
            self.file_problem = sheet.grader.failure
            try:
                self.workspace.validate_targets(sheet.project, outcome)
            except PoncifError as error:
                self.file_problem = error
        self.changed("status")

    def follow(self, run: Run | None) -> None:
        """Show a run that something else drives, as the improve loop does."""
        self.run, self.past = run, run.sheet if run else None
        self.changed("rows")
        self.remeasure()

    def name_job(self, job: str) -> None:
        self.job = job
        self.changed("status")

    def hear(self, event: Event) -> None:
        self.activity = event if isinstance(event, Preparing | Notice) else None
        if isinstance(event, Answered):
            self._measuring.stale.set()
        elif isinstance(event, Ready):
            self.payers[event.model] = event.payer
        elif isinstance(event, Preparing):
            self.changed("status")

    async def close(self) -> None:
        await self._tasks.close()
        await self.others.close()
        if self.workspace:
            await self.workspace.close()

    def _read(self) -> tuple[Project, Sheet | None]:
        if self.workspace is None:
            self.workspace = Workspace(self.path, self.overrides)
            project = self.workspace.project
        else:
            self.workspace.overrides = self.overrides
            project = self.workspace.load()
        if project.recipe:
            return project, self.workspace.live_sheet(project, limit=self._limit)
        # With no model chosen there is nothing to run, but there may be results to browse.
        self.workspace.project = project
        stored = self.workspace.last_run()
        return project, self.workspace.sheet(stored) if stored else None

    async def _adopt(self, project: Project, sheet: Sheet | None) -> bool:
        """Make `sheet` the current one. True if it asks the model anything else than the last."""
        assert self.workspace
        self.workspace.project = project
        if not self._tasks.get("figures"):
            self._tasks.spawn("figures", self._measuring.keep_figures(self.workspace))
            self._tasks.spawn("history", self._measuring.keep_history(self.workspace))
            self._tasks.spawn("others", self._follow_other_processes(self.workspace))
        if self.current and sheet and self.current.asks_the_same(sheet):
            self.current.measure_like(sheet)
            if self.past and not self.run:
                self._measuring.views.forget()
                self.look_at(self.past.version)
            self.changed("rows")
            return False
        was_running = self.is_running
        await self.stop()
        if sheet and was_running and self.current and self.current.version.id == sheet.version.id:
            # What arrived while the files were being read must not be paid for again.
            await asyncio.to_thread(sheet.load)
        self.current, self.past, self.waiting, self.run_problem = sheet, None, None, ""
        self.changed("rows")
        return True

    def _options(self, *, fresh: bool = False) -> RunOptions:
        first = self.view.report.likely_to_change() if self.view else ()
        return RunOptions(fresh=fresh, first=first)

    def _consider_running(self, start: Start, fresh: bool) -> None:
        sheet = self.current
        if self.is_running or not (self.workspace and sheet and sheet.project.recipe):
            return
        run = self.workspace.run(sheet, self._options(fresh=fresh))
        expected = estimate(run, self.workspace.store)
        if self.go_ahead.covers(sheet, expected, start):
            self._launch(run, by_request=start == "always")
        else:
            self.waiting = expected if expected.calls else None
        connection = sheet.project.connection
        if connection and connection.model.startswith("claude:") and not self.is_running:
            self._tasks.spawn("payer", self._learn_payer(self.workspace, connection))

    async def _learn_payer(self, workspace: Workspace, connection: Connection) -> None:
        """So that the header says who pays before the user agrees to a run."""
        if connection.model not in self.payers:
            with suppress(PoncifError):  # the same fault shows at the next run
                backend = await workspace.backends.get(connection)
                self.payers[connection.model] = await backend.start(
                    lambda message, fraction=None: None
                )
                self.changed("status")

    def _launch(self, run: Run, *, by_request: bool = True) -> None:
        if by_request:
            self.go_ahead.agree(run.sheet, estimate(run, run.sheet.store))
        self.go_ahead.let_stand(run.sheet)
        self.run, self.past, self.waiting, self.run_problem = run, None, None, ""
        self.meter, run.most_redone = run.meter, self.go_ahead.most_calls
        self._tasks.spawn("run", self._execute(run, self._tasks.get("run")))
        self.changed("rows")
        self._measuring.stale.set()

    async def _execute(self, run: Run, superseded: asyncio.Task[None] | None) -> None:
        try:
            if superseded:
                await asyncio.wait([superseded])
            self.go_ahead.ran_from, self.go_ahead.ran_until = time.time_ns(), 0
            self.run_problem = (await run.execute(self.hear)).message
            if self.others.chosen and not self.run_problem:
                self.run = self.activity = None
                await self._run_other_models(run)
        except PoncifError as error:
            self.run_problem = str(error)
        finally:
            self.go_ahead.ran_until = time.time_ns()
            if self.run is run:
                self.run = self.activity = None
            if any(row.earlier and row.needs_call for row in run.pending):
                self._tasks.spawn(None, self._catch_up())  # what a failed draw left in place
            self.remeasure()

    async def _run_other_models(self, own: Run) -> None:
        assert self.workspace
        self.job = "other models"
        self.remeasure()
        try:
            jobs = await self.others.plan(self.workspace, own.sheet, own.meter)
            expected = estimate_of(jobs)
            if self.go_ahead.covers_others(own.sheet, expected):
                self.run_problem = await self.others.run(jobs, self.name_job)
            else:
                self.others.waiting = expected
        finally:
            self.job = ""

    async def _drive(self, work: Coroutine[Any, Any, T], outcome: asyncio.Future[T]) -> None:
        try:
            outcome.set_result(await work)
        except PoncifError as error:
            outcome.set_exception(error)
        finally:
            self.job, self.activity = "", None
            self.follow(None)
            await self._catch_up()

    async def _catch_up(self) -> None:
        """Take what other work has stored for the file's own version."""
        if self.workspace and (sheet := self.current):
            served = sheet.version.served or None
            if stored := self.workspace.store.versions.find(sheet.version.recipe, served):
                sheet.version = replace(
                    sheet.version, id=stored.id, number=stored.number, served=stored.served
                )
            await asyncio.to_thread(sheet.load)
            reload_reviews(sheet)
            self.changed("rows")
            self.remeasure()

    async def _follow_other_processes(self, workspace: Workspace) -> None:
        replacements = 0
        with suppress(PoncifError):  # the same fault shows at the next run
            async for _ in other_writers(workspace.store):
                database = workspace.store.database
                self.notice = database.upsets[-1] if database.upsets else ""
                self.changed("status")
                if database.replacements != replacements:
                    replacements = database.replacements
                    await self.stop()
                    self.current = self.past = None
                    await self.reload("never")
                async with self._reloading:
                    if not self.is_running:
                        await self._catch_up()
                        self._consider_running("never", fresh=False)

    async def _look_at(self, version: Version | None) -> None:
        workspace, current = self.workspace, self.current
        if workspace and version and not (current and current.version.id == version.id):
            try:
                view = await self._measuring.views.of_stored(workspace, version)
            except PoncifError as error:
                self.run_problem = str(error)
            else:
                self.past = view.sheet
                self._measuring.publish(view)
        elif self.past:
            self.past = None
        else:
            return
        self.changed("rows")
        self._measuring.stale.set()

    async def _read_ahead(self, workspace: Workspace, version: Version) -> None:
        await self._tasks.wait("look")
        await asyncio.sleep(_TIME_TO_PAINT)
        await self._measuring.views.read_ahead(workspace, version)

    def _saved(self, saved: set[Path]) -> None:
        self._tasks.spawn(None, self._saved_outside(saved))

    async def _saved_outside(self, saved: set[Path]) -> None:
        if saved == {self.path} and self.current and not self.file_problem:
            async with self._reloading:
                with suppress(PoncifError):
                    if read_text(self.path) == self.current.project.source:
                        return  # the echo of a save from the pane
        its_own = self.current and self.go_ahead.may_be_its_own_doing(self.current, saved)
        waits = its_own and self.on_outside_save != "never"
        await self.reload("if_free" if waits else self.on_outside_save)
