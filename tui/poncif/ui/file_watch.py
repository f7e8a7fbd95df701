"""Keeps one watcher on the files that the project depends on now."""

from collections.abc import Callable
from pathlib import Path

from poncif.engine.watcher import changes
from poncif.ui.tasks import Tasks


class FileWatch:
    def __init__(
        self, tasks: Tasks, saved: Callable[[set[Path]], None], failed: Callable[[str], None]
    ) -> None:
        self.is_on = True
        self.paths: frozenset[Path] = frozenset()
        self._tasks, self._saved, self._failed = tasks, saved, failed

    def watch(self, paths: frozenset[Path]) -> None:
        if paths != self.paths:
            self.paths = paths
            self._tasks.spawn("watch", self._follow(paths))

    async def _follow(self, paths: frozenset[Path]) -> None:
        try:
            async for saved in changes(paths):
                if self.is_on:
                    self._saved(saved)
        except OSError as error:
            self.is_on = False
            self._failed(f"Files cannot be watched: {error}. Save here with ctrl+s.")
