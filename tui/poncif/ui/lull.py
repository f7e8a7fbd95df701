"""Lets background work wait for a pause in the user's keys, since threads share one processor."""

import asyncio
import time

_QUIET_SECONDS = 0.5


class Lull:
    def __init__(self) -> None:
        self._last_input = -_QUIET_SECONDS

    def interrupt(self) -> None:
        self._last_input = time.monotonic()

    async def wait(self) -> None:
        while (left := self._last_input + _QUIET_SECONDS - time.monotonic()) > 0:
            await asyncio.sleep(left)

    async def comes_within(self, seconds: float) -> bool:
        try:
            await asyncio.wait_for(self.wait(), seconds)
        except TimeoutError:
            return False
        return True
