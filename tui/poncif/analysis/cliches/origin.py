"""Traces a cliché to the line of the prompt that taught it."""

from dataclasses import dataclass
from functools import lru_cache

from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.cliches.prompt_lines import Passage, passages
from poncif.analysis.cliches.tokens import is_word, tokenise
from poncif.analysis.cliches.vocabulary import is_content_word

_MOST_OF_IT = 0.7
_FEWEST_SHARED = 3
_RANKS = {"example": 0, "ban": 1, "format": 2, "instruction": 2}


@dataclass(frozen=True, slots=True)
class Origin:
    line: int
    banned: bool
    """That line forbids the pattern."""
    ban_line: int | None = None
    """Where it is forbidden, if anywhere: an example can outweigh a ban."""


@lru_cache(maxsize=64)
def find_origin(pattern: Pattern, prompt_source: str) -> Origin | None:
    """An example comes before a ban, since removing it is the cure."""
    found = [passage for passage in passages(prompt_source) if holds(passage, pattern)]
    if not found:
        return None
    best = min(found, key=lambda at: (_RANKS[at.purpose], not pattern.matches(at.text)))
    bans = (passage.line for passage in found if passage.purpose == "ban")
    banned = best.purpose == "ban"
    return Origin(best.line, banned, best.line if banned else next(bans, None))


def holds(passage: Passage, pattern: Pattern) -> bool:
    """Whether the passage has the pattern's wording, beyond a word that any sentence might use."""
    content = sum(map(is_content_word, pattern.words))
    if (content > 1 or len(pattern.words) > 3) and pattern.matches(passage.text):
        return True
    if passage.purpose == "ban" and any(_forbids(quoted, pattern) for quoted in passage.quoted):
        return True
    if not content and len(pattern.words) == 1 and len(pattern.slots) < 3:
        return False
    return any(pattern.matches(quoted) or _nearly(quoted, pattern) for quoted in passage.quoted)


def _forbids(entry: str, pattern: Pattern) -> bool:
    banned = Pattern.try_parse(entry)
    if banned is None:
        return False
    most = 2 * len(banned.words) >= len(pattern.words) and bool(banned.words)
    return banned.resembles(pattern) or (most and banned.matches(pattern.text))


def _nearly(quoted: str, pattern: Pattern) -> bool:
    """Whether most of the pattern's words stand there in order: answers embroider an example."""
    slots = [
        {option[-1] for option in slot.options}
        for slot in pattern.slots
        if is_word(slot.options[0][-1])
    ]
    tokens = tokenise(quoted)
    if not any(map(is_content_word, pattern.words.intersection(tokens))):
        return False
    longest = [0] * (len(slots) + 1)
    for token in tokens:
        for at in reversed(range(len(slots))):
            if token in slots[at]:
                longest[at + 1] = max(longest[at + 1], max(longest[: at + 1]) + 1)
    return max(longest) >= max(_FEWEST_SHARED, _MOST_OF_IT * len(slots))
