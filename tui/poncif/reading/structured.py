"""Reads the label of an answer that has named parts: JSON fields, tags or attributes."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from poncif.reading.index import LabelIndex
from poncif.reading.json_finder import find_object
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.prose import read_prose
from poncif.reading.reading import NO_CHOICE, NO_LABEL, NOT_A_LABEL, Reading
from poncif.reading.spelling import name_key
from poncif.reading.words import TRUTHS

_ELEMENT = re.compile(
    r"<([^\W\d][\w-]{0,40}+)(?:\s[^<>]{0,400}+)?>((?>[^<]|<(?![/\w]))*+)(?:</\1\s*>|\Z)"
)
_ATTRIBUTE = re.compile(
    r"""(?:<([\w-]{1,40}+))?\s([\w-]{1,40}+)=["']([^"'<>]*+)["'](?=[^<>]{0,400}+>)"""
)
_VALUE_NAMES = ("name", "value", "nom", "valeur")
_SCORE_NAMES = ("score", "probability", "probabilite", "confidence", "confiance", "prob", "p")
_MOST_PARTS = 500
_EDGE_ANSWERS = 5


class Part(NamedTuple):
    name: str
    role: KeyRole
    value: str


def unfenced(text: str) -> str:
    """`text` without the code fence around it."""
    text = text.strip()
    if text.startswith("```") and text.endswith("```") and "\n" in text:
        return text[text.index("\n") : -3].strip()
    return text


def json_in(answer: str) -> Any:
    """The list that the answer is, or else the object that it holds, or else None."""
    bare = unfenced(answer)
    if bare[:1] + bare[-1:] == "[]" and (wrapped := find_object(f'{{"": {bare}}}')):
        return wrapped.get("")
    return find_object(answer) if "{" in answer else None


def json_parts(found: Any, index: LabelIndex) -> list[Part]:
    return list(islice(_walk("", KeyRole.UNKNOWN, found, index), _MOST_PARTS))


def tag_parts(text: str) -> list[Part]:
    """Of a tag that is used twice only the last counts, when words between them correct it."""
    parts: list[Part] = []
    end = 0
    for element in islice(_ELEMENT.finditer(text), _MOST_PARTS):
        if len(text[end : element.start()].split(maxsplit=2)) > 2:
            parts = [part for part in parts if part.name != element[1]]
        parts.append(Part(element[1], role_of(element[1]), element[2]))
        end = element.end()
    for attribute in islice(_ATTRIBUTE.finditer(text), _MOST_PARTS):
        tag, name, value = attribute.groups()
        name = tag if tag and name in _VALUE_NAMES else name
        parts.append(Part(name, role_of(name), value))
    return [part for part in parts if part.value.strip()]


def without_asides(text: str) -> str:
    """`text` without the tags that hold reasoning or repeat the input."""
    return _ELEMENT.sub(lambda tag: "\n" if role_of(tag[1]) <= KeyRole.INPUT else tag[0], text)


def read_parts(parts: list[Part], index: LabelIndex, noun: str) -> Reading | None:
    """The label in the parts that are most plainly the answer; None if no part is."""
    unread = None
    for role in sorted({part.role for part in parts if part.role >= KeyRole.INPUT}, reverse=True):
        peers = [part for part in parts if part.role == role]
        if role >= KeyRole.ANSWER:
            del peers[_EDGE_ANSWERS:-_EDGE_ANSWERS]  # each may be prose, which is slow to read
        plain = [part for part in peers if index.exactly(part.value)]
        readings = [(part, _read(part, index)) for part in plain or peers]
        named = {reading.label: part for part, reading in readings if reading.label is not None}
        if len(named) > 1:
            return Reading(None, NO_CHOICE)
        if named:
            label, part = named.popitem()
            return Reading(label, f"the {noun} “{part.name}”", from_prose=not plain)
        if role >= KeyRole.ANSWER:
            unread = readings[0][1]
            # A `conclusion` may be a mere remark beside the `label`.
            if role == KeyRole.ANSWER or len(peers[0].value.split()) <= 3:
                break
    return unread


def _read(part: Part, index: LabelIndex) -> Reading:
    """A part with a name of unknown meaning must be a label, with at most a gloss."""
    if label := index.exactly(part.value):
        return Reading(label, "")
    head = part.value.partition(" (")[0].partition(" - ")[0].partition(" — ")[0]
    if part.role < KeyRole.ANSWER and not index.exactly(head):
        return Reading(None, NO_LABEL)
    reading = read_prose(part.value, index)
    if reading.label is None and part.value.isdigit():
        return Reading(None, NOT_A_LABEL, part.value)
    return reading


def _role_within(outer: KeyRole, name: str) -> KeyRole:
    if name in _VALUE_NAMES or outer == KeyRole.ASIDE:
        return outer
    if outer == KeyRole.REASONING:  # an answer filed under reasoning is a last resort
        return KeyRole.INPUT if role_of(name) >= KeyRole.ANSWER else outer
    return role_of(name)


def _walk(name: str, role: KeyRole, value: Any, index: LabelIndex) -> Iterator[Part]:
    if role >= KeyRole.UNKNOWN and (best := _best_scored(value, index)):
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
            if isinstance(label, str) and role_of(key) >= KeyRole.UNKNOWN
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
    if isinstance(score, str) and score.rstrip(" %").replace(".", "", 1).isdecimal():
        return float(score.rstrip(" %"))
    return score if isinstance(score, int | float) else None


def label_of_flag(name: str, index: LabelIndex) -> str | None:
    """The label that a field such as `spam` or `is_spam` is about."""
    key = name_key(name)
    bare = key.removeprefix("is").removeprefix("est").removeprefix("has")
    return index.exactly(key) or index.exactly(bare)


def _flagged(name: str, value: bool, index: LabelIndex) -> str:
    """The label that `"is_spam": false` or `"answer": true` gives, or nothing."""
    if label := label_of_flag(name, index):
        return label if value else index.opposite(label) or ""
    return next((word for word in TRUTHS[value] if index.exactly(word)), "")
