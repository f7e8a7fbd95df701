"""What a run tells its listener. Streaming text is read from each row's `preview`."""

from collections.abc import Callable
from dataclasses import dataclass

from poncif.engine.rows import Row


@dataclass(frozen=True, slots=True)
class Preparing:
    """The backend is getting ready: a download, a conversion, a batch that is waited for."""

    message: str
    fraction: float | None = None


@dataclass(frozen=True, slots=True)
class Ready:
    """The backend is ready, and calls start."""

    model: str = ""
    payer: str = ""
    """Who pays for the model's calls, where its name leaves that open."""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something passing that is worth a status line, such as a retry."""

    message: str


@dataclass(frozen=True, slots=True)
class Answered:
    """The row's answer, or the judge's score for it, is stored."""

    row: Row


Event = Preparing | Ready | Notice | Answered
Listener = Callable[[Event], None]


def ignore(event: object) -> None:
    """The listener of a run or a loop that nobody watches."""
