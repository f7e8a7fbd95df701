"""The app's state, kept in step with the files. It knows nothing of widgets."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from poncif.analysis.report import Report
from poncif.engine.estimate import Estimate
from poncif.engine.events import Answered, Event, Notice, Preparing, Ready
from poncif.engine.history import LoadedHistory
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.watcher import watched_paths
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.by_products import is_by_product
from poncif.project.files import read_text
from poncif.project.project import Project
from poncif.store.versions import Version
from poncif.ui.file_watch import FileWatch
from poncif.ui.go_ahead import GoAhead
from poncif.ui.launch import Launch, Start
from poncif.ui.lull import Lull
from poncif.ui.measuring import Measuring, Part
from poncif.ui.other_models import OtherModels
from poncif.ui.past_versions import PastVersions
from poncif.ui.runner import Runner
from poncif.ui.store_watch import StoreWatch
from poncif.ui.tasks import Tasks
from poncif.ui.view import View

T = TypeVar("T")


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
        self.tasks = Tasks()
        self.crashed = self.tasks.crashed
        self._limit = launch.limit
        self._on_change = changed
        self.measuring = Measuring(self, lull)
        self.files = FileWatch(self.tasks, self._saved)
        self.reloading = asyncio.Lock()
        self.runner = Runner(self)
        self.store_watch = StoreWatch(self)
        self._past_versions = PastVersions(self)

    @property
    def sheet(self) -> Sheet | None:
        """The version on show."""
        return self.past or self.current

    @property
    def view(self) -> View | None:
        return self.measuring.view

    @property
    def history(self) -> LoadedHistory | None:
        return self.measuring.history

    @property
    def is_running(self) -> bool:
        return self.run is not None or bool(self.job)

    def changed(self, part: Part) -> None:
        self._on_change(part)

    async def reload(self, start: Start, *, fresh: bool = False) -> None:
        """Read the files again. A broken one keeps the last results."""
        async with self.reloading:
            read_at = time.time_ns()
            try:
                project, sheet = await asyncio.to_thread(self._read)
            except PoncifError as error:
                self.file_problem = error
                self.files.watch(self.files.paths | {self.path, error.path or self.path}, read_at)
            else:
                self.file_problem = None
                if await self._adopt(project, sheet) or start in ("always", "never"):
                    self.runner.consider(start, fresh)
                self.files.watch(watched_paths(project), read_at)
                self.remeasure()
            self.changed("file")

    def start(self, options: RunOptions | None = None) -> None:
        """Run the current version, whatever it costs."""
        self.runner.start(options)

    async def drive(self, job: str, work: Coroutine[Any, Any, T]) -> T | None:
        """Do work that makes its own runs. None when it is stopped, or a save supersedes it."""
        await self.stop()
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.job, self.waiting, self.run_problem = job, None, ""
        self.tasks.spawn("run", self._drive(work, outcome))
        self.changed("status")
        await self.tasks.wait("run")
        return outcome.result() if outcome.done() else None

    async def stop(self) -> None:
        await self.tasks.cancel("run")

    def look_at(self, version: Version | None) -> None:
        """Show a past version in every pane; None goes back to the file's own."""
        self.tasks.spawn("look", self._past_versions.show(version))

    def read_ahead(self, version: Version | None) -> None:
        """Load the version that the user is likely to look at next."""
        if self.workspace and version and version.id:
            self.tasks.spawn("ahead", self._past_versions.read_ahead(self.workspace, version))

    def remeasure(self) -> None:
        """Answers, ratings or settings changed: bring the figures and the history up to date."""
        self.measuring.start_over()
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
            self.measuring.stale.set()
        elif isinstance(event, Ready):
            self.payers[event.model] = event.payer
        elif isinstance(event, Preparing):
            self.changed("status")

    async def close(self) -> None:
        await self.tasks.close()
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
        if not self.tasks.get("figures"):
            self.tasks.spawn("figures", self.measuring.keep_figures(self.workspace))
            self.tasks.spawn("history", self.measuring.keep_history(self.workspace))
            self.tasks.spawn("others", self.store_watch.follow(self.workspace))
        if self.current and sheet and self.current.asks_the_same(sheet):
            self.current.measure_like(sheet)
            if self.past and not self.run:
                self.measuring.views.forget()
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

    async def _drive(self, work: Coroutine[Any, Any, T], outcome: asyncio.Future[T]) -> None:
        try:
            outcome.set_result(await work)
        except PoncifError as error:
            outcome.set_exception(error)
        finally:
            self.job, self.activity = "", None
            self.follow(None)
            await self.store_watch.catch_up()

    def _saved(self, saved: set[Path]) -> None:
        self.tasks.spawn(None, self._saved_outside(saved))

    async def _saved_outside(self, saved: set[Path]) -> None:
        if saved == {self.path} and self.current and not self.file_problem:
            async with self.reloading:
                with suppress(PoncifError):
                    if read_text(self.path) == self.current.project.source:
                        return  # the echo of a save from the pane
        its_own = self.current and self.go_ahead.may_be_its_own_doing(self.current, saved)
        if its_own and all(path.is_dir() or is_by_product(path) for path in saved):
            await self.tasks.wait("run")  # only its end tells what the program wrote
        waits = its_own and self.on_outside_save != "never"
        await self.reload("if_free" if waits else self.on_outside_save)
