"""`openai:NAME`: the chat completions API, at OpenAI or on any compatible server."""

import re
from typing import TYPE_CHECKING

from poncif.backends.blocks import Json, arguments_text
from poncif.backends.bodies import OPENAI_HOST, chat_body
from poncif.backends.prices import Tokens
from poncif.backends.protocol import CallError, Connection, Stream
from poncif.backends.web.address import Vendor
from poncif.backends.web.backend import WebBackend
from poncif.backends.web.failures import ServerError
from poncif.backends.web.reply import Reply, cut_short, token_count
from poncif.records import Answer, Request

if TYPE_CHECKING:
    from poncif.backends.web.client import Client

_BROKEN_OFF = ("error", "abort", "insufficient_system_resource", "network_error")


class OpenAIBackend(WebBackend):
    vendor = Vendor(
        name="OpenAI",
        host=OPENAI_HOST,
        route="/chat/completions",
        key_variable="OPENAI_API_KEY",
        key_header="Authorization",
        key_prefix="Bearer ",
        base_holds_version=True,
    )

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._unsupported: set[str] = set()
        """Parameters that this server turned down, and that a call can do without."""

    async def _ask(
        self, client: "Client", request: Request, stream: Stream
    ) -> tuple[Answer, Reply]:
        body, reply = self._body(request, client.address.is_vendor), _Completion()
        try:
            return await client.call(body, reply, stream), reply
        except ServerError as error:
            if parameter := _dispensable_parameter(error, body):
                self._unsupported.add(parameter)
                raise CallError("transient", f"The server does not take {parameter}.") from None
            raise

    def _body(self, request: Request, at_openai: bool) -> Json:
        renamed = at_openai or "max_tokens" in self._unsupported
        body = chat_body(self._model, request, renamed_limit=renamed)
        streaming: Json = {}
        if "stream" not in self._unsupported:
            streaming["stream"] = True
            if "stream_options" not in self._unsupported:
                streaming["stream_options"] = {"include_usage": True}
        return {"model": body.pop("model"), "messages": body.pop("messages")} | streaming | body


def _dispensable_parameter(error: ServerError, body: Json) -> str | None:
    if error.status not in (400, 422):
        return None
    said = error.said.lower()
    if "stream_options" in body and ("stream_options" in said or "include_usage" in said):
        return "stream_options"
    if "max_tokens" in body and "max_completion_tokens" in said and "support" in said:
        return "max_tokens"
    if "stream" in body and re.search(r"\bstream(ing)?\b", said):
        return "stream"
    return None


class _Completion(Reply):
    def __init__(self) -> None:
        super().__init__()
        self._finish = ""
        self._has_choice = False
        self._refused = False
        self._call_ids: dict[object, object] = {}
        """The id of the call that each index stands for."""

    def read_event(self, event: Json) -> None:
        self.model = str(event.get("model") or self.model)
        self.usage = event.get("usage") or self.usage
        if event.get("system_fingerprint") == "fp_ollama":
            self.program = "ollama"
        elif "timings" in event:
            self.program = "llama.cpp"
        if choices := event.get("choices"):
            choice = choices[0]
            self._has_choice = True
            self._finish = choice.get("finish_reason") or self._finish
            message = choice.get("delta") or choice.get("message") or {}
            # Nearly every event is one word and nothing else.
            if len(message) == 1 and type(word := message.get("content")) is str:
                self._add(self._pieces, word)
            else:
                self._read_message(message)

    def read_whole(self, body: Json) -> None:
        if not body["choices"]:
            raise ValueError("no choice")
        self.read_event(body)
        self.closed = True

    def _read_message(self, message: Json) -> None:
        self._add_thought(message.get("reasoning_content") or message.get("reasoning") or "")
        content = message.get("content") or ""
        if isinstance(content, list):  # Mistral
            for part in content:
                self._add_text(part.get("text") or "")
                self._add_thought("".join(p.get("text", "") for p in part.get("thinking") or ()))
        else:
            self._add_text(content)
        if refusal := message.get("refusal"):
            self._refused = True
            self._add_text(refusal)
        for call in message.get("tool_calls") or ():
            self._read_call(call)

    def _read_call(self, call: Json) -> None:
        """Pieces of a call share an index. Gemini gives all calls the same one, or none."""
        index, function = call.get("index"), call.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        if name and (call.get("id") or index is None):
            self._call_ids[index] = call.get("id") or len(self._calls)
        key = (index, self._call_ids.get(index))
        self._add_to_call(key, name, arguments and arguments_text(arguments))

    def _stop_reason(self) -> str:
        # Compatible servers leave out either `finish_reason` or `[DONE]`, but not both.
        if not (self._finish or (self.closed and self._has_choice)):
            raise cut_short()
        if self._finish in _BROKEN_OFF:
            message = f"The server broke off its answer ({self._finish})."
            raise CallError("transient", message, billed=True)
        return "refusal" if self._refused else self._finish

    def tokens(self) -> Tokens | None:
        sent = token_count(self.usage, "prompt_tokens")
        answered = token_count(self.usage, "completion_tokens")
        if sent is None or answered is None:
            return None
        details = self.usage.get("prompt_tokens_details") or {}
        read = token_count(details, "cached_tokens") or 0
        written = token_count(details, "cache_write_tokens") or 0
        if read + written > sent:  # a gateway that counts the cache apart, as Anthropic does
            return Tokens(sent + read + written, answered, read, written)
        # Gemini and xAI count thinking, which they bill, only in the total.
        total = token_count(self.usage, "total_tokens") or 0
        return Tokens(sent, max(answered, total - sent), read, written)
