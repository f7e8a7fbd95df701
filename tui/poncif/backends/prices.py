"""What a call costs at list prices, from the genai-prices package."""

import contextlib
from typing import NamedTuple

from poncif.backends.catalog import CLAUDE_ALIASES, SOLD_ONLY, is_loopback, server_url, split_model
from poncif.backends.protocol import Connection
from poncif.records import Document, Image, Request, ToolCall, ToolResult

CHARACTERS_A_TOKEN = 4
_TOKENS_AN_IMAGE = 1500
_BYTES_A_DOCUMENT_TOKEN = 25  # a page of about 50 kB is read as its text and as an image


class Tokens(NamedTuple):
    sent: int
    """Includes those read from and written to the cache."""
    answered: int
    cache_read: int = 0
    cache_written: int = 0


class PriceList:
    """The prices behind one connection: its provider's, or else those of the model's maker."""

    def __init__(self, connection: Connection) -> None:
        scheme, name = split_model(connection.model)
        self._name = {"claude": CLAUDE_ALIASES.get(name, name), "cmd": ""}.get(scheme, name)
        url = server_url(connection).strip()
        if not url and scheme in ("openai", "anthropic"):
            url = f"https://api.{scheme}.com"
        self._url = "" if is_loopback(url) else url

    @property
    def may_list(self) -> bool:
        """Whether a price is worth looking up: the package takes 0.1 s to import."""
        return bool(self._url or SOLD_ONLY.search(self._name))

    def cost(self, tokens: Tokens, answered_by: str = "") -> float | None:
        """Dollars for one call, or None when no list has the model."""
        for name in filter(None, (answered_by, self._name)):
            if self._url and (cost := _listed(tokens, name, self._url)) is not None:
                return cost
            sold = SOLD_ONLY.search(name)
            if sold and (cost := _listed(tokens, sold[1], None)) is not None:
                return cost
        return None


def rough_tokens(request: Request) -> int:
    """About how many tokens a model reads in a request."""
    generation = request.generation
    characters = len(request.system) + len(generation.tools) + len(generation.schema)
    tokens = 0
    for part in request.parts:
        match part:
            case str():
                characters += len(part)
            case ToolCall(arguments=text) | ToolResult(text=text):
                characters += len(text)
            case Image():
                tokens += _TOKENS_AN_IMAGE
            case Document():
                with contextlib.suppress(OSError):  # reported when it is sent
                    tokens += part.path.stat().st_size // _BYTES_A_DOCUMENT_TOKEN
    return tokens + characters // CHARACTERS_A_TOKEN


def _listed(tokens: Tokens, name: str, url: str | None) -> float | None:
    from genai_prices import Usage, calc_price

    with contextlib.suppress(LookupError, ValueError):  # an unknown model; counts that disagree
        usage = Usage(
            input_tokens=tokens.sent,
            output_tokens=tokens.answered,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_written,
        )
        return float(calc_price(usage, name, provider_api_url=url).total_price)
    return None
