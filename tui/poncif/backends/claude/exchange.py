"""Reads the lines that the CLI prints for one case, and decides what they amount to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from poncif.backends.blocks import arguments_text
from poncif.backends.claude import failures
from poncif.backends.protocol import CallError, Stream
from poncif.backends.stops import read_stop
from poncif.records import Answer, ToolCall

Line = dict[str, Any]

_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Exchange:
    """The answer is the model's first reply, whatever the CLI goes on to ask of it."""

    def __init__(
        self, stream: Stream, on_reply: Callable[[], None], on_limits: Callable[[Line], str]
    ) -> None:
        """`on_limits` hears of the subscription's limits, and returns what to warn of."""
        self.lets_cli_retry = False
        self._stream = stream
        self._on_reply = on_reply
        self._on_limits = on_limits
        self._previewed = False
        self._reply_id: str | None = None
        self._reply = Answer("")
        self._stop: str | None = None
        self._error_code = self._error_words = ""
        self._quota_spent = False
        self._failure: CallError | None = None
        self._asked_again = False

    @property
    def settled(self) -> bool:
        """Whether the CLI should be interrupted, since all that it does next is waste."""
        return self._asked_again or self._failure is not None

    def read(self, line: Line) -> None:
        match line:
            case {"type": "rate_limit_event", "rate_limit_info": dict(limits)}:
                paying = limits.get("isUsingOverage")
                self._quota_spent = limits.get("status") == "rejected" and not paying
                if warning := self._on_limits(limits):
                    self._stream.warn(warning)
            case _ if self.settled:
                pass
            case {"type": "stream_event", "event": dict(event)}:
                self._read_event(event)
            case {"type": "assistant", "error": str(code)}:
                blocks = (line.get("message") or {}).get("content") or ()
                self._error_code = code
                self._error_words = " ".join(block.get("text", "") for block in blocks)
            case {"type": "assistant", "message": dict(message)}:
                self._read_reply(message)
            case {"type": "user"} if self._reply_id is not None:
                # It turns each tool call down as it comes, and `--max-turns` ends the case there.
                self._asked_again = not _is_tool_result(line)
            case {"type": "system", "subtype": "api_retry"}:
                self._read_retry(line)

    def _read_event(self, event: Line) -> None:
        match event:
            case {"delta": {"type": "text_delta", "text": str(piece)}}:
                self._previewed = True
                self._stream.text(piece)
            case {"type": "content_block_delta" | "content_block_start"}:
                self._stream.working()
            case {"type": "message_start", "message": dict(message)}:
                self._read_reply(message)
            case {"type": "message_delta", "delta": {"stop_reason": str(stop)}}:
                self._stop = stop

    def _read_reply(self, message: Line) -> None:
        """A reply comes as its start, then one message a content block; a retry has a new id."""
        if self._error_code == "invalid_request":
            self._failure = failures.dropped_part(self._error_words)
            return
        if message.get("id", "") != self._reply_id:
            if self._stop:  # the first one had ended
                self._asked_again = True
                return
            self._reply_id, self._reply, self._stop = message.get("id", ""), Answer(""), None
            self._on_reply()
            if self._previewed:
                self._previewed = False
                self._stream.begin()
        self._stop = message.get("stop_reason") or self._stop
        self._reply = replace(self._reply, model=message.get("model") or self._reply.model)
        for block in message.get("content") or ():
            self._reply = _with_block(self._reply, block)

    def _read_retry(self, line: Line) -> None:
        """The engine retries instead: it counts each attempt, and can slow the whole pool."""
        status, delay = line.get("error_status"), (line.get("retry_delay_ms") or 0) / 1000
        # Only the CLI can refresh its login.
        if status in failures.LOGIN_STATUSES or (
            self.lets_cli_retry and status == 429 and delay < 1
        ):
            self._stream.notice(f"The Claude CLI retries in {delay:.1f} s after HTTP {status}.")
        elif status in failures.BUSY_STATUSES:
            self._failure = failures.busy(status, delay)
        else:
            cause = f"HTTP {status}" if status else "a lost connection"
            message = f"The Claude CLI's call failed with {cause}."
            self._failure = CallError("transient", message, billed=not status)

    def answer(self, result: Line, cost: float | None, scrub: Callable[[str], str]) -> Answer:
        """The outcome, given the CLI's `result` line; or raise `CallError`."""
        if self._failure:
            raise self._failure
        usage = result.get("usage") or {}
        answer = replace(
            self._reply,
            tokens_in=sum(usage.get(name) or 0 for name in _INPUT_TOKENS) if usage else None,
            tokens_out=usage.get("output_tokens"),
            cost=cost,
        )
        reason = self._stop if self._asked_again else self._stop or result.get("stop_reason")
        stop, detail = read_stop(reason or "")
        if reason == "max_tokens":
            detail = "reached the model's output limit"  # which the CLI sets
        if stop != "end":
            return replace(answer, stop=stop, detail=detail)
        if answer.tool_calls and result.get("subtype") == "error_max_turns":
            return answer
        if self._asked_again and reason == "end_turn" and not answer.text.strip():
            return answer
        if result.get("is_error") and not self._asked_again:
            said = scrub(result.get("result") or " ".join(result.get("errors") or ()))
            status = result.get("api_error_status")
            raise failures.api_failure(said, status, self._error_code, self._quota_spent)
        if self._asked_again or result.get("num_turns") != 1:
            raise CallError("transient", "The reply broke off, and the Claude CLI asked again.")
        # `result` holds only the last text block of a reply that has several.
        return replace(answer, text=answer.text or result.get("result") or "")


def _with_block(reply: Answer, block: Line) -> Answer:
    match block:
        case {"type": "text", "text": str(text)}:
            return replace(reply, text=reply.text + text)
        case {"type": "thinking", "thinking": str(thought)}:
            return replace(reply, reasoning=reply.reasoning + thought)
        case {"type": "tool_use", "name": str(name)}:
            call = ToolCall(name, arguments_text(block.get("input")))
            return replace(reply, tool_calls=(*reply.tool_calls, call))
    return reply


def _is_tool_result(line: Line) -> bool:
    match line:
        case {"message": {"content": [{"type": "tool_result"}, *_]}}:
            return True
    return False
