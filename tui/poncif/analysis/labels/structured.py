"""Reads the label of an answer that has named parts: JSON fields, tags or attributes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.keys import Role, is_headline, names_input, role_of
from poncif.analysis.labels.prose import NO_CHOICE, NO_LABEL, NOT_A_LABEL, read_prose
from poncif.analysis.labels.reading import Reading

_ELEMENT = re.compile(r"<([^\W\d][\w-]{0,40}+)(?:\s[^<>]{0,400}+)?>([^<]*+)(?:</\1\s*>|\Z)")
_TAG = re.compile(r"<([^\W\d][\w-]{0,40}+)(\s[^<>]{0,400}+)>")
_ATTRIBUTE = re.compile(r"""([\w-]++)\s*=\s*["']([^"']*)["']""")
_GLOSSED = re.compile(r"(.{1,60}?) (?:\(|[-–—] ).{1,60}")
_SCORE = re.compile(r"(\d{1,3}(?:\.\d+)?) ?%?")
_VALUE_NAMES = frozenset({"name", "value", "nom", "valeur"})
_SCORE_NAMES = ("score", "probability", "probabilite", "confidence", "confiance", "prob", "p")
_TRUTHS = {True: ("true", "yes", "vrai", "oui"), False: ("false", "no", "faux", "non")}
_MOST_PARTS = 500
_EDGE_ANSWERS = 5


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    role: Role
    value: str
    start: int | None = None
    """Where the value is in the answer, if it is there as it is."""


def json_parts(found: dict[str, Any], text: str, index: LabelIndex) -> list[Part]:
    return [
        replace(part, start=_locate(part, text))
        for part in islice(_walk("", Role.UNKNOWN, found, index), _MOST_PARTS)
    ]


def tag_parts(text: str) -> list[Part]:
    """Of a tag that is used twice only the last counts, when words between them correct it."""
    parts: list[Part] = []
    end = 0
    for element in islice(_ELEMENT.finditer(text), _MOST_PARTS):
        if re.search(r"\w \w", text[end : element.start()]):
            parts = [part for part in parts if part.name != element[1]]
        parts.append(Part(element[1], _role(element[1]), element[2], element.start(2)))
        end = element.end()
    for tag in islice(_TAG.finditer(text), _MOST_PARTS):
        for attribute in _ATTRIBUTE.finditer(text, *tag.span(2)):
            name = tag[1] if attribute[1] in _VALUE_NAMES else attribute[1]
            parts.append(Part(name, _role(name), attribute[2], attribute.start(2)))
    return [part for part in parts if part.value.strip()]


def read_parts(parts: list[Part], index: LabelIndex, noun: str) -> Reading | None:
    """The label in the parts that are most plainly the answer; None if no part is."""
    unread = None
    for role in (Role.FINAL, Role.ANSWER, Role.UNKNOWN, Role.LAST_RESORT):
        peers = [part for part in parts if part.role == role]
        if role >= Role.ANSWER:
            del peers[_EDGE_ANSWERS:-_EDGE_ANSWERS]  # each may be prose, which is slow to read
        if not peers:
            continue
        if reading := _agree(peers, index, noun):
            return reading
        if role >= Role.ANSWER:
            unread = _read(peers[0], index)
            # A `conclusion` may be a mere remark beside the `label`.
            if role == Role.ANSWER or unread.how != NO_LABEL:
                break
    return unread


def _agree(parts: list[Part], index: LabelIndex, noun: str) -> Reading | None:
    """The one label that the parts give; those that are just a label come before prose."""
    plain = [part for part in parts if index.exactly(part.value)]
    headlines = [part for part in plain if is_headline(part.name)]
    readings = ((part, _read(part, index)) for part in headlines or plain or parts)
    named = [(part, reading) for part, reading in readings if reading.label is not None]
    if len({reading.label for _, reading in named}) > 1:
        return Reading(None, NO_CHOICE)
    if not named:
        return None
    part, reading = named[-1]
    return Reading(reading.label, f"the {noun} “{part.name}”", reading.span)


def reasoning_in(parts: list[Part]) -> str:
    texts = (part.value for part in parts if part.role == Role.REASONING)
    return "\n".join(text.strip() for text in texts)


def shifted(reading: Reading, start: int | None) -> Reading:
    """The reading of a piece of the answer, with its span counted from the answer's start."""
    if reading.span is None or start is None:
        return replace(reading, span=None)
    return replace(reading, span=(reading.span[0] + start, reading.span[1] + start))


def _role(name: str) -> Role:
    return Role.LAST_RESORT if names_input(name) else role_of(name)


def _role_within(outer: Role, name: str) -> Role:
    if name in _VALUE_NAMES or outer == Role.ASIDE:
        return outer
    if outer == Role.REASONING:
        return Role.LAST_RESORT if _role(name) >= Role.ANSWER else outer
    return _role(name)


def _walk(name: str, role: Role, value: Any, index: LabelIndex) -> Iterator[Part]:
    best = _best_scored(value, index) if role >= Role.UNKNOWN else []
    if best:
        yield from (Part(name or label, role, label) for label in best)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _walk(key, _role_within(role, key), inner, index)
    elif isinstance(value, list):
        for item in value:
            yield from _walk(name, role, item, index)
    elif isinstance(value, bool):
        yield Part(name, role, _flagged(name, value, index))
    else:
        yield Part(name, role, "" if value is None else str(value))


def _best_scored(value: Any, index: LabelIndex) -> list[str]:
    """The top of `{"A": 0.9, "B": 0.1}` or of `[{"label": "A", "score": 0.9}, …]`."""
    if isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [
            (label, next((item[name] for name in _SCORE_NAMES if name in item), None))
            for item in value
            if isinstance(item, dict)
            for key, label in item.items()
            if isinstance(label, str) and _role(key) >= Role.UNKNOWN
        ]
    else:
        return []
    scores = {
        name: number
        for name, score in pairs
        if (number := _number(score)) is not None and index.exactly(name)
    }
    if len(scores) < max(2, len(pairs) / 2):
        return []
    highest = max(scores.values())
    return [name for name, score in scores.items() if score == highest and score]


def _number(score: Any) -> float | None:
    if isinstance(score, str) and (written := _SCORE.fullmatch(score)):
        return float(written[1])
    return score if isinstance(score, int | float) else None


def _flagged(name: str, value: bool, index: LabelIndex) -> str:
    """The label that `"is_spam": false` or `"answer": true` gives, or nothing."""
    if label := index.exactly(re.sub(r"^(?:is|est)[_ ]?", "", name)) or index.exactly(name):
        return label if value else index.opposite(label) or ""
    return next((word for word in _TRUTHS[value] if index.exactly(word)), "")


def _locate(part: Part, text: str) -> int | None:
    if part.role < Role.LAST_RESORT:
        return None
    start = text.find(part.value, text.rfind(f'"{part.name}"') + len(part.name) + 2)
    return start if start >= 0 else None


def _read(part: Part, index: LabelIndex) -> Reading:
    """A part with a name of unknown meaning must be a label, with at most a short gloss."""
    value = part.value.strip()
    if label := index.exactly(value):
        start = part.value.index(value)
        return shifted(Reading(label, "", (start, start + len(value))), part.start)
    glossed = _GLOSSED.fullmatch(value)
    if part.role < Role.ANSWER and not (glossed and index.exactly(glossed[1])):
        return Reading(None, NO_LABEL)
    reading = read_prose(part.value, index)
    if reading.label is None and value.isdigit():
        return Reading(None, NOT_A_LABEL, stray=value)
    return shifted(reading, part.start)
