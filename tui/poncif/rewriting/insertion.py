"""Adds a paragraph to a prompt, without touching its front matter."""

import re
from collections.abc import Callable

from poncif.analysis.prompt_text import body_start, without_tags
from poncif.turns import markers

_BLOCK_TAG = re.compile(r"\{%-?\s*(end)?(?:if|for|raw)\b")
_LONGEST_CUE_WORDS = 4


def as_literal(text: str) -> str:
    """`text` with its template delimiters and turn markers broken, for a prompt to quote it."""
    text = re.sub(r"\{(?=[{%#])", "{ ", text)
    return re.sub(r"(?im)^([ \t]*)<!--(?=\s*(?:system|user|assistant))", r"\1< !--", text)


def before_turns(source: str, edit: Callable[[str], str]) -> str:
    """Apply `edit` to the file up to its first turn: words in an example turn are no orders."""
    start = body_start(source)
    turns = [marker for marker in markers(source[start:]) if marker.role != "system"]
    if not turns:
        return edit(source)
    cut = start + turns[0].start
    while cut > start and open_blocks(source[start:cut]):  # a loop that writes turns
        cut = max(start, source.rfind("\n", start, cut - 1) + 1)
    return edit(source[:cut]).rstrip("\n") + "\n\n" + source[cut:]


def open_blocks(text: str) -> int:
    """How many conditions, loops and raw blocks the text leaves open."""
    return sum(-1 if tag[1] else 1 for tag in _BLOCK_TAG.finditer(text))


def insert_block(source: str, block: str) -> str:
    """Add a paragraph after the instructions, but before a closing `Ticket: {{text}}` cue."""
    return before_turns(source, lambda head: _inserted(head, block))


def _inserted(source: str, block: str) -> str:
    start = body_start(source)
    lines = source[start:].rstrip().split("\n")
    cue = _cue_start(lines)
    paragraphs = ["\n".join(lines[:cue]).rstrip(), block.strip("\n"), "\n".join(lines[cue:])]
    return source[:start] + "\n\n".join(filter(None, paragraphs)) + "\n"


def _cue_start(lines: list[str]) -> int:
    """Where the closing run of short lines that present the case begins; the end if none does."""
    start = len(lines)
    while start > 0 and _is_cue(lines[start - 1]):
        start -= 1
        # A blank line above the first placeholder parts the cue from the instructions.
        if not lines[start].strip() and any("{{" in line for line in lines[start:]):
            break
    before = "\n".join(lines[:start])
    if open_blocks(before) or not before.strip() or not any("{{" in line for line in lines[start:]):
        return len(lines)
    return start if lines[start].strip() else start + 1


def _is_cue(line: str) -> bool:
    words = without_tags(line).strip()
    if len(words.split()) > _LONGEST_CUE_WORDS:
        return False
    return "{{" in line or not words or words.endswith((":", ">", '"""', "```"))
