"""Keeps one watcher on the files that the project depends on now."""

from collections.abc import Callable
from pathlib import Path

from poncif.engine.watcher import Watcher
from poncif.ui.tasks import Tasks


class FileWatch:
    def __init__(self, tasks: Tasks, saved: Callable[[set[Path]], None]) -> None:
        self.is_on = True
        self.paths: frozenset[Path] = frozenset()
        self._tasks, self._saved = tasks, saved
        self._watcher = Watcher()

    def watch(self, paths: frozenset[Path], read_at: int) -> None:
        """`read_at` is when their reading began: one that was saved since counts as saved now."""
        if paths != self.paths:
            self.paths = paths
            self._tasks.spawn("watch", self._follow(paths, read_at))

    async def _follow(self, paths: frozenset[Path], read_at: int) -> None:
        async for saved in self._watcher.changes(paths, read_at):
            if self.is_on:
                self._saved(saved)
