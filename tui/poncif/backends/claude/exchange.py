"""Reads the lines that the CLI prints for one case, and decides what they amount to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from poncif.backends.claude import failures
from poncif.backends.protocol import CallError, Stream
from poncif.records import Answer

Line = dict[str, Any]

_CUT_OFF = ("max_tokens", "model_context_window_exceeded")
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Exchange:
    """The answer is the model's first reply, whatever the CLI goes on to ask of it."""

    def __init__(self, stream: Stream, on_reply: Callable[[], None]) -> None:
        self._stream = stream
        self._on_reply = on_reply
        self._previewed = False
        self._reply_id: str | None = None
        self._text = ""
        self._stop: str | None = None
        self._model = ""
        self._error_code = ""
        self._quota_spent = False
        self._busy: CallError | None = None
        self._asked_again = False

    @property
    def settled(self) -> bool:
        """Whether the CLI should be interrupted, since all that it does next is waste."""
        return self._asked_again or self._busy is not None

    def read(self, line: Line) -> None:
        if self.settled:
            return
        match line:
            case {"type": "stream_event", "event": dict(event)}:
                self._read_event(event)
            case {"type": "assistant", "error": str(code)}:
                self._error_code = code
            case {"type": "assistant", "message": dict(message)}:
                self._read_reply(message)
            case {"type": "user"} if self._reply_id is not None:
                self._asked_again = True
            case {"type": "system", "subtype": "api_retry"}:
                self._read_retry(line)
            case {"type": "rate_limit_event", "rate_limit_info": {"status": status}}:
                self._quota_spent = status == "rejected"

    def _read_event(self, event: Line) -> None:
        match event:
            case {"delta": {"type": "text_delta", "text": str(piece)}}:
                self._previewed = True
                self._stream.text(piece)
            case {"type": "message_start", "message": dict(message)}:
                self._read_reply(message)
            case {"type": "message_delta", "delta": {"stop_reason": str(stop)}}:
                self._stop = stop

    def _read_reply(self, message: Line) -> None:
        """A reply comes as its start, then one message a content block; a retry has a new id."""
        if message.get("id", "") != self._reply_id:
            self._reply_id, self._text, self._stop = message.get("id", ""), "", None
            self._on_reply()
            if self._previewed:
                self._previewed = False
                self._stream.begin()
        self._model = message.get("model") or self._model
        self._stop = message.get("stop_reason") or self._stop
        for block in message.get("content") or ():
            if block.get("type") == "text":
                self._text += block["text"]

    def _read_retry(self, line: Line) -> None:
        status, delay = line.get("error_status"), (line.get("retry_delay_ms") or 0) / 1000
        if status in failures.BUSY_STATUSES:
            # The engine must hear of it, to slow the whole pool and not this process alone.
            self._busy = failures.busy(status, delay)
        else:
            cause = f"HTTP {status}" if status else "a lost connection"
            self._stream.notice(f"The Claude CLI retries in {delay:.1f} s after {cause}.")

    def answer(self, result: Line, cost: float | None, scrub: Callable[[str], str]) -> Answer:
        """The outcome, given the CLI's `result` line; or raise `CallError`."""
        usage = result.get("usage") or {}
        answer = Answer(
            self._text,
            tokens_in=sum(usage.get(name) or 0 for name in _INPUT_TOKENS) if usage else None,
            tokens_out=usage.get("output_tokens"),
            cost=cost,
            model=self._model,
        )
        stop = self._stop if self._asked_again else self._stop or result.get("stop_reason")
        if stop == "refusal":
            return replace(answer, stop="refused", detail="stopped by the model's safeguards")
        if stop in _CUT_OFF:
            return replace(answer, stop="cut_off", detail="reached the model's output limit")
        if self._busy and result.get("is_error"):
            raise self._busy
        if self._asked_again and stop == "end_turn" and not self._text.strip():
            return answer
        if result.get("is_error") and not self._asked_again:
            said = scrub(result.get("result") or " ".join(result.get("errors") or ()))
            status = result.get("api_error_status")
            raise failures.api_failure(said, status, self._error_code, self._quota_spent)
        if result.get("num_turns") == 0:
            raise CallError("rejected", "The Claude CLI took the case for one of its commands.")
        if self._asked_again or result.get("num_turns") != 1:
            raise CallError("transient", "The reply broke off, and the Claude CLI asked again.")
        # `result` holds only the last text block of a reply that has several.
        return replace(answer, text=(not self._busy and self._text) or result.get("result") or "")
