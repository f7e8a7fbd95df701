"""The block of banned patterns that poncif keeps in a prompt."""

import re

from poncif.analysis.cliches.pattern import GAP, Pattern
from poncif.analysis.cliches.tokens import tokenise
from poncif.analysis.prompt_text import (
    Language,
    as_literal,
    body_start,
    insert_block,
    language_of,
)
from poncif.text import printable

_HEADINGS: dict[Language, str] = {
    "en": "BANNED: never use these phrasings, or close variants (… stands for any words):",
    "fr": "INTERDIT : n'emploie jamais ces tournures, ni leurs variantes (… remplace des mots) :",
    "es": "PROHIBIDO: no uses nunca estos giros ni sus variantes (… sustituye a otras palabras):",
    "de": "VERBOTEN: Verwende nie diese Wendungen oder Varianten davon (… steht für Wörter):",
    "it": "VIETATO: non usare mai queste formule né le loro varianti (… sta per altre parole):",
    "pt": "PROIBIDO: nunca use estas expressões nem suas variantes (… substitui palavras):",
}
# The capitalised word is enough, so that users can reword the rest of the heading.
_TITLES = "|".join(tokenise(heading)[0].upper() for heading in _HEADINGS.values())
_HEADING = re.compile(rf"\s*(?:{_TITLES})\s*:(?:.*:)?\s*")
_ENTRY = re.compile(r"\s*[-*•]\s+(\S.*)")
_ANSWER_FORMAT = re.compile(r"\bjson\b", re.IGNORECASE)
_CONDITION = re.compile(r"\{%[-+]?\s*(end)?(?:if|for)\b")
_QUOTED = re.compile(r'["«“]([^"«»“”]+)["»”]')


def add_ban(prompt_source: str, pattern_text: str) -> str:
    """The prompt with the pattern in its banned block, which is created if need be."""
    pattern = Pattern.parse(pattern_text)
    entry = as_literal(printable(pattern.text))
    if _QUOTED.fullmatch(entry):
        entry = f"{GAP} {entry}"  # its quotation marks are part of the pattern
    same = {pattern, Pattern.parse(entry)}
    lines = prompt_source.split("\n")
    block = _block(prompt_source)
    if block is None:
        newline = "\r\n" if "\r\n" in prompt_source else "\n"
        source = prompt_source.replace(newline, "\n").removesuffix("\n") + "\n"
        banned = _placed(source, f"{_HEADINGS[language_of(source)]}\n- {entry}")
        return banned.replace("\n", newline)
    if any(Pattern.try_parse(text) in same for text in banned_patterns(prompt_source)):
        return prompt_source
    lines.insert(block.stop, f"- {entry}" + "\r" * lines[block.stop - 1].endswith("\r"))
    return "\n".join(lines)


def banned_patterns(prompt_source: str) -> list[str]:
    return list(banned_lines(prompt_source).values())


def banned_lines(prompt_source: str) -> dict[int, str]:
    """The block's patterns by line number, from 1."""
    lines = prompt_source.split("\n")
    entries = {at + 1: _ENTRY.sub(r"\1", lines[at]).strip() for at in _block(prompt_source) or ()}
    return {
        number: quoted[1].strip() if (quoted := _QUOTED.fullmatch(entry)) else entry
        for number, entry in entries.items()
    }


def _placed(source: str, block: str) -> str:
    """After the instructions, but above a closing demand for JSON, which works best last."""
    start = body_start(source)
    inserted = insert_block(source, block)
    cut = inserted.index(block, start)
    head, tail = inserted[:cut].rstrip("\n"), inserted[cut + len(block) :]
    if not _is_outside(head[start:]):
        head, tail = source.rstrip("\n"), "\n"
    paragraphs = head[start:].split("\n\n")
    for at in range(len(paragraphs) - 1, max(0, len(paragraphs) - 3), -1):
        above, below = "\n\n".join(paragraphs[:at]), "\n\n".join(paragraphs[at:])
        demands = _ANSWER_FORMAT.search(paragraphs[at].split("\n")[0])
        if demands and _is_outside(above) and not above.rstrip().endswith(":"):
            return f"{source[:start]}{above}\n\n{block}\n\n{below}{tail}"
    return f"{head}\n\n{block}{tail}" if head[start:].strip() else inserted


def _is_outside(before: str) -> bool:
    """Whether this text leaves no condition, code fence or brace open."""
    conditions = sum(-1 if tag[1] else 1 for tag in _CONDITION.finditer(before))
    return conditions <= 0 and before.count("```") % 2 == 0 and not _open_brace(before)


def _open_brace(before: str) -> bool:
    # A brace that was left open paragraphs ago is prose, not a skeleton being written.
    paragraph = before.rpartition("\n\n")[2]
    return paragraph.count("{") > paragraph.count("}")


def _block(source: str) -> range | None:
    """The indexes of the block's entry lines."""
    lines = source.split("\n")
    for heading in range(source.count("\n", 0, body_start(source)), len(lines)):
        if _HEADING.fullmatch(lines[heading]) and _is_outside("\n".join(lines[:heading])):
            stop = heading + 1
            while stop < len(lines) and _ENTRY.fullmatch(lines[stop]):
                stop += 1
            return range(heading + 1, stop)
    return None
