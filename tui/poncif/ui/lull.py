"""Lets background work wait for a pause in the user's keys, since threads share one processor."""

import asyncio
import time

_QUIET_SECONDS = 0.5
_LONGEST_WAIT = 5.0


class Lull:
    def __init__(self) -> None:
        self._last_input = -_QUIET_SECONDS

    def interrupt(self) -> None:
        self._last_input = time.monotonic()

    async def wait(self) -> None:
        deadline = time.monotonic() + _LONGEST_WAIT
        while (left := min(deadline, self._last_input + _QUIET_SECONDS) - time.monotonic()) > 0:
            await asyncio.sleep(left)
