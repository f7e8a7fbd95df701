"""Background tasks by name, where a new one supersedes its namesake."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from typing import Any


class Tasks:
    def __init__(self) -> None:
        self.crashed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Raises what a task did not expect, so that no bug passes in silence."""
        self._named: dict[str, asyncio.Task[None]] = {}
        self._unfinished: set[asyncio.Task[None]] = set()

    def get(self, name: str) -> asyncio.Task[None] | None:
        return self._named.get(name)

    def spawn(self, name: str | None, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._unfinished.add(task)
        task.add_done_callback(partial(self._reap, name))
        if name:
            if earlier := self._named.get(name):
                earlier.cancel()
            self._named[name] = task

    async def wait(self, name: str) -> None:
        if task := self._named.get(name):
            await asyncio.wait([task])

    async def cancel(self, name: str) -> None:
        if (task := self._named.get(name)) and not task.cancelling():
            task.cancel()
        await self.wait(name)

    async def close(self) -> None:
        while self._unfinished:
            for task in self._unfinished:
                task.cancel()
            await asyncio.wait(self._unfinished)

    def _reap(self, name: str | None, task: asyncio.Task[None]) -> None:
        self._unfinished.discard(task)
        if name and self._named.get(name) is task:
            del self._named[name]
        if not task.cancelled() and (bug := task.exception()) and not self.crashed.done():
            self.crashed.set_exception(bug)
