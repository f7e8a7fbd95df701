"""Sorts a prompt's lines into examples, bans, demands of format and plain instructions."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from poncif.analysis.cliches.bans import banned_lines
from poncif.analysis.prompt_text import body_start
from poncif.text import fold

Purpose = Literal["example", "ban", "format", "instruction"]

QUOTATION = re.compile(
    r'"[^"\n]+"|«[^«»\n]+»|[“„][^“”„\n]+[”“]|「[^「」\n]+」|`[^`\n]+`'
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)"
)
BULLET = re.compile(r"\s*(?:[-*•>✓✗❌✅]|\d+[.)])\s+")
EXAMPLE_CUE = (
    r"\b(?:(?:for|par|por|per|zum|ad) )?(?:ex[ae]mpl[eo]s?|ejemplos?|esempio?|beispiele?)\b"
    r"|\be\.g\b\.?|\bex\b\.?|\bz\. ?b\.|\bfor instance\b|\bsuch as\b|\bsamples?\b|例"
)
_CUES: dict[Purpose, re.Pattern[str]] = {
    "ban": re.compile(
        r"\b(?:never|avoid|banned|forbidden|do not|don['’]t|bad|jamais|evit(?:e[rz]?|a|are)"
        r"|interdit\w*|banni\w*|proscri\w+|mauvais|pas de|n['’](?:ecri|utilis|emplo)\w+"
        r"|ne (?:commence|dis|termine)\w*|nunca|prohibid\w+|proibid\w+|no uses|verboten|vermeide"
        r"|nie(?:mals)?|vietat\w+|non usare)\b|不要|禁止"
    ),
    "example": re.compile(rf"{EXAMPLE_CUE}|\b(?:like|comme|genre|como|wie|good|bon)\s*(?:[:\"«“]|$)"),
    "format": re.compile(
        r"\b(?:formato?|structure|template|json|(?:start|begin|open|end|close|finish)s?\b.*\bwith"
        r"|sign|always|must|exactly|prefix|commenc\w+|termin\w+|finis|signez?|toujours|exactement"
        r"|empieza|comienza|siempre|beginne|ende|immer|inizia|comece|sempre)\b"
    ),
}
_CLAUSE_END = re.compile(r"(?<=[.!?;])(?<!\.\w\.)(?<!\b[Ee]x\.)\s+")


class Passage(NamedTuple):
    line: int
    text: str
    purpose: Purpose


def passages(source: str) -> list[Passage]:
    """The sentences of the prompt's body, each with its line's number in the file."""
    first = source.count("\n", 0, body_start(source.replace("\r\n", " \n")))
    managed = banned_lines(source)
    found = []
    heading: Purpose | None = None
    listed = False
    for number, line in enumerate(source.split("\n")[first:], first + 1):
        if not line.strip():
            heading = None if listed else heading
        elif number in managed:
            found.append(Passage(number, managed[number], "ban"))
            listed = True
        else:
            sentences = _sentences(line)
            listed = not _is_heading(line)
            if not listed:
                heading = _cue(sentences[-1]) or (None if line[0] == "#" else heading)
            found += (Passage(number, text, _purpose(text, heading if listed else None)) for text in sentences)
    return found


def _sentences(line: str) -> list[str]:
    """A quotation stays with the sentence that introduces it."""
    masked = QUOTATION.sub(lambda quoted: "_" * len(quoted[0]), line.rstrip())
    cuts = [0, *(end.end() for end in _CLAUSE_END.finditer(masked)), len(line)]
    return [line[start:stop] for start, stop in pairwise(cuts)]


def _is_heading(line: str) -> bool:
    return line.rstrip(" *\r").endswith((":", "：", ">")) or line.startswith("#")


def _cue(text: str) -> Purpose | None:
    unquoted = fold(QUOTATION.sub('""', text))
    return next((purpose for purpose, cue in _CUES.items() if cue.search(unquoted)), None)


def _purpose(text: str, heading: Purpose | None) -> Purpose:
    quotes = QUOTATION.search(text) is not None
    # Under a heading, an unquoted line is the example itself: its "never" is not an order.
    if heading in ("example", "ban") and not (quotes and _cue(text)):
        return heading
    return _cue(text) or heading or ("example" if quotes else "instruction")
