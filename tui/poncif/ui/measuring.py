"""Keeps the figures and the history up to date, in threads, at a pace that leaves keys quick."""

import asyncio
import time
from contextlib import suppress
from typing import Literal, Protocol

from poncif.analysis.report import Report
from poncif.engine.history import Histories, LoadedHistory
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.ui.lull import Lull
from poncif.ui.view import View, Views, first_look, refreshed

Part = Literal["status", "rows", "view", "history", "file"]

_SHORTEST_REST = 0.04
_LONGEST_STALE = 2.0
_SHARE_AMID_KEYS = 0.02  # of the time, for figures: a key that meets them is painted late
_QUICK_ROWS = 200  # up to here the full view is ready as soon as a first look would be


class Shown(Protocol):
    """What measuring needs of the live loop."""

    @property
    def sheet(self) -> Sheet | None: ...

    @property
    def is_running(self) -> bool: ...

    def changed(self, part: Part) -> None: ...

    def measured(self, sheet: Sheet, outcome: Report | PoncifError) -> None: ...


class Measuring:
    def __init__(self, shown: Shown, lull: Lull) -> None:
        self.view: View | None = None
        self.history: LoadedHistory | None = None
        self.views = Views()
        self.stale = asyncio.Event()
        """Set when the version on show has changed, or its answers have."""
        self._history_stale = asyncio.Event()
        self._shown = shown
        self._lull = lull

    def start_over(self) -> None:
        self.views.forget()
        self.stale.set()
        self._history_stale.set()

    def publish(self, view: View) -> None:
        if view.sheet is self._shown.sheet:
            self.view = view
            self._shown.changed("view")

    async def keep_figures(self, workspace: Workspace) -> None:
        while await self.stale.wait():
            self.stale.clear()
            if (sheet := self._shown.sheet) is None:
                continue
            try:
                took = await self._measure(workspace, sheet)
            except PoncifError as error:
                self._shown.measured(sheet, error)
                continue
            # While answers stream, analysis gets a third of the time at most.
            if self._shown.is_running:
                await asyncio.sleep(max(_SHORTEST_REST, 2 * took))

    async def keep_history(self, workspace: Workspace) -> None:
        histories = Histories(workspace)
        while await self._history_stale.wait():
            self._history_stale.clear()
            with suppress(PoncifError):  # the same fault shows through the version on show
                async for history in histories.updates(self._lull.wait):
                    self.history = history
                    self._shown.changed("history")

    async def _measure(self, workspace: Workspace, sheet: Sheet) -> float:
        """Says how many seconds its slow part took."""
        if len(sheet.rows) > _QUICK_ROWS:
            await self._until_quiet(sheet)
        if sheet is not self._shown.sheet:
            return 0
        started = time.monotonic()
        view = await asyncio.to_thread(self.views.full, workspace, sheet)
        self.publish(view)
        self._shown.measured(sheet, view.report)
        return time.monotonic() - started

    async def _until_quiet(self, sheet: Sheet) -> None:
        """While keys keep coming, only the figures that are quick to make are made."""
        if not (self.view and self.view.sheet is sheet):
            self.publish(await asyncio.to_thread(first_look, sheet))
        patience = _LONGEST_STALE
        while not await self._lull.comes_within(patience):
            if not (self.view and self.view.sheet is sheet is self._shown.sheet):
                return
            started = time.monotonic()
            self.publish(await asyncio.to_thread(refreshed, self.view))
            patience = max(_LONGEST_STALE, (time.monotonic() - started) / _SHARE_AMID_KEYS)
