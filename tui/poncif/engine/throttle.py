"""Slows the whole pool when a server says that it is busy, then lets it recover."""

import asyncio
import time


class Throttle:
    """Halves the calls in flight at each pause, and gives one back for each round of successes."""

    def __init__(self, concurrency: int) -> None:
        self._most = concurrency
        self._allowed: float = concurrency
        self._in_flight = 0
        self._paused_until = 0.0
        self._room = asyncio.Event()

    async def __aenter__(self) -> None:
        while True:
            if (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif self._in_flight >= int(self._allowed):
                self._room.clear()
                await self._room.wait()
            else:
                self._in_flight += 1
                return

    async def __aexit__(self, *_: object) -> None:
        self._in_flight -= 1
        self._room.set()

    def slow_down(self, pause: float) -> None:
        now = time.monotonic()
        # Calls that were in flight together report the same overload.
        if now >= self._paused_until:
            self._allowed = max(1, self._allowed / 2)
        self._paused_until = max(self._paused_until, now + pause)

    def recover(self) -> None:
        self._allowed = min(self._most, self._allowed + 1 / self._allowed)
