"""Chooses which calls run together, and how much of their prompts is computed only once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

BATCH_SIZE = 16
BATCH_TOKENS = 12_000  # each call of a batch holds its own copy of the prompt's state
CACHED_TOKENS = 4096
_SHORTEST_CACHED = 16
_OWN_TOKENS = 2  # CTranslate2 needs the end of each prompt outside the shared part


@dataclass(slots=True, eq=False)
class Job:
    id: int
    prompt: list[str]
    temperature: float
    max_tokens: int
    generated: int = 0
    undecoded: list[int] = field(default_factory=list)
    """Tokens that end in the middle of a character."""


def next_batch(waiting: Sequence[Job]) -> list[Job]:
    """The oldest job, with those that sample like it and share about as much of its prompt."""
    first = waiting[0]
    alike = [job for job in waiting[1:] if job.temperature == first.temperature]
    shared = [shared_length([first.prompt, job.prompt]) for job in alike]
    typical = sorted(shared)[len(shared) // 2] if shared else 0
    batch, longest = [first], len(first.prompt)
    for job, length in zip(alike, shared, strict=True):
        grown = max(longest, len(job.prompt))
        fits = len(batch) < BATCH_SIZE and grown * (len(batch) + 1) <= BATCH_TOKENS
        # One stranger would have all the others compute their shared part one by one.
        if fits and (typical - length) * len(alike) <= max(typical, BATCH_SIZE * _SHORTEST_CACHED):
            batch.append(job)
            longest = grown
    return batch


def shared_length(prompts: Sequence[Sequence[str]]) -> int:
    length = 0
    for tokens in zip(*prompts, strict=False):
        if tokens.count(tokens[0]) < len(tokens):
            break
        length += 1
    return min(length, min(map(len, prompts)) - _OWN_TOKENS)


@dataclass(frozen=True, slots=True)
class Prefix:
    tokens: list[str]
    cached: bool
    clear_first: bool = False


class Prefixes:
    """Tracks CTranslate2's cache of prefixes, which only unloading the model can shrink."""

    def __init__(self) -> None:
        self._cached: list[list[str]] = []
        self._last_prompt: list[str] = []

    def choose(self, prompts: Sequence[list[str]]) -> Prefix:
        first, previous = prompts[0], self._last_prompt
        self._last_prompt = first
        # A call that comes alone shows its template by what it shares with the call before.
        length = max(shared_length(prompts if len(prompts) > 1 else [first, previous]), 0)
        usable = shared_length(prompts)
        known = [old for old in self._cached if len(old) <= usable and first[: len(old)] == old]
        best = max(known, key=len, default=[])
        # Computing the rest for each call may cost less than computing a new prefix once.
        if best and (length - len(best)) * len(prompts) < length:
            return Prefix(best, cached=True)
        tokens = first[:length]
        if length < _SHORTEST_CACHED:
            return Prefix(tokens, cached=False)
        full = sum(map(len, self._cached)) + length > CACHED_TOKENS
        self._cached = [tokens] if full else [*self._cached, tokens]
        return Prefix(tokens, cached=True, clear_first=full)
