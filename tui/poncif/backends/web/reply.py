"""One model call's response, as it is read."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

from poncif.backends.blocks import Json, arguments_text
from poncif.backends.prices import Tokens
from poncif.backends.protocol import CallError, Stream
from poncif.backends.stops import read_stop
from poncif.backends.web.address import Address
from poncif.limits import ANSWER_CHARACTERS
from poncif.records import Answer, Stop, ToolCall

_TOO_LONG: tuple[Stop, str] = ("cut_off", f"over {ANSWER_CHARACTERS:,} characters")


@dataclass(slots=True)
class _Call:
    name: str
    pieces: list[str] = field(default_factory=list)


class Reply(ABC):
    """Each API says how to read its events; what the model writes is gathered and bounded here."""

    def __init__(self) -> None:
        self.closed = False
        """The stream's last event has come."""
        self.model = ""
        self.usage: Json = {}
        self.program = ""
        """`ollama` or `llama.cpp`, when the reply shows that one of them made it."""
        self._pieces: list[str] = []
        self._thoughts: list[str] = []
        self._calls: dict[object, _Call] = {}
        self._previewed = 0
        self._length = 0
        self._worked = False

    @abstractmethod
    def read_event(self, event: Json) -> None: ...

    @abstractmethod
    def read_whole(self, body: Json) -> None:
        """Read a response that is not a stream."""

    @abstractmethod
    def _stop_reason(self) -> str:
        """Raise `CallError` if the response stopped before its end."""

    @abstractmethod
    def tokens(self) -> Tokens | None: ...

    def answer(self) -> Answer:
        """With the cost that the server itself states, if any. Raises `CallError` if cut short."""
        text = "".join(self._pieces)[:ANSWER_CHARACTERS]
        reasoning = "".join(self._thoughts)[:ANSWER_CHARACTERS]
        calls = tuple(
            ToolCall(call.name, arguments_text("".join(call.pieces)))
            for call in self._calls.values()
        )
        tokens = self.tokens()
        if self.overflowed:
            stop, detail = _TOO_LONG
        else:
            thought = bool(reasoning or (tokens and tokens.answered))
            stop, detail = read_stop(
                self._stop_reason(), only_thought=thought and not (text or calls)
            )
        return Answer(
            text,
            stop,
            detail,
            tokens_in=tokens.sent if tokens else None,
            tokens_out=tokens.answered if tokens else None,
            cost=self._stated_cost(),
            model=self.model,
            reasoning=reasoning,
            tool_calls=calls,
        )

    @property
    def overflowed(self) -> bool:
        return self._length > ANSWER_CHARACTERS

    def tell(self, stream: Stream) -> None:
        """Pass on what came since the last time."""
        if fresh := "".join(self._pieces[self._previewed :]):
            stream.text(fresh)
        elif self._worked:
            stream.working()
        self._previewed, self._worked = len(self._pieces), False

    def _add_text(self, piece: str) -> None:
        self._add(self._pieces, piece)

    def _add_thought(self, piece: str) -> None:
        self._add(self._thoughts, piece)

    def _add_to_call(self, key: object, name: str, arguments: str) -> None:
        call = self._calls.setdefault(key, _Call(""))
        call.name = call.name or name
        self._length += len(name)
        self._worked |= bool(name)
        self._add(call.pieces, arguments)

    def _add(self, pieces: list[str], piece: str) -> None:
        if piece:
            pieces.append(piece)
            self._length += len(piece)
            self._worked = True

    def _stated_cost(self) -> float | None:
        """As OpenRouter and LiteLLM give it. With the user's own key, the provider bills apart."""
        if (cost := _dollars(self.usage.get("cost"))) is not None and self.usage.get("is_byok"):
            details = self.usage.get("cost_details") or {}
            cost += _dollars(details.get("upstream_inference_cost")) or 0
        return cost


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
    message = "The connection closed before the answer was complete."
    return CallError("transient", message, billed=True)


def token_count(usage: Json, name: str) -> int | None:
    count = usage.get(name)
    return count if isinstance(count, int) and 0 <= count < 2**40 else None


def _dollars(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and 0 <= value < 2**40 else None
