"""Replies of Anthropic's Messages API."""

import time
from dataclasses import replace

from poncif.backends.blocks import Json, arguments_text
from poncif.backends.prices import Tokens
from poncif.backends.web.reply import Reply, cut_short, token_count
from poncif.records import Answer

_LONGEST_HIDDEN_THOUGHT = 1800.0  # seconds


class MessageReply(Reply):
    def __init__(self) -> None:
        super().__init__()
        self._reason = ""
        self._explanation = ""
        self._started = False
        self._thinking_until = 0.0

    def read_event(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                self._read_delta(event.get("index"), event["delta"])
            case "content_block_start":
                self._read_block(event.get("index"), event["content_block"])
            case "content_block_stop":
                self._thinking_until = 0.0
            case "ping":
                # Pings are all that comes while a model thinks without showing it.
                self._worked |= time.monotonic() < self._thinking_until
            case "message_start":
                self._read_head(event["message"])
            case "message_delta":
                self._read_stop(event["delta"])
                # These counts are cumulative, and null where they have not changed.
                usage = event.get("usage") or {}
                self.usage |= {name: count for name, count in usage.items() if count}
            case "message_stop":
                self.closed = True

    def read_whole(self, body: Json) -> None:
        self._read_head(body)
        for index, block in enumerate(body["content"]):
            self._read_block(index, block)
        self._read_stop(body)
        self.closed = True

    def _read_head(self, message: Json) -> None:
        self._started = True
        self.model = str(message.get("model") or "")
        self.usage = dict(message.get("usage") or {})

    def _read_block(self, index: object, block: Json) -> None:
        match block.get("type"):
            case "text":
                self._add_text(block.get("text") or "")
            case "thinking" | "redacted_thinking":
                self._add_thought(block.get("thinking") or "")
                self._thinking_until = time.monotonic() + _LONGEST_HIDDEN_THOUGHT
            case "tool_use":
                whole = block.get("input")  # empty at the start of a stream
                self._add_to_call(index, block["name"], arguments_text(whole) if whole else "")

    def _read_delta(self, index: object, delta: Json) -> None:
        match delta.get("type"):
            case "text_delta":
                self._add_text(delta["text"])
            case "thinking_delta":
                self._add_thought(delta["thinking"])
            case "input_json_delta" if index in self._calls:
                self._add_to_call(index, "", delta["partial_json"])
            case "input_json_delta":  # of a tool that the server runs itself
                self._worked = True

    def _read_stop(self, message: Json) -> None:
        self._reason = message.get("stop_reason") or self._reason
        self._explanation = str((message.get("stop_details") or {}).get("explanation") or "")

    def _stop_reason(self) -> str:
        if not (self._started and self.closed):
            raise cut_short()
        return self._reason

    def tokens(self) -> Tokens | None:
        uncached = token_count(self.usage, "input_tokens")
        answered = token_count(self.usage, "output_tokens")
        if uncached is None or answered is None:
            return None
        read = token_count(self.usage, "cache_read_input_tokens") or 0
        written = token_count(self.usage, "cache_creation_input_tokens") or 0
        return Tokens(uncached + read + written, answered, read, written)

    def answer(self) -> Answer:
        answer = super().answer()
        return replace(answer, detail=self._explanation or answer.detail)
