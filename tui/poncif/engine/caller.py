"""Makes calls to one backend: concurrently, with timeouts, retries and a budget."""

import asyncio
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from poncif.backends.prices import CHARACTERS_A_TOKEN, PriceList, Tokens, rough_tokens
from poncif.backends.protocol import Backend, CallError, Connection
from poncif.backends.silence import Queue, Watch
from poncif.engine.backend_pool import Traffic
from poncif.engine.meter import Meter
from poncif.records import Answer, Request, ToolCall
from poncif.text import encodable

ATTEMPTS = 8
ATTEMPTS_AFTER_TIMEOUTS = 4
FIRST_BACKOFF = 0.25
BUSY_PAUSE = 0.25  # when the server names none
_MOST_DOUBLINGS = {"transient": 3, "busy": 5}
_LONGEST_PAUSE = 300.0
_LONGEST_PREVIEW = 20_000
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
    line: Queue
    watch: Watch
    count_call: Callable[[], None]
    notice: Callable[[str], None]
    warn: Callable[[str], None]
    so_far: str = ""
    characters: int = 0
    previewing: bool = True

    def begin(self, prefill: str = "") -> None:
        self.so_far = prefill
        self.call.preview(prefill)
        self.watch.begin()

    def text(self, piece: str) -> None:
        self.watch.hear()
        self.characters += len(piece)
        if self.previewing and len(self.so_far) < _LONGEST_PREVIEW:
            self.so_far += piece
            self.call.preview(self.so_far)

    def working(self) -> None:
        self.watch.hear()

    def queued(self) -> None:
        self.line.takes_turns = True

    def follow_up(self) -> None:
        self.previewing = False
        self.watch.follow_up()


class Caller:
    def __init__(
        self,
        backend: Backend,
        connection: Connection,
        timeout: float,
        meter: Meter,
        notice: Callable[[str], None],
        traffic: Traffic | None = None,
    ) -> None:
        """`traffic` is shared with the other callers of the same server, if there are any."""
        self._backend = backend
        self._concurrency = connection.concurrency
        self._prices = PriceList(connection)
        self._throttle, self._line = traffic or Traffic.of(connection.concurrency)
        self._timeout = timeout
        self._meter = meter
        self._notice = notice
        self._dearest: float | None = None
        self._unvalued = 0
        """Failed attempts that were perhaps billed, before any price was known."""
        self._answered = 0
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
        answered_before = self._answered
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
            if error.kind == "busy" and self._answered > answered_before:
                attempts = 1  # a rate limit that lets other cases through will let this one
            answered_before = self._answered
            if (
                error.kind == "rejected"
                or attempts >= ATTEMPTS
                or timeouts >= ATTEMPTS_AFTER_TIMEOUTS
                or self._failures_in_a_row >= _FAILURES_TO_STOP_RETRYING
            ):
                return self._give_up(error)
            await wait_to_retry(error, attempts, self._notice)

    def _price(self) -> float | None:
        return self._dearest

    async def _attempt(self, call: Call) -> Answer:
        async with self._meter.reserving(self._price), self._throttle:
            self._count_call()
            call.preview("")
            watch = Watch(self._line, self._timeout)
            stream = _Stream(call, self._line, watch, self._count_call, self._notice, self._warn)
            try:
                async with watch.running():
                    answer = await self._backend.complete(call.request, stream)
            except TimeoutError:
                self._charge_lost(stream)
                raise
            except CallError as error:
                self._note_failure(error, stream)
                raise
            self._throttle.recover()
        self._failures_in_a_row = 0
        self._answered += 1
        if answer.cost != 0 or answer.stop != "refused":  # a blocked input tells no price
            self._charge(answer.cost)
        return storable_answer(replace(answer, duration=watch.finish()))

    def _count_call(self) -> None:
        if not self._meter.affords(self._dearest):
            raise Halt("budget", self._meter.explanation)
        self._meter.calls += 1

    def _charge(self, cost: float | None) -> None:
        if cost is None:
            self._meter.unpriced = True
        elif cost or self._dearest is None:
            self._meter.cost += cost * (1 + self._unvalued)
            self._dearest, self._unvalued = max(self._dearest or 0, cost), 0

    def _charge_lost(self, stream: _Stream) -> None:
        """A server bills what it wrote, whether or not it arrived whole."""
        tokens = Tokens(rough_tokens(stream.call.request), stream.characters // CHARACTERS_A_TOKEN)
        listed = self._prices.cost(tokens)
        if listed is None and self._dearest is None:
            self._unvalued += 1
        else:
            self._meter.cost += max(listed or 0, self._dearest or 0)

    def _note_failure(self, error: CallError, stream: _Stream) -> None:
        if error.kind == "unagreed":
            self._meter.calls -= 1
            self._meter.unagreed = True
            raise Halt("budget", str(error))
        if error.billed or stream.watch.heard:
            self._charge_lost(stream)
        if error.kind == "busy":
            self._pause(error)

    def _warn(self, message: str) -> None:
        if message != self._meter.warning:
            self._meter.warning = message
            self._notice(message)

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
        return Answer("", "error", encodable(str(error)))


async def wait_to_retry(error: CallError, attempts: int, notice: Callable[[str], None]) -> None:
    backoff = FIRST_BACKOFF * 2 ** min(attempts - 1, _MOST_DOUBLINGS[error.kind])
    wait = max(backoff * random.uniform(0.5, 1), min(error.retry_after or 0, _LONGEST_PAUSE))
    notice(f"Retrying in {wait:.1f} s: {error}")
    await asyncio.sleep(wait)


def storable_answer(answer: Answer) -> Answer:
    """The answer as the store will give it back."""
    calls = tuple(
        ToolCall(encodable(call.name), encodable(call.arguments)) for call in answer.tool_calls
    )
    return replace(
        answer,
        text=encodable(answer.text),
        detail=encodable(answer.detail),
        reasoning=encodable(answer.reasoning),
        tool_calls=calls,
    )
