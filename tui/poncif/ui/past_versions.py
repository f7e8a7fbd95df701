"""Loads a stored version to show in place of the file's own."""

import asyncio
from typing import TYPE_CHECKING

from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.store.versions import Version

if TYPE_CHECKING:
    from poncif.ui.live import Live

_TIME_TO_PAINT = 0.08


class PastVersions:
    def __init__(self, live: "Live") -> None:
        self._live = live

    async def show(self, version: Version | None) -> None:
        live = self._live
        workspace, current = live.workspace, live.current
        if workspace and version and not (current and current.version.id == version.id):
            try:
                view = await live.measuring.views.of_stored(workspace, version)
            except PoncifError as error:
                live.run_problem = str(error)
            else:
                live.past = view.sheet
                live.measuring.publish(view)
        elif live.past:
            live.past = None
        else:
            return
        live.changed("rows")
        live.measuring.stale.set()

    async def read_ahead(self, workspace: Workspace, version: Version) -> None:
        live = self._live
        await live.tasks.wait("look")
        await asyncio.sleep(_TIME_TO_PAINT)
        await live.measuring.views.read_ahead(workspace, version)
