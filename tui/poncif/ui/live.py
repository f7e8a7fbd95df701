"""The live loop: files are read, run and measured here. It knows nothing of widgets."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from poncif.engine.estimate import Estimate, estimate
from poncif.engine.events import Answered, Event, Notice, Preparing
from poncif.engine.history import Histories, LoadedHistory
from poncif.engine.priority import likely_to_change
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.watcher import changes, watched_paths
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.files import read_text
from poncif.project.project import Project
from poncif.store.versions import Version
from poncif.ui.launch import Launch, Start
from poncif.ui.lull import Lull
from poncif.ui.tasks import Tasks
from poncif.ui.view import View, Views, first_look

Part = Literal["status", "rows", "view", "history", "file"]
T = TypeVar("T")

_SHORTEST_REST = 0.04
_TIME_TO_PAINT = 0.08
_QUICK_ROWS = 200  # up to here the full view is ready as soon as a first look would be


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
        self.view: View | None = None
        self.history: LoadedHistory | None = None
        self.run: Run | None = None
        self.job = ""
        """What a longer piece of work, such as the improve loop, is doing."""
        self.activity: Event | None = None
        self.waiting: Estimate | None = None
        """Calls that wait for the user's word."""
        self.file_problem: PoncifError | None = None
        self.run_problem = ""
        self.watching = True
        self.on_outside_save: Start = "if_changed" if launch.run else "never"
        self._tasks = Tasks()
        self.crashed = self._tasks.crashed
        self._limit = launch.limit
        self._lull = lull
        self._changed = changed
        self._histories: Histories | None = None
        self._views = Views()
        self._watched: frozenset[Path] = frozenset()
        self._reloading = asyncio.Lock()
        self._stale = asyncio.Event()
        self._history_stale = asyncio.Event()

    @property
    def sheet(self) -> Sheet | None:
        """The version on show."""
        return self.past or self.current

    async def reload(self, start: Start, *, fresh: bool = False) -> None:
        """Read the files again. A broken one keeps the last results."""
        async with self._reloading:
            try:
                project, sheet = await asyncio.to_thread(self._read)
            except PoncifError as error:
                self.file_problem = error
                self._watch(self._watched | {self.path, error.path or self.path})
                self._changed("status")
                return
            self.file_problem = None
            different = await self._adopt(project, sheet)
            if different or start in ("always", "never"):
                self._consider_running(start, fresh)
            self._watch(watched_paths(project))
            self.remeasure()

    def start(self, options: RunOptions | None = None, sheet: Sheet | None = None) -> None:
        """Run the current version, whatever it costs."""
        sheet = sheet or self.current
        if self.workspace and sheet:
            first = likely_to_change(self.view.report) if self.view else ()
            self._launch(self.workspace.run(sheet, options or RunOptions(first=first)))

    async def drive(self, job: str, work: Coroutine[Any, Any, T]) -> T | None:
        """Do work that makes its own runs. None when it is stopped, or a save supersedes it."""
        await self.stop()
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self.job, self.waiting, self.run_problem = job, None, ""
        self._tasks.spawn("run", self._drive(work, outcome))
        self._changed("status")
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
        self._views.forget()
        self._stale.set()
        self._history_stale.set()
        self._changed("status")

    def follow(self, run: Run | None) -> None:
        """Show a run that something else drives, as the improve loop does."""
        self.run, self.past = run, run.sheet if run else None
        self._changed("rows")
        self.remeasure()

    def hear(self, event: Event) -> None:
        self.activity = event if isinstance(event, Preparing | Notice) else None
        if isinstance(event, Answered):
            self._stale.set()
        elif isinstance(event, Preparing):
            self._changed("status")

    async def close(self) -> None:
        await self._tasks.close()
        if self.workspace:
            await self.workspace.close()

    def _read(self) -> tuple[Project, Sheet | None]:
        if self.workspace is None:
            self.workspace = Workspace(self.path, self.overrides)
            self._histories = Histories(self.workspace)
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
        if not self._tasks.get("analysis"):
            self._tasks.spawn("analysis", self._keep_measuring())
            self._tasks.spawn("history", self._keep_history())
        if self.current and sheet and self.current.asks_the_same(sheet):
            self.current.measure_like(sheet)
            if self.past and not self.run:
                self.look_at(self.past.version)
            self._changed("rows")
            return False
        was_running = self.run is not None
        await self.stop()
        if sheet and was_running and self.current and self.current.version.id == sheet.version.id:
            # What arrived while the files were being read must not be paid for again.
            await asyncio.to_thread(sheet.load)
        self.current, self.past, self.waiting, self.run_problem = sheet, None, None, ""
        self._changed("rows")
        return True

    def _consider_running(self, start: Start, fresh: bool) -> None:
        if not (self.workspace and self.current and self.current.project.recipe):
            return
        if self.run or self.job:
            return
        first = likely_to_change(self.view.report) if self.view else ()
        run = self.workspace.run(self.current, RunOptions(fresh=fresh, first=first))
        expected = estimate(run, self.workspace.store)
        asked = start in ("always", "if_changed") or (start == "if_free" and not expected.paid)
        unknown = any(p.stops_calls for p in self.current.project.pending)
        too_large = expected.is_large and not self.current.project.budget
        if asked and not (expected.calls and (too_large or unknown)):
            self._launch(run)
        else:
            self.waiting = expected if expected.calls else None

    def _launch(self, run: Run) -> None:
        self.run, self.waiting, self.run_problem = run, None, ""
        self.past = None if run.sheet is self.current else run.sheet
        self._tasks.spawn("run", self._execute(run, self._tasks.get("run")))
        self._changed("rows")
        self._stale.set()

    async def _execute(self, run: Run, superseded: asyncio.Task[None] | None) -> None:
        try:
            if superseded:
                await asyncio.wait([superseded])
            self.run_problem = (await run.execute(self.hear)).message
        except PoncifError as error:
            self.run_problem = str(error)
        finally:
            if self.run is run:
                self.run = self.activity = None
            self.remeasure()

    async def _drive(self, work: Coroutine[Any, Any, T], outcome: asyncio.Future[T]) -> None:
        try:
            outcome.set_result(await work)
        except PoncifError as error:
            outcome.set_exception(error)
        finally:
            self.job, self.activity = "", None
            if self.workspace and (current := self.current):
                # The work may have answered the file's own version too.
                stored = self.workspace.store.versions.find(current.version.recipe)
                if stored:
                    current.version = replace(current.version, id=stored.id, number=stored.number)
                await asyncio.to_thread(current.load)
            self.follow(None)

    async def _look_at(self, version: Version | None) -> None:
        workspace, current = self.workspace, self.current
        if workspace and version and not (current and current.version.id == version.id):
            try:
                view = await self._views.of_stored(workspace, version)
            except PoncifError as error:
                self.run_problem = str(error)
            else:
                self.past, self.view = view.sheet, view
                self._changed("view")
        elif self.past:
            self.past = None
        else:
            return
        self._changed("rows")
        self._stale.set()

    async def _read_ahead(self, workspace: Workspace, version: Version) -> None:
        await self._tasks.wait("look")
        await asyncio.sleep(_TIME_TO_PAINT)
        await self._views.read_ahead(workspace, version)

    async def _keep_measuring(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            started = time.monotonic()
            try:
                await self._measure()
            except PoncifError as error:
                self.run_problem = str(error)
            # While answers stream, analysis gets a third of the time at most.
            if self.run:
                await asyncio.sleep(max(_SHORTEST_REST, 2 * (time.monotonic() - started)))

    async def _measure(self) -> None:
        if (sheet := self.sheet) is None:
            return
        assert self.workspace
        if len(sheet.rows) > _QUICK_ROWS:
            if not (self.view and self.view.sheet is sheet):
                self._publish(await asyncio.to_thread(first_look, sheet))
            await self._lull.wait()
            if sheet is not self.sheet:
                return
        view = await asyncio.to_thread(self._views.full, self.workspace, sheet)
        self._publish(view)
        if sheet is self.current and not (self.run or self.file_problem):
            self.file_problem = sheet.check_failure
            try:
                self.workspace.check_targets(sheet.project, view.report)
            except PoncifError as error:
                self.file_problem = error

    def _publish(self, view: View) -> None:
        if view.sheet is self.sheet:
            self.view = view
            self._changed("view")

    async def _keep_history(self) -> None:
        assert self._histories
        while await self._history_stale.wait():
            self._history_stale.clear()
            with suppress(PoncifError):  # the same fault shows through the version on show
                async for history in self._histories.updates(self._lull.wait):
                    self.history = history
                    self._changed("history")

    def _watch(self, paths: frozenset[Path]) -> None:
        if paths != self._watched:
            self._watched = paths
            self._tasks.spawn("watch", self._watch_files(paths))

    async def _watch_files(self, paths: frozenset[Path]) -> None:
        try:
            async for saved in changes(paths):
                if self.watching:
                    self._changed("file")
                    self._tasks.spawn(None, self._saved_outside(saved))
        except OSError as error:
            self.watching = False
            self.run_problem = f"Files cannot be watched: {error}. Save here with ctrl+s."
            self._changed("status")

    async def _saved_outside(self, saved: set[Path]) -> None:
        if saved == {self.path} and self.current and not self.file_problem:
            async with self._reloading:
                with suppress(PoncifError):
                    if read_text(self.path) == self.current.project.source:
                        return  # the echo of a save from the pane
        await self.reload(self.on_outside_save)
