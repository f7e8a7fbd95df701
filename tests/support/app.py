"""Drives the app with Textual's pilot, and reads its screen as text."""

import asyncio
import contextlib
import time

from poncif.project.project import Overrides
from poncif.ui.app import PoncifApp
from poncif.ui.config import Config
from poncif.ui.launch import Launch

LARGE, SMALL = (160, 48), (80, 24)
_PATIENCE = 45


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def live(self):
        return self.app.main.live

    @property
    def panes(self):
        return self.app.main.panes

    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    def screen(self):
        toasts = [notification.message for notification in self.app._notifications]
        return "\n".join([*self.lines(), *toasts])

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"Never saw {what} in:\n{self.screen()}"
            await asyncio.sleep(0.02)
        await self.pilot.pause(0)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen() for text in texts), texts)

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen(), f"the end of {text!r}")

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        await self.pilot.press(*text)

    async def click(self, text, line=None):
        """Click the first place that shows `text`."""
        await self.sees(text)
        y, shown = next(
            (y, s) for y, s in enumerate(self.lines()) if text in s and (line or "") in s
        )
        await self.pilot.click(offset=(shown.index(text), y))

    async def settled(self, version=None):
        """Wait until nothing runs, and the panes show the whole of the file's version."""

        def is_settled():
            if not self.app.main.loaded:
                return False
            live = self.live
            view, history = live.view, live.history
            if live.run or live.job or not (view and history and view.sheet is live.sheet):
                return False
            number = view.sheet.version.number
            listed = history.complete and number in [v.number for v in history.versions]
            whole = view.report.searched and not view.report.missing
            return listed and whole and version in (None, number)

        await self.until(is_settled, f"version {version} settle")
        await self.pilot.pause()

    def listed_ids(self):
        return [row.case.id for row in self.panes.cases.rows]


def make_app(prompt, config=None, overrides=None, **launch):
    return PoncifApp(Launch(prompt, overrides or Overrides(), **launch), config or Config())


@contextlib.asynccontextmanager
async def using(prompt, size=LARGE, **options):
    async with make_app(prompt, **options).run_test(size=size) as pilot:
        user = User(pilot)
        await user.until(lambda: user.app.main.loaded)
        yield user
