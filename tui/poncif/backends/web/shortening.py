"""Finds out whether a server cut a prompt to fit its context, and answered as if it had not.

Ollama does so: it drops the earliest turns, then the start of what is left. The only sign is
its count of tokens, which tokenizers and caches also move. So a count can only raise a doubt,
and one more call settles it: a server that counts the same for a longer prompt has cut it.
"""

from dataclasses import replace

from poncif.backends.protocol import CallError
from poncif.records import Request, ToolResult

_SMALLEST_CONTEXT = 256  # tokens
_SURELY_FITS = 2048  # characters
_MORE_WORDS = " one two three four"


def is_doubtful(request: Request, tokens: int, *, at_ollama: bool) -> bool:
    """Whether the count of tokens that the server read looks like that of a cut prompt."""
    results = (part for part in request.parts if isinstance(part, ToolResult))
    characters = (
        len(request.system) + len(request.text) + sum(len(result.text) for result in results)
    )
    if at_ollama and len(request.messages) > 1 and characters > _SURELY_FITS:
        return True  # dropped turns leave any count
    if tokens < _SMALLEST_CONTEXT:
        return False
    # A cut leaves a whole context less a token, or half of one and the few tokens always kept.
    is_round = (tokens + 1) % 512 <= 4 or (tokens >= 2000 and (tokens + 1) % 500 <= 4)
    if at_ollama:
        return is_round or characters > 5 * tokens
    return is_round and len((request.system + request.text).encode(errors="replace")) > 4 * tokens


def lengthened(request: Request) -> Request:
    """The request with a few more words in its first turn, and an answer of one token."""
    first, *later = request.messages
    first = replace(first, parts=(*first.parts, _MORE_WORDS))
    generation = replace(request.generation, max_tokens=1)
    return replace(request, messages=(first, *later), generation=generation)


def cut_prompt(tokens: int) -> CallError:
    return CallError(
        "rejected",
        f"The server cut the prompt to {tokens:,} tokens to fit its context, so the model saw only"
        " part of it. Raise the context (for Ollama, OLLAMA_CONTEXT_LENGTH), or shorten the case.",
        billed=True,
    )
