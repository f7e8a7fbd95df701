"""Finds JSON objects in an answer, among fences and chatter."""

import json
import math
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from poncif import limits
from poncif.text import encodable_json

_OPENING = re.compile(r'(?:\[\s*+)?\{\s*+"')
# A string, possibly unterminated, or a bracket: enough to find where an object ends.
_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[{}\[\]]', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?>[^"\\]++|\\.)*+")|,\s*+(?=[}\]])', re.DOTALL)
_MOST_OBJECTS = 200
_MOST_RETRIES = 4
_LONGEST_INTEGER = 100


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


_DECODER = json.JSONDecoder(
    parse_float=_finite,
    parse_constant=_finite,
    parse_int=lambda text: int(text) if len(text) < _LONGEST_INTEGER else _finite(text),
    strict=False,  # models put raw line breaks in strings
)


def find_object(text: str, keys: Collection[str] = ()) -> dict[str, Any] | None:
    """The object that has the most of `keys`; of equals the last, since models correct themselves.

    Without `keys` it is the object with the most keys of its own. NaN and infinity are None.
    """
    # Most answers are the object alone, and need no scanning.
    if text[:1] + text[-1:] == "{}" and text.count("{") + text.count("[") <= limits.NESTING:
        try:
            whole: dict[str, Any] = _parsed(text)
            return whole
        except ValueError:
            pass
    best, best_rank = None, -1
    for candidate, _ in objects_in(text):
        rank = sum(key in candidate for key in keys) if keys else len(candidate)
        if rank >= best_rank:
            best, best_rank = candidate, rank
    return best


def objects_in(text: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each with its text. Outermost ones only: a part of a broken object or a list is no answer."""
    position = retries = 0
    for _ in range(_MOST_OBJECTS):
        if retries > _MOST_RETRIES or not (opening := _OPENING.search(text, position)):
            return
        start = opening.start()
        position = _end_of(text, start)
        match _decode(text[start:position]) if position else None:
            case (dict() as found) | [dict() as found]:
                yield found, text[start:position]
            case None:
                # What looked like its inside may be a second, whole attempt in a fence.
                position = position or len(text)
                if (fence := text.find("```", start, position)) >= 0:
                    position, retries = fence, retries + 1


def _end_of(text: str, start: int) -> int:
    """0 when it is never closed, or nested too deep."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = text[token.start()]
        if mark in "{[":
            depth += 1
            if depth > limits.NESTING:
                break
        elif mark in "}]":
            depth -= 1
            if depth == 0:
                return token.end()
    return 0


def _parsed(source: str) -> Any:
    """Only an escape can hold half an emoji, as a text that was cut does."""
    value = _DECODER.decode(source)
    return encodable_json(value) if "\\u" in source else value


def _decode(source: str) -> Any:
    with suppress(ValueError):
        return _parsed(source)
    with suppress(ValueError):
        return _parsed(_STRING_OR_TRAILING_COMMA.sub(r"\1", source))
    return None
