"""Keeps CLI processes warm from case to case, and from one version of a prompt to the next."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from poncif.backends.claude.launch import Invocation
from poncif.backends.claude.worker import Worker
from poncif.backends.processes import Children

# Long enough that a headless run exits, and a quick second save starts, before any renewal.
RENEWAL_DELAY = 2.0


class Pool:
    def __init__(self, launch: Invocation, size: int) -> None:
        self._size = size
        self._launch = launch
        self._children = Children()
        self._turns = asyncio.Semaphore(size)
        self._idle: list[Worker] = []  # least recently used first
        self._lent: set[Worker] = set()
        self._last_asked: tuple[str, str | None] | None = None
        self._renewal: asyncio.Task[None] | None = None

    @property
    def warm(self) -> bool:
        workers = (*self._idle, *self._lent)
        return any(worker.alive and worker.account is not None for worker in workers)

    @contextlib.asynccontextmanager
    async def lend(self, system: str, effort: str | None) -> AsyncIterator[Worker]:
        """A process that holds this system prompt and no earlier case; or raise `CallError`."""
        self._stop_renewal()
        async with self._turns:
            while True:
                warm = self._take(system, effort)
                worker = warm or self._new_worker(system, effort)
                worker.switch(system)
                self._lent.add(worker)
                try:
                    await asyncio.wait([worker.ready])
                    if worker.alive:
                        self._last_asked = (system, effort)
                        yield worker
                        return
                    if not warm and (failure := worker.ready.result()):
                        raise failure
                finally:
                    self._lent.discard(worker)
                    self._idle.append(worker)

    def renew_later(self) -> None:
        self._stop_renewal()
        self._renewal = asyncio.create_task(self._renew())

    def drain(self) -> None:
        """End the idle processes, so that the next ones read the login afresh."""
        self._stop_renewal()
        self._last_asked = None
        while self._idle:
            self._idle.pop().stop()

    async def close(self) -> None:
        workers = [*self._idle, *self._lent]
        tasks = [worker.ready for worker in workers]
        self.drain()
        for worker in self._lent:
            worker.stop()
        await asyncio.gather(*tasks, *filter(None, [self._renewal]), return_exceptions=True)
        await self._children.close()
        self._launch.close()

    def _take(self, system: str, effort: str | None) -> Worker | None:
        self._idle = [worker for worker in self._idle if worker.alive]
        able = [worker for worker in self._idle if worker.can_serve(system, effort)]
        if not able:
            return None
        best = max(able, key=lambda worker: (worker.ready.done(), worker.system == system))
        self._idle.remove(best)
        return best

    def _new_worker(self, system: str, effort: str | None) -> Worker:
        # Twice the size, so that a judge with another effort does not evict the prompt's processes.
        while self._idle and len(self._idle) + len(self._lent) >= 2 * self._size:
            self._idle.pop(0).stop()
        return Worker(self._launch, self._children, system, effort)

    def _stop_renewal(self) -> None:
        if self._renewal:
            self._renewal.cancel()

    async def _renew(self) -> None:
        """Replace used processes, each only once its successor is ready.

        After an HTTP 400 the CLI turns request features off for good, and does not say so.
        """
        await asyncio.sleep(RENEWAL_DELAY)
        for old in [worker for worker in self._idle if worker.used]:
            if not await self._add(old.system, old.effort):
                return
            self._idle.remove(old)
            old.stop()
        self._idle = [worker for worker in self._idle if worker.alive]
        if asked := self._last_asked:
            # A run that was mostly stored leaves few processes; the next save needs them all.
            able = sum(worker.can_serve(*asked) for worker in (*self._idle, *self._lent))
            for _ in range(self._size - able):
                if not await self._add(*asked):
                    return
        while len(self._idle) > 2 * self._size:
            self._idle.pop(0).stop()

    async def _add(self, system: str, effort: str | None) -> bool:
        worker = Worker(self._launch, self._children, system, effort)
        self._idle.append(worker)
        await asyncio.wait([worker.ready])
        return worker.alive
