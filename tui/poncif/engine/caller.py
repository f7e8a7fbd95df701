"""Makes calls to one backend: concurrently, with timeouts, retries and a budget."""

import asyncio
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from poncif.backends.catalog import is_free
from poncif.backends.protocol import Backend, CallError, Connection
from poncif.engine.meter import Meter
from poncif.engine.throttle import Throttle
from poncif.records import Answer, Request
from poncif.store.database import storable

ATTEMPTS = 8
ATTEMPTS_AFTER_TIMEOUTS = 4
FIRST_BACKOFF = 0.25
BUSY_PAUSE = 0.25  # when the server names none
_MOST_DOUBLINGS = {"transient": 3, "busy": 5}
_LONGEST_PAUSE = 300.0
_LONGEST_PREVIEW = 20_000
_LONGEST_QUEUE = 600.0  # how long a backend may keep a call waiting before it begins
# Cases that failed one after another: first stop retrying, then stop the run.
_FAILURES_TO_STOP_RETRYING = 8
_FAILURES_TO_GIVE_UP = 50


class Halt(Exception):
    """No more calls may start."""

    def __init__(self, reason: Literal["budget", "fatal"], message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(slots=True)
class Call:
    request: Request
    deliver: Callable[[Answer], None]
    """Gets the answer, or an `error` one when every attempt failed."""
    preview: Callable[[str | None], None] = lambda text: None
    """Gets all the text so far, then None when the call is no longer in flight."""


@dataclass(slots=True)
class _Stream:
    call: Call
    deadline: asyncio.Timeout
    timeout: float
    notice: Callable[[str], None]
    started: float | None = None
    so_far: str = ""

    def begin(self) -> None:
        self.so_far = ""
        self.call.preview("")
        # Only the first start moves the deadline, or a backend's own retries would never end.
        if self.started is None and not self.deadline.expired():
            self.started = time.monotonic()
            self.deadline.reschedule(asyncio.get_running_loop().time() + self.timeout)

    def text(self, piece: str) -> None:
        if len(self.so_far) < _LONGEST_PREVIEW:
            self.so_far += piece
            self.call.preview(self.so_far)


class Caller:
    def __init__(
        self,
        backend: Backend,
        connection: Connection,
        timeout: float,
        meter: Meter,
        notice: Callable[[str], None],
    ) -> None:
        self._backend = backend
        self._concurrency = connection.concurrency
        self._free = is_free(connection)
        self._timeout = timeout
        self._meter = meter
        self._notice = notice
        self._dearest: float | None = None
        # A budget in calls is counted as each starts; one in dollars only as each ends.
        ceiling = self._affordable if meter.counts_dollars else lambda: connection.concurrency
        self._throttle = Throttle(connection.concurrency, ceiling)
        self._failures_in_a_row = 0
        self._halt: Halt | None = None

    async def call_all(self, calls: Iterable[Call]) -> None:
        """Deliver an answer to each call in turn, or raise `Halt`."""
        queue = iter(calls)
        workers = [asyncio.create_task(self._work(queue)) for _ in range(self._concurrency)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        if self._halt:
            raise self._halt

    async def _work(self, queue: Iterable[Call]) -> None:
        for call in queue:
            try:
                call.deliver(await self._answer(call))
            except Halt as halt:
                if halt.reason == "fatal":
                    raise
                # Calls in flight are paid for already, so they may finish.
                self._halt = halt
                return
            finally:
                call.preview(None)

    async def _answer(self, call: Call) -> Answer:
        attempts = timeouts = 0
        while True:
            attempts += 1
            try:
                return await self._attempt(call)
            except TimeoutError:
                timeouts += 1
                error = CallError("transient", f"no answer within {self._timeout:g} s")
            except CallError as raised:
                error = raised
            if error.kind == "fatal":
                raise Halt("fatal", str(error))
            if (
                error.kind == "rejected"
                or attempts >= ATTEMPTS
                or timeouts >= ATTEMPTS_AFTER_TIMEOUTS
                or self._failures_in_a_row >= _FAILURES_TO_STOP_RETRYING
            ):
                return self._give_up(error)
            await wait_to_retry(error, attempts, self._notice)

    def _affordable(self) -> int:
        return self._meter.affords(self._dearest)

    async def _attempt(self, call: Call) -> Answer:
        async with self._throttle:
            if not self._affordable():
                raise Halt("budget", self._meter.explanation)
            self._meter.calls += 1
            call.preview("")
            asked = time.monotonic()
            try:
                async with asyncio.timeout(self._timeout + _LONGEST_QUEUE) as deadline:
                    stream = _Stream(call, deadline, self._timeout, self._notice)
                    answer = await self._backend.complete(call.request, stream)
            except CallError as error:
                if error.kind == "busy":
                    self._pause(error)
                raise
            self._throttle.recover()
        self._failures_in_a_row = 0
        self._meter.cost += answer.cost or 0
        self._dearest = max(self._dearest or 0, answer.cost or 0)
        self._meter.unpriced |= answer.cost is None and not self._free
        duration = time.monotonic() - (stream.started or asked)
        return storable_answer(replace(answer, duration=duration))

    def _pause(self, error: CallError) -> None:
        pause = BUSY_PAUSE if error.retry_after is None else error.retry_after
        if pause > _LONGEST_PAUSE:
            wait = f"The server asks for a pause of {pause / 60:.0f} minutes; run again then."
            raise Halt("fatal", f"{error} {wait}")
        self._throttle.slow_down(pause)

    def _give_up(self, error: CallError) -> Answer:
        self._failures_in_a_row += 1
        if self._failures_in_a_row > _FAILURES_TO_GIVE_UP:
            raise Halt("fatal", f"{_FAILURES_TO_GIVE_UP} calls in a row failed, the last: {error}")
        return Answer("", "error", storable(str(error)))


async def wait_to_retry(error: CallError, attempts: int, notice: Callable[[str], None]) -> None:
    backoff = FIRST_BACKOFF * 2 ** min(attempts - 1, _MOST_DOUBLINGS[error.kind])
    wait = max(backoff * random.uniform(0.5, 1), min(error.retry_after or 0, _LONGEST_PAUSE))
    notice(f"Retrying in {wait:.1f} s: {error}")
    await asyncio.sleep(wait)


def storable_answer(answer: Answer) -> Answer:
    """The answer as the store will give it back."""
    if answer.text.isascii() and answer.detail.isascii():
        return answer
    return replace(answer, text=storable(answer.text), detail=storable(answer.detail))
