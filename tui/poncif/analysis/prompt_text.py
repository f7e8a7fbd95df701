"""Reads and extends a prompt file's text without touching its front matter."""

import re
from typing import Literal

from poncif.text import fold

Language = Literal["en", "fr", "es", "de", "it", "pt"]

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}")
_BLOCK_TAG = re.compile(r"\{%-?\s*(end)?(?:if|for|raw)\b")
_COMMON_WORDS: dict[Language, str] = {
    "en": "the and of to this for with is you your in only answer write one each that",
    "fr": "le la les des du et une un ce cette pour avec est tu vous dans reponds ecris pas qui en",
    "es": "el los las del y una un este esta para con es responde escribe solo que en la",
    "de": "der die das und ein eine fur mit ist du nur nicht antworte schreibe den",
    "it": "il gli della di e una un questo questa per con rispondi scrivi solo che la",
    "pt": "o os do da e uma um este esta para com responda escreva apenas que nao",
}
_LONGEST_CUE_WORDS = 4


def body_start(source: str) -> int:
    """The offset at which the prompt itself begins."""
    front_matter = _FRONT_MATTER.match(source)
    return front_matter.end() if front_matter else 0


def without_tags(text: str) -> str:
    """`text` with a space for each placeholder and condition."""
    return _TEMPLATE_TAG.sub(" ", text)


def language_of(source: str) -> Language:
    """The language that the prompt is written in; English when in doubt."""
    words = re.findall(r"\w+", fold(without_tags(source[body_start(source) :])))

    def hits(language: Language) -> int:
        common = set(_COMMON_WORDS[language].split())
        return sum(word in common for word in words)

    return max(_COMMON_WORDS, key=hits)


def as_literal(text: str) -> str:
    """`text` with its template delimiters broken, so that a prompt can quote it."""
    return re.sub(r"\{(?=[{%#])", "{ ", text)


def insert_block(source: str, block: str) -> str:
    """Add a paragraph after the instructions, but before a closing `Ticket: {{text}}` cue."""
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
    open_blocks = sum(-1 if tag[1] else 1 for tag in _BLOCK_TAG.finditer(before))
    if open_blocks or not before.strip() or not any("{{" in line for line in lines[start:]):
        return len(lines)
    return start if lines[start].strip() else start + 1


def _is_cue(line: str) -> bool:
    words = without_tags(line).strip()
    if len(words.split()) > _LONGEST_CUE_WORDS:
        return False
    return "{{" in line or not words or words.endswith((":", ">", '"""', "```"))
