"""Reads the block of banned patterns that poncif keeps in a prompt."""

import re

from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.prompt_text import (
    Language,
    body_start,
)

HEADINGS: dict[Language, str] = {
    "en": "BANNED: never use these phrasings, or close variants (… stands for any words):",
    "fr": "INTERDIT : n'emploie jamais ces tournures, ni leurs variantes (… remplace des mots) :",
    "es": "PROHIBIDO: no uses nunca estos giros ni sus variantes (… sustituye a otras palabras):",
    "de": "VERBOTEN: Verwende nie diese Wendungen oder Varianten davon (… steht für Wörter):",
    "it": "VIETATO: non usare mai queste formule né le loro varianti (… sta per altre parole):",
    "pt": "PROIBIDO: nunca use estas expressões nem suas variantes (… substitui palavras):",
}
# The capitalised word is enough, so that users can reword the rest of the heading.
_TITLES = "|".join(tokenise(heading)[0].upper() for heading in HEADINGS.values())
_HEADING = re.compile(rf"\s*(?:{_TITLES})\s*:(?:.*:)?\s*")
_ENTRY = re.compile(r"\s*[-*•]\s+(\S.*)")
_CONDITION = re.compile(r"\{%[-+]?\s*(end)?(?:if|for)\b")
QUOTED_ENTRY = re.compile(r'["«“]([^"«»“”]+)["»”]')


def banned_patterns(prompt_source: str) -> list[str]:
    return list(banned_lines(prompt_source).values())


def banned_lines(prompt_source: str) -> dict[int, str]:
    """The block's patterns by line number, from 1."""
    lines = prompt_source.split("\n")
    entries = {
        at + 1: _ENTRY.sub(r"\1", lines[at]).strip() for at in ban_block(prompt_source) or ()
    }
    return {
        number: quoted[1].strip() if (quoted := QUOTED_ENTRY.fullmatch(entry)) else entry
        for number, entry in entries.items()
    }


def is_outside(before: str) -> bool:
    """Whether this text leaves no condition, code fence or brace open."""
    conditions = sum(-1 if tag[1] else 1 for tag in _CONDITION.finditer(before))
    return conditions <= 0 and before.count("```") % 2 == 0 and not _open_brace(before)


def _open_brace(before: str) -> bool:
    # A brace that was left open paragraphs ago is prose, not a skeleton being written.
    paragraph = before.rpartition("\n\n")[2]
    return paragraph.count("{") > paragraph.count("}")


def ban_block(source: str) -> range | None:
    """The indexes of the block's entry lines."""
    lines = source.split("\n")
    for heading in range(source.count("\n", 0, body_start(source)), len(lines)):
        if _HEADING.fullmatch(lines[heading]) and is_outside("\n".join(lines[:heading])):
            stop = heading + 1
            while stop < len(lines) and _ENTRY.fullmatch(lines[stop]):
                stop += 1
            return range(heading + 1, stop)
    return None
