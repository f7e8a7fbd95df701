"""`openai:NAME`: the chat completions API, at OpenAI or on any compatible server."""

import re

from poncif.backends.bodies import OPENAI_HOST, chat_body
from poncif.backends.prices import Price, price_of
from poncif.backends.protocol import CallError, Connection, Stream
from poncif.backends.web.address import Vendor
from poncif.backends.web.backend import WebBackend
from poncif.backends.web.failures import ServerError
from poncif.backends.web.reply import Json, Reply, cut_short, token_count
from poncif.records import Answer, Request, Stop

_STOPS: dict[str, tuple[Stop, str]] = {
    "length": ("cut_off", "reached max_tokens"),
    "model_length": ("cut_off", "reached the model's context limit"),
    "content_filter": ("refused", "stopped by the server's content filter"),
}
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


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
        self._price = price_of(connection.model)
        self._unsupported: set[str] = set()
        """Parameters that this server turned down, and that a call can do without."""

    async def complete(self, request: Request, stream: Stream) -> Answer:
        client = await self._connect()
        at_openai = client.address.is_vendor
        while True:
            body = self._body(request, at_openai)
            stream.begin()
            try:
                return await client.call(
                    body, _Completion(self._price if at_openai else None), stream
                )
            except ServerError as error:
                if error.filtered:
                    return Answer("", "refused", error.said)
                if not (parameter := _dispensable_parameter(error, body)):
                    raise
                self._unsupported.add(parameter)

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
    def __init__(self, price: Price | None) -> None:
        super().__init__()
        self._price = price
        self._model = ""
        self._usage: Json = {}
        self._finish = ""
        self._has_choice = False
        self._refused = False

    def read_event(self, event: Json) -> None:
        self._model = event.get("model") or self._model
        self._usage = event.get("usage") or self._usage
        if choices := event.get("choices"):
            choice = choices[0]
            self._has_choice = True
            self._finish = choice.get("finish_reason") or self._finish
            self._read_message(choice.get("delta") or choice.get("message") or {})

    def read_whole(self, body: Json) -> None:
        if not body["choices"]:
            raise ValueError("no choice")
        self.read_event(body)
        self.closed = True

    def _read_message(self, message: Json) -> None:
        content = message.get("content")
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        if content:
            self.add(content)
        if refusal := message.get("refusal"):
            self._refused = True
            self.add(refusal)

    def answer(self) -> Answer:
        # Compatible servers leave out either `finish_reason` or `[DONE]`, but not both.
        if not (self._finish or (self.closed and self._has_choice)):
            raise cut_short()
        if self._finish in _BROKEN_OFF:
            raise CallError("transient", f"The server broke off its answer ({self._finish}).")
        stop, detail = _STOPS.get(self._finish, ("end", ""))
        if self._refused:
            stop, detail = "refused", "the model declined"
        tokens_in = token_count(self._usage, "prompt_tokens")
        tokens_out = token_count(self._usage, "completion_tokens")
        cost = self._cost(tokens_in, tokens_out)
        return Answer(self.text, stop, detail, 0.0, tokens_in, tokens_out, cost, str(self._model))

    def _cost(self, tokens_in: int | None, tokens_out: int | None) -> float | None:
        if self._price is None or tokens_in is None or tokens_out is None:
            return None
        details = self._usage.get("prompt_tokens_details") or {}
        return self._price.cost(
            tokens_in,
            tokens_out,
            cache_read=token_count(details, "cached_tokens") or 0,
            cache_written=token_count(details, "cache_write_tokens") or 0,
        )
