"""Chooses which calls run together, and how much of their prompts is computed only once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

BATCH_SIZE = 32
BATCH_TOKENS = 5_000  # each call of a batch holds its own copy of the prompt's state
CACHED_TOKENS = 4096
_SHORTEST_CACHED = 16
_OWN_TOKENS = 2  # CTranslate2 needs the end of each prompt outside the shared part
_STRANGER_TOKENS = 256
# Measured costs, as multiples of what one more call adds to a step of a batch.
_STEP = 12.0
_READ_AT_ONCE = 0.5  # a token of the prompt
_CONTEXT = 0.005  # added to a call's step by each token before it


@dataclass(slots=True, eq=False)
class Generating:
    id: int
    prompt: list[str]
    temperature: float
    max_tokens: int
    generated: int = 0
    undecoded: list[int] = field(default_factory=list)
    """Tokens that end in the middle of a character."""


def kindred(waiting: Sequence[Generating]) -> list[Generating]:
    """The oldest job, then those that sample like it and share about as much of its prompt."""
    first = waiting[0]
    alike = [job for job in waiting[1:] if job.temperature == first.temperature]
    shared = [shared_length([first.prompt, job.prompt]) for job in alike]
    typical = sorted(shared)[len(shared) // 2] if shared else 0
    # One stranger would have all the others compute their shared part one by one.
    enough = typical - max(typical, _STRANGER_TOKENS) / max(len(alike), 1)
    return [first, *(job for job, length in zip(alike, shared, strict=True) if length >= enough)]


def next_batch(jobs: Sequence[Generating], answer_tokens: float) -> list[Generating]:
    """The first job, with the neighbours in length that make each answer cheapest.

    CTranslate2 reads at once only as much of each prompt as the shortest has, and the rest token
    by token. So long answers gain from one large batch, and short ones from several even ones.
    """
    by_length = sorted(jobs, key=lambda job: (len(job.prompt), job is not jobs[0]))
    place = by_length.index(jobs[0])
    batches = [
        by_length[start:end]
        for start in range(max(place + 1 - BATCH_SIZE, 0), place + 1)
        for end in range(place + 1, min(start + BATCH_SIZE, len(jobs)) + 1)
        if end - start == 1 or (end - start) * len(by_length[end - 1].prompt) <= BATCH_TOKENS
    ]
    return min(batches, key=lambda batch: _overhead(batch, answer_tokens) / len(batch))


def _overhead(by_length: Sequence[Generating], answer_tokens: float) -> float:
    shortest, longest = len(by_length[0].prompt), len(by_length[-1].prompt)
    steps = longest - shortest + _OWN_TOKENS + min(answer_tokens, by_length[0].max_tokens)
    stepped = sum(len(job.prompt) - shortest for job in by_length)
    return steps * _STEP + stepped * (1 - _READ_AT_ONCE + longest * _CONTEXT)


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
