"""Times the calls of one run: how long each is silent, and how long the model works on it."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from time import monotonic

_LONGEST_QUEUE = 600.0  # how long a backend may keep a call waiting before it begins


@dataclass(slots=True)
class _Ticket:
    """One request's place in the line, and when the model wrote to it."""

    place: int
    sent: float
    first_heard: float = 0.0
    last_heard: float = 0.0


class Queue:
    """The requests that were sent to one server, in order.

    A server may take fewer at a time than it is sent. A request that has had nothing yet is then
    waiting its turn, for as long as those ahead of it are being answered.
    """

    def __init__(self, concurrency: int) -> None:
        self.takes_turns = False
        """The server is of a kind that answers one request at a time, unless told otherwise."""
        self._overlapped = False
        self._concurrency = concurrency
        self._sent = 0
        self._heard: deque[_Ticket] = deque(maxlen=2 * concurrency)

    @property
    def is_serial(self) -> bool:
        return self.takes_turns and not self._overlapped

    def join(self) -> _Ticket:
        self._sent += 1
        return _Ticket(self._sent, monotonic())

    def hear(self, ticket: _Ticket) -> None:
        ticket.last_heard = monotonic()
        if not ticket.first_heard:
            ticket.first_heard = ticket.last_heard
            self._heard.append(ticket)
        elif self._heard[-1] is not ticket:
            self._overlapped = True

    def silent_since(self, ticket: _Ticket) -> float:
        if ticket.last_heard:
            return ticket.last_heard
        # Requests that are sent together reach the server in any order.
        ahead = (other for other in self._heard if other.place < ticket.place + self._concurrency)
        return max([ticket.sent, *(other.last_heard for other in ahead)])

    def served_since(self, ticket: _Ticket) -> float:
        if not self.is_serial:
            return ticket.sent
        ends = (other.last_heard for other in self._heard if other is not ticket)
        return max([ticket.sent, *(end for end in ends if end <= ticket.first_heard)])


class Watch:
    """Times one attempt."""

    def __init__(self, line: Queue, patience: float) -> None:
        self._line = line
        self._patience = patience
        self._asked = monotonic()
        self._ticket: _Ticket | None = None
        self._duration: float | None = None

    @property
    def heard(self) -> bool:
        return self._ticket is not None and self._ticket.last_heard > 0

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` after `patience` seconds of silence."""
        async with asyncio.timeout(None) as deadline:
            self._check(deadline)
            try:
                yield
            finally:
                self._timer.cancel()

    def begin(self) -> _Ticket:
        """Only the first start counts, or a backend's own retries would never end."""
        self._ticket = self._ticket or self._line.join()
        return self._ticket

    def hear(self) -> None:
        self._line.hear(self.begin())

    def finish(self) -> float:
        """The seconds that the answer took. Later calls give the same figure."""
        if self._duration is None:
            ticket = self._ticket or _Ticket(0, self._asked)
            if not ticket.first_heard:
                self._line.hear(ticket)
            self._duration = monotonic() - self._line.served_since(ticket)
        return self._duration

    def follow_up(self) -> None:
        """Another request follows the answer, from the back of the line."""
        self.finish()
        self._ticket = self._line.join()

    def _check(self, deadline: asyncio.Timeout) -> None:
        # One timer that looks back costs less than a deadline that every word moves.
        ticket = self._ticket
        since = self._line.silent_since(ticket) if ticket else self._asked + _LONGEST_QUEUE
        if (left := since + self._patience - monotonic()) > 0:
            wait = min(left, self._patience)
            self._timer = asyncio.get_running_loop().call_later(wait, self._check, deadline)
            return
        if ticket and self._line.is_serial:
            self._line.hear(ticket)  # the turn passes to those that it held up
        deadline.reschedule(0)
