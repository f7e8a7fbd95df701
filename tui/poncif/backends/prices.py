"""List prices of models, as the genai-prices package (0.4.0) records them from vendors' pages."""

import re
from dataclasses import dataclass

_MILLION = 1_000_000


@dataclass(frozen=True, slots=True)
class Surcharge:
    """A prompt of more than `above` tokens multiplies the prices of its whole call."""

    above: int
    input: float
    output: float


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float | None = None
    """None when writing to the cache costs the same as any input."""
    surcharge: Surcharge | None = None

    def cost(
        self, tokens_in: int, tokens_out: int, *, cache_read: int = 0, cache_written: int = 0
    ) -> float:
        """Dollars for one call. `tokens_in` includes those read from and written to the cache."""
        prompt = (
            max(tokens_in - cache_read - cache_written, 0) * self.input
            + cache_read * self.cache_read
            + cache_written * (self.cache_write or self.input)
        )
        answer = tokens_out * self.output
        if self.surcharge and tokens_in > self.surcharge.above:
            prompt, answer = prompt * self.surcharge.input, answer * self.surcharge.output
        return (prompt + answer) / _MILLION


_LONG_GPT = Surcharge(272_000, 2, 1.5)
_ANTHROPIC = {
    "claude-fable-5": Price(10, 50, 1, 12.5),
    "claude-fable-5-1": Price(10, 50, 0.25, 12.5),
    "claude-fable-5-2": Price(8, 40, 0.2, 10),
    "claude-haiku-4-5": Price(1, 5, 0.1, 1.25),
    "claude-haiku-5-5": Price(0.1, 0.5, 0.01, 0.125, Surcharge(100_000, 5, 5)),
    "claude-opus-4-5": Price(5, 25, 0.5, 6.25),
    "claude-opus-4-6": Price(5, 25, 0.5, 6.25),
    "claude-opus-4-7": Price(5, 25, 0.5, 6.25),
    "claude-opus-4-8": Price(5, 25, 0.5, 6.25),
    "claude-opus-5": Price(5, 25, 0.5, 6.25),
    "claude-opus-5-5": Price(4, 20, 0.2, 5),
    "claude-sonnet-4-5": Price(3, 15, 0.3, 3.75, Surcharge(200_000, 2, 1.5)),
    "claude-sonnet-4-6": Price(3, 15, 0.3, 3.75),
    "claude-sonnet-5": Price(2, 10, 0.2, 2.5),
    "claude-sonnet-5-5": Price(2, 10, 0.1, 2.5),
}
_OPENAI = {
    "gpt-4.1": Price(2, 8, 0.5),
    "gpt-4.1-mini": Price(0.4, 1.6, 0.1),
    "gpt-4.1-nano": Price(0.1, 0.4, 0.025),
    "gpt-4o": Price(2.5, 10, 1.25),
    "gpt-4o-2024-05-13": Price(5, 15, 5),
    "gpt-4o-mini": Price(0.15, 0.6, 0.075),
    "gpt-5": Price(1.25, 10, 0.125),
    "gpt-5-mini": Price(0.25, 2, 0.025),
    "gpt-5-nano": Price(0.05, 0.4, 0.005),
    "gpt-5.1": Price(1.25, 10, 0.125),
    "gpt-5.2": Price(1.75, 14, 0.175),
    "gpt-5.4": Price(2.5, 15, 0.25, None, _LONG_GPT),
    "gpt-5.4-mini": Price(0.75, 4.5, 0.075),
    "gpt-5.4-nano": Price(0.2, 1.25, 0.02),
    "gpt-5.5": Price(5, 30, 0.5, None, _LONG_GPT),
    "gpt-5.6-luna": Price(0.2, 1.2, 0.02, 0.25, _LONG_GPT),
    "gpt-5.6-sol": Price(5, 30, 0.5, 6.25, _LONG_GPT),
    "gpt-5.6-terra": Price(2, 12, 0.2, 2.5, _LONG_GPT),
    "gpt-6-astra": Price(10, 50, 1, 12.5, _LONG_GPT),
    "gpt-6-luna": Price(0.1, 0.5, 0.01, 0.125, _LONG_GPT),
    "gpt-6-sol": Price(2, 10, 0.2, 2.5, _LONG_GPT),
    "gpt-6.1-sol": Price(2, 10, 0.1, 2.5, _LONG_GPT),
    "gpt-6.1-terra": Price(1, 5, 0.05, 1.25, _LONG_GPT),
    "gpt-6.2-astra": Price(8, 40, 0.4, 10, _LONG_GPT),
    "gpt-6.2-sol": Price(2, 10, 0.1, 2.5, _LONG_GPT),
    "gpt-6.3-astra": Price(8, 40, 0.4, 10, _LONG_GPT),
    "o3": Price(2, 8, 0.5),
    "o3-mini": Price(1.1, 4.4, 0.55),
    "o4-mini": Price(1.1, 4.4, 0.275),
}
# The CLI picks the model behind an alias and reports each call's cost itself. These serve only
# the estimate before a first run: the family's newest model with a known price.
_CLI_ALIASES = {
    "haiku": _ANTHROPIC["claude-haiku-5-5"],
    "sonnet": _ANTHROPIC["claude-sonnet-5-5"],
    "opus": _ANTHROPIC["claude-opus-5-5"],
}
_TABLES = {"anthropic": _ANTHROPIC, "claude": _ANTHROPIC | _CLI_ALIASES, "openai": _OPENAI}
_SNAPSHOT = re.compile(r"-(\d{8}|\d{4}-\d\d-\d\d|latest)$")


def price_of(model: str) -> Price | None:
    """The vendor's own price for `anthropic:…`, `openai:…` or `claude:…`, if it is known."""
    scheme, _, name = (part.strip() for part in model.partition(":"))
    table = _TABLES.get(scheme, {})
    return table.get(name) or table.get(_SNAPSHOT.sub("", name))
