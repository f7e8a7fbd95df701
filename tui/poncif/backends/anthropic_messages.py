"""Requests and replies of Anthropic's Messages API."""

from poncif.backends.prices import Price
from poncif.backends.web.reply import Json, Reply, cut_short, token_count
from poncif.records import Answer, Stop

_STOPS: dict[str, tuple[Stop, str]] = {
    "max_tokens": ("cut_off", "reached max_tokens"),
    "model_context_window_exceeded": ("cut_off", "reached the model's context limit"),
    "pause_turn": ("cut_off", "the model paused its turn"),
    "refusal": ("refused", "the model declined"),
}


class Message(Reply):
    def __init__(self, price: Price | None, price_share: float = 1.0) -> None:
        super().__init__()
        self._price = price
        self._price_share = price_share
        self._model = ""
        self._usage: Json = {}
        self._stop_reason = ""
        self._explanation = ""

    def read_event(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta" if event["delta"].get("type") == "text_delta":
                self.add(event["delta"]["text"])
            case "content_block_start":
                self._read_block(event["content_block"])
            case "message_start":
                self._read_head(event["message"])
            case "message_delta":
                self._read_stop(event["delta"])
                # These counts are cumulative, and null where they have not changed.
                usage = event.get("usage") or {}
                self._usage |= {name: count for name, count in usage.items() if count}
            case "message_stop":
                self.closed = True

    def read_whole(self, body: Json) -> None:
        self._read_head(body)
        for block in body["content"]:
            self._read_block(block)
        self._read_stop(body)
        self.closed = True

    def _read_head(self, message: Json) -> None:
        self._model = str(message.get("model") or "")
        self._usage = dict(message.get("usage") or {})

    def _read_block(self, block: Json) -> None:
        if block.get("type") == "text":
            self.add(block.get("text") or "")

    def _read_stop(self, message: Json) -> None:
        self._stop_reason = message.get("stop_reason") or self._stop_reason
        self._explanation = str((message.get("stop_details") or {}).get("explanation") or "")

    def answer(self) -> Answer:
        if not (self.closed and self._stop_reason):
            raise cut_short()
        stop, detail = _STOPS.get(self._stop_reason, ("end", ""))
        read = token_count(self._usage, "cache_read_input_tokens") or 0
        written = token_count(self._usage, "cache_creation_input_tokens") or 0
        uncached = token_count(self._usage, "input_tokens")
        tokens_in = None if uncached is None else uncached + read + written
        tokens_out = token_count(self._usage, "output_tokens")
        cost = None
        if self._price and tokens_in is not None and tokens_out is not None:
            full = self._price.cost(tokens_in, tokens_out, cache_read=read, cache_written=written)
            cost = full * self._price_share
        detail = self._explanation or detail
        return Answer(self.text, stop, detail, 0.0, tokens_in, tokens_out, cost, self._model)
