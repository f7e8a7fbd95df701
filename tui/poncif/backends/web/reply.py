"""One model call's response, as it is read."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from poncif.backends.protocol import CallError
from poncif.backends.web.address import Address
from poncif.limits import ANSWER_CHARACTERS
from poncif.records import Answer

Json = dict[str, Any]


class Reply(ABC):
    """Each API says how to read its events; the text is gathered and bounded here."""

    def __init__(self) -> None:
        self.closed = False
        """The stream's last event has come."""
        self._pieces: list[str] = []
        self._previewed = 0
        self._length = 0

    @abstractmethod
    def read_event(self, event: Json) -> None: ...

    @abstractmethod
    def read_whole(self, body: Json) -> None:
        """Read a response that is not a stream."""

    @abstractmethod
    def answer(self) -> Answer:
        """Raise `CallError` if the response stopped before its end."""

    @property
    def overflowed(self) -> bool:
        return self._length > ANSWER_CHARACTERS

    @property
    def text(self) -> str:
        return "".join(self._pieces)[:ANSWER_CHARACTERS]

    def add(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)

    def take_preview(self) -> str:
        """The text that came since the last time."""
        fresh = "".join(self._pieces[self._previewed :])
        self._previewed = len(self._pieces)
        return fresh


@contextlib.contextmanager
def expecting(address: Address) -> Iterator[None]:
    """Reading a document of the wrong shape inside fails the call, not the program."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        api = f"{address.vendor.name}'s API"
        message = f"{address.shown} sent something that is not an answer of {api}."
        raise CallError("transient", message) from None


def cut_short() -> CallError:
    return CallError("transient", "The connection closed before the answer was complete.")


def token_count(usage: Json, name: str) -> int | None:
    count = usage.get(name)
    return count if isinstance(count, int) and 0 <= count < 2**40 else None
