"""Reads the final number or short answer of a text, and says whether it is the wanted one.

The wanted value only says what kind of thing to look for. It is never searched for, so an
answer earns nothing by mentioning it.
"""

import re
from dataclasses import dataclass
from typing import Any

from poncif.reading import structured, words
from poncif.reading.closing import closing_number, closing_words, concluded_number
from poncif.reading.conclusions import conclusions_in, own_part
from poncif.reading.index import WRAPPING
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.labels import LabelReader
from poncif.reading.matching import EXACT, Tolerance, bare, same_value
from poncif.reading.numbers import as_number
from poncif.reading.spelling import label_key
from poncif.reading.tokens import BOX, tokens_of, without_middle, words_of
from poncif.reading.words import TRUTHS

_TRUTH_READER = LabelReader([*TRUTHS[True], *TRUTHS[False]])
_GLOSS = re.compile(
    r"(?<=[.!])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s|\s[(–—]|\s-\s"
    r"|,?\s(?:because|since|which|who|as it|car|parce|puisque|qui)\s"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_IN_A_TIME = re.compile(r"(?<=\d):\d")
_LEAD = re.compile(r"(?:[Tt]he|(?:at|on)(?= \S*\d| [A-Z])) ")
_CONCLUSION, _CLOSING = "given as the answer", "the closing sentence"
_LONGEST_ANSWER = 300
_TEX_TEXT = re.compile(r"\\(?:text|math)\w*+\{([^{}]*+)\}")


@dataclass(frozen=True, slots=True)
class ValueReading:
    got: Any
    """The answer as it is written, or its JSON value; None when no single one is given."""
    right: bool
    how: str
    """In words for the detail view."""
    from_prose: bool = False


def read_value(text: str, wanted: Any, tolerance: Tolerance = EXACT) -> ValueReading:
    """`wanted` is a number, a text, a boolean, a list or None; for a field, use `same_value`."""
    text = structured.unfenced(text)
    if text and same_value(text, wanted, tolerance):
        return ValueReading(text, True, "the whole answer")
    if field := _field(text):
        name, value = field
        if isinstance(value, str) and len(value) < len(text):
            inner = read_value(value, wanted, tolerance)
            return ValueReading(inner.got, inner.right, name, inner.from_prose)
        return ValueReading(value, same_value(value, wanted, tolerance), name)
    text = without_middle(structured.without_asides(text))
    spellings, how = _in_prose(_TEX_TEXT.sub(r"\1", text), wanted)
    if not spellings:
        return ValueReading(None, False, "no single answer")
    right = [got for got in spellings if same_value(got, wanted, tolerance)]
    got = (right or spellings)[-1]
    if isinstance(got, str) and got.strip(WRAPPING) == text.strip(WRAPPING):
        return ValueReading(got, bool(right), "the whole answer")
    return ValueReading(got, bool(right), how, from_prose=True)


def _field(text: str) -> tuple[str, Any] | None:
    """The JSON field or tag that is most plainly the answer, in words, and its value."""
    found = structured.json_in(text)
    if isinstance(found, list):
        return "the whole answer", found
    if found:
        noun, fields, least = "JSON field", list(found.items()), KeyRole.UNKNOWN
    else:
        fields = [(part.name, part.value) for part in structured.tag_parts(text)]
        noun, least = "tag", KeyRole.ANSWER
    best = max((role_of(name) for name, _ in fields), default=KeyRole.ASIDE)
    named = [(name, value) for name, value in fields if role_of(name) == best]
    if best >= least and (len(named) == 1 or not found):
        return f"the {noun} “{named[-1][0]}”", named[-1][1]
    return ("the whole answer", found) if found and text[0] + text[-1] == "{}" else None


def _in_prose(text: str, wanted: Any) -> tuple[list[Any], str]:
    """The answer with and without the gloss that follows it, and where it was found."""
    if label_key(str(wanted)) in (*TRUTHS[True], *TRUTHS[False]):
        reading = _TRUTH_READER.read(text)
        return [reading.label] if reading.label else [], reading.how
    given, rest = _conclusion(text.replace("\nA: ", "\nAnswer: "))
    if as_number(wanted):
        number = concluded_number(given, text.rpartition(given)[0]) if given else None
        how = _CLOSING if number is None else _CONCLUSION
        # A refusal may repeat a number of the question, which is no answer to it.
        ending = words.BUT.after_last(words_of(_SENTENCE_END.split(rest.strip())[-1]))
        if number is None and not words.DECLINES.within(ending):
            number = closing_number(rest)
        return [number] if number else [], how
    if given:
        return _with_and_without_gloss(given), _CONCLUSION
    return _with_and_without_gloss(closing_words(rest)), _CLOSING


def _conclusion(text: str) -> tuple[str, str]:
    """What the last explicit conclusion gives, if it stands; and the text to read otherwise."""
    tokens = tokens_of(text)
    said = [token.text for token in tokens]
    if (size := own_part(said)) < len(tokens):
        text, said = text[: tokens[size].start], said[:size]
    for found in reversed(conclusions_in(said)):
        opener = next(t for t in reversed(tokens[: found.start]) if t.text not in ("\n", "–"))
        if found.role < KeyRole.ANSWER or found.start >= len(said) or text[opener.start] == "=":
            continue  # `result = 3 + 4` is a step of the working
        if _IN_A_TIME.match(text, opener.start):
            continue
        rest = text[opener.end :].lstrip(" *:")
        stops = (at for at in range(found.start, len(said)) if said[at] in words.STOPS)
        if any(words.CORRECTS.at(said, at + 1) for at in stops):
            return "", rest
        if opener.text == BOX and text[opener.start] != "#":
            return _boxed(rest), ""
        paragraph = rest.strip().partition("\n\n")[0]
        if rest.startswith("\n") and "=" in rest and not as_number(paragraph.strip(WRAPPING)):
            return "", text  # a heading, with the working under it
        return paragraph if paragraph.startswith("- ") else paragraph.partition("\n")[0], rest
    return "", text


def _boxed(rest: str) -> str:
    if not rest.startswith("{"):
        return rest.partition("]]")[0]
    depth = 0
    for at, character in enumerate(rest):
        if character in "{}":
            depth += 1 if character == "{" else -1
            if depth == 0:
                return rest[1:at]
    return rest[1:]


def _with_and_without_gloss(given: str) -> list[str]:
    """`Paris (France)` and `Paris`. A gloss that hedges is part of the answer."""
    spellings = [given]
    for gloss in reversed(list(_GLOSS.finditer(given[:_LONGEST_ANSWER]))):
        said = words_of(given[gloss.end() :][:40])[:2]
        if not (words.MAYBE.within(said) or words.OR.at(said) or words.CORRECTS.at(said)):
            spellings.append(given[: gloss.start()])
    spellings = [bare(text) for text in spellings]
    shorter = (text[lead.end() :] for text in spellings if (lead := _LEAD.match(text)))
    return [*shorter, *filter(None, spellings)]
