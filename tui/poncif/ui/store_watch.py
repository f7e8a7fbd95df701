"""Brings in what other work writes to the store, and follows a store that is replaced."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from poncif.engine.reviewed import reload_reviews
from poncif.engine.watcher import other_writers
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.ui.live import Live


class StoreWatch:
    def __init__(self, live: "Live") -> None:
        self._live = live

    async def catch_up(self) -> None:
        """Take what other work has stored for the file's own version."""
        live = self._live
        if live.workspace and (sheet := live.current):
            served = sheet.version.served or None
            if stored := live.workspace.store.versions.find(sheet.version.recipe, served):
                sheet.version = replace(
                    sheet.version, id=stored.id, number=stored.number, served=stored.served
                )
            await asyncio.to_thread(sheet.load)
            reload_reviews(sheet)
            live.changed("rows")
            live.remeasure()

    async def follow(self, workspace: Workspace) -> None:
        live = self._live
        replacements = 0
        with suppress(PoncifError):  # the same fault shows at the next run
            async for _ in other_writers(workspace.store):
                database = workspace.store.database
                live.notice = database.upsets[-1] if database.upsets else ""
                live.changed("status")
                if database.replacements != replacements:
                    replacements = database.replacements
                    await live.stop()
                    live.current = live.past = None
                    await live.reload("never")
                async with live.reloading:
                    if not live.is_running:
                        await self.catch_up()
                        live.runner.consider("never", fresh=False)
