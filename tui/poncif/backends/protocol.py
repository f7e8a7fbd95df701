"""What the engine asks of a backend."""

from dataclasses import dataclass
from typing import Literal, Protocol

from poncif.records import Answer, Request

Failure = Literal["busy", "transient", "rejected", "fatal", "unagreed"]


class CallError(Exception):
    """A call gave no answer. The message says what to do, and never holds a key.

    `busy` (429, 529) slows the whole pool; `transient` (500, a cut stream) is retried; `rejected`
    fails this case alone; `fatal` (a bad key, an unknown model, a spent quota) stops the run;
    `unagreed` sent nothing, since that would spend money that the user has not agreed to.
    """

    def __init__(
        self, kind: Failure, message: str, retry_after: float | None = None, *, billed: bool = False
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after
        self.billed = billed
        """The model may have been at work, so the attempt counts against a budget in dollars."""


@dataclass(frozen=True, slots=True)
class Elsewhere:
    """How to start a `cmd:` program from another copy of its files."""

    line: str
    folder: str
    variables: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Connection:
    """How to reach a model. Unlike generation settings, none of it is stored."""

    model: str
    """The whole name: `claude:sonnet`, `local`, `cmd:./app`, …"""
    base_url: str | None = None
    send_key: bool = True
    """False while the user has not allowed the prompt file's own `base_url`."""
    concurrency: int = 8
    elsewhere: Elsewhere | None = None


class Stream(Protocol):
    """Hears how one call goes. Called on the event loop's thread."""

    def begin(self, prefill: str = "") -> None:
        """The model starts, or starts over: the preview is reset. Silence is timed from here."""

    def text(self, piece: str) -> None: ...

    def working(self) -> None:
        """The model wrote something that is not previewed: thinking, or a tool call."""

    def queued(self) -> None:
        """This server takes calls in turn, so waiting for earlier ones is no part of a duration."""

    def count_call(self) -> None:
        """The backend will send one more request by itself. Raises when the budget is spent."""

    def follow_up(self) -> None:
        """The answer is in. What comes next only checks it, and is neither shown nor timed."""

    def notice(self, message: str) -> None:
        """Something passing that is worth a status line."""

    def warn(self, message: str) -> None:
        """Something about spending that the user should still read when the run is over."""


class Setup(Protocol):
    def __call__(self, message: str, fraction: float | None = None) -> None:
        """Report slow preparation, such as a download. Called on the event loop's thread."""


class Backend(Protocol):
    """Lives across runs, so that connections, processes and weights stay warm."""

    async def start(self, report: Setup) -> str:
        """Get ready, or raise `PoncifError`. Called before each run; may be cancelled.

        Returns who pays, such as "your Claude Max subscription", where the model's name leaves
        that open.
        """

    async def complete(self, request: Request, stream: Stream) -> Answer:
        """Make one attempt, or raise `CallError`. The engine retries, times out and cancels."""

    async def rest(self) -> None:
        """A run ended: start any upkeep in the background and return at once."""

    async def close(self) -> None:
        """Leave no process, thread or connection behind."""
