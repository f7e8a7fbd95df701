"""What the engine asks of a backend."""

from dataclasses import dataclass
from typing import Literal, Protocol

from poncif.records import Answer, Request

Failure = Literal["busy", "transient", "rejected", "fatal"]


class CallError(Exception):
    """A call gave no answer. The message says what to do, and never holds a key.

    `busy` (429, 529) slows the whole pool; `transient` (500, a cut stream) is retried; `rejected`
    fails this case alone; `fatal` (a bad key, an unknown model, a spent quota) stops the run.
    """

    def __init__(self, kind: Failure, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after


@dataclass(frozen=True, slots=True)
class Connection:
    """How to reach a model. Unlike generation settings, none of it is stored."""

    model: str
    """The whole name: `claude:sonnet`, `local`, `cmd:./app`, …"""
    base_url: str | None = None
    send_key: bool = True
    """False while the user has not allowed the prompt file's own `base_url`."""
    concurrency: int = 8


class Stream(Protocol):
    """Receives one call's preview. Called on the event loop's thread."""

    def begin(self) -> None:
        """The model starts, or starts over: drop any preview. The call's timeout runs from here."""

    def text(self, piece: str) -> None: ...

    def notice(self, message: str) -> None:
        """Something worth a status line, such as a retry inside the backend."""


class Setup(Protocol):
    def __call__(self, message: str, fraction: float | None = None) -> None:
        """Report slow preparation, such as a download. Called on the event loop's thread."""


class Backend(Protocol):
    """Lives across runs, so that connections, processes and weights stay warm."""

    async def start(self, report: Setup) -> None:
        """Get ready, or raise `PoncifError`. Called before each run; may be cancelled."""

    async def complete(self, request: Request, stream: Stream) -> Answer:
        """Make one attempt, or raise `CallError`. The engine retries, times out and cancels."""

    async def rest(self) -> None:
        """A run ended: start any upkeep in the background and return at once."""

    async def close(self) -> None:
        """Leave no process, thread or connection behind."""
