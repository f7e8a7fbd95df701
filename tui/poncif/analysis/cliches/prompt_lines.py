"""Sorts a prompt's sentences into examples, bans, demands of format and plain instructions."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from poncif.analysis.cliches.bans import banned_lines
from poncif.analysis.prompt_text import body_start
from poncif.text import fold
from poncif.turns import example_turns, markers

Purpose = Literal["example", "ban", "format", "instruction"]

_QUOTATION = re.compile(
    r'"[^"\n]+"|«[^«»\n]+»|[“„][^“”„\n]+[”“]|「[^「」\n]+」|`[^`\n]+`'
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))+['’](?!\w)"
)
_BULLET = re.compile(r"\s*(?:[-*•>✓✗❌✅]|\d+[.)])\s+")
_JSON_SENTENCE = re.compile(r'(?<=":)\s*\[?\s*"((?:[^"\s]+ ){2}[^"\n]+)"')
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}")
_CUES: dict[Purpose, re.Pattern[str]] = {
    "ban": re.compile(
        r"\b(?:never|avoid|banned|forbidden|do not|don['’]t|bad|jamais|evit(?:e[rz]?|a|are)"
        r"|interdit\w*|banni\w*|proscri\w+|mauvais|pas de|n['’](?:ecri|utilis|emplo)\w+"
        r"|ne (?:commence|dis|termine)\w*|nunca|prohibid\w+|proibid\w+|no uses|verboten|vermeide"
        r"|nie(?:mals)?|vietat\w+|non usare)\b|不要|禁止"
    ),
    "example": re.compile(
        r"\b(?:ex[ae]mpl[eo]s?|ejemplos?|esempio?|beispiele?)\b(?! (?:de )?format)"
        r"|\be\.g\b|\bex\b|\bz\. ?b\.|\bfor instance\b|\bsuch as\b|\bsamples?\b|例"
        r"|\b(?:like|comme|genre|como|wie|good|bon)\s*[:\"«“]"
    ),
    "format": re.compile(
        r"\b(?:formato?|structure|template|json|(?:start|begin|open|end|close|finish)s?\b.{0,60}"
        r"\b(?:with|by)|sign|exactly|verbatim|prefix|include|mention\w*|append|greet|headings?"
        r"|sections?|(?:always|must) (?:say|add|use|write|contain)|use the (?:words?|phrase)"
        r"|commenc\w+|termin\w+|finis|conclus|signez?|exactement|inclu\w+|ajoutez?"
        r"|empieza|comienza|beginne|ende|inizia|comece)\b"
    ),
}
_CLAUSE_END = re.compile(r"(?<=[.!?;])(?<!\.\w\.)(?<!\b[Ee]x\.)\s+")
_LONGEST_LINE = 2_000


class Passage(NamedTuple):
    line: int
    text: str
    purpose: Purpose
    quoted: tuple[str, ...]
    """The wording that it holds up, as against the words that it gives orders in."""


@lru_cache(maxsize=8)
def passages(source: str) -> tuple[Passage, ...]:
    """The sentences that the model reads, each with its line's number in the file."""
    managed = banned_lines(source)
    found: list[Passage] = []
    heading: Purpose | None = None
    listed = False
    turn_starts = {marker.line for marker in markers(source)}
    pairs = example_turns(source)
    for number, line in _lines(source):
        if number in turn_starts or any(number in pair.asked for pair in pairs):
            heading = None
        elif any(number in pair.answered for pair in pairs):
            if line:
                found.append(Passage(number, line, "example", (line,)))
        elif not line:
            heading = None if listed else heading
        elif number in managed:
            found.append(Passage(number, managed[number], "ban", (managed[number],)))
            listed = True
        else:
            listed = not (line.rstrip(" *").endswith((":", "：", ">")) or line.startswith("#"))
            found += _passages_of(number, line, heading)
            if not listed:
                heading = _cue(_sentences(line)[-1]) or (None if line[0] == "#" else heading)
    return tuple(found)


def _lines(source: str) -> Iterator[tuple[int, str]]:
    """The body, and the front matter's `system` value."""
    source = source.replace("\r\n", "\n")
    front = source.count("\n", 0, body_start(source))
    in_system = False
    for number, line in enumerate(source.split("\n"), 1):
        if number <= front:
            in_system = line.startswith("system:") or (in_system and not line[:1].strip())
            line = line.removeprefix("system:").strip(" |>") if in_system else ""
        yield number, _PLACEHOLDER.sub("…", line[:_LONGEST_LINE]).strip()


def _passages_of(number: int, line: str, heading: Purpose | None) -> Iterator[Passage]:
    # A sentence in a JSON skeleton is an example, though the skeleton itself is demanded.
    for value in _JSON_SENTENCE.findall(line):
        yield Passage(number, value, "ban" if heading == "ban" else "example", (value,))
    line = _JSON_SENTENCE.sub(' ""', line)
    bare = _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
    if heading in ("example", "ban") and not _QUOTATION.search(line):
        # The line is the example itself: its "never" is not an order.
        yield Passage(number, line, heading or "example", (bare,))
        return
    for text in _sentences(bare):
        quoted = tuple(quotation[1:-1] for quotation in _QUOTATION.findall(text))
        cue = _cue(text)
        purpose = cue or heading or ("example" if quoted else "instruction")
        if not quoted and purpose != "instruction":
            quoted = (text.partition(":")[2],) if cue else (text,)
        yield Passage(number, text, purpose, quoted)


def _sentences(line: str) -> list[str]:
    """A quotation stays with the sentence that introduces it."""
    masked = _QUOTATION.sub(_masked, line)
    cuts = [0, *(end.end() for end in _CLAUSE_END.finditer(masked)), len(line)]
    return [line[start:stop] for start, stop in pairwise(cuts)]


def _masked(quotation: re.Match[str]) -> str:
    """Blank, but for a full stop if the sentence ends with the quotation."""
    following = quotation.string[quotation.end() : quotation.end() + 2]
    closes = quotation[0][:-1].rstrip().endswith((".", "!", "?")) and following.isupper()
    return ("." if closes else "").rjust(len(quotation[0]), "_")


def _cue(text: str) -> Purpose | None:
    unquoted = fold(_QUOTATION.sub('""', text))
    return next((purpose for purpose, cue in _CUES.items() if cue.search(unquoted)), None)
