"""Finds JSON objects in an answer, among fences and chatter."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from poncif import limits

_OBJECT_START = re.compile(r'\{\s*"')
# A string, possibly unterminated, or a bracket: enough to find where an object ends.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.DOTALL)
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+")|,\s*+(?=[}\]])', re.DOTALL)
_THINKING = re.compile(r"\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_MOST_ATTEMPTS = 200
# Not strict: models put raw line breaks in strings.
_DECODER = json.JSONDecoder(strict=False)


def find_object(text: str, keys: Collection[str] = ()) -> dict[str, Any] | None:
    """The object that has the most of `keys`; of equals the last, since models correct themselves.

    Without `keys` it is the object with the most keys of its own.
    """
    best, best_rank = None, -1
    for candidate in _objects(text):
        rank = sum(key in candidate for key in keys) if keys else len(candidate)
        if rank >= best_rank:
            best, best_rank = candidate, rank
    return best


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Outermost objects only: a part of a broken object is not an answer."""
    thinking = _THINKING.match(text)
    position = thinking.end() if thinking else 0
    for _ in range(_MOST_ATTEMPTS):
        opening = _OBJECT_START.search(text, position)
        if opening is None:
            return
        found, position = _object_at(text, opening.start())
        if found is not None:
            yield found


def _object_at(text: str, start: int) -> tuple[dict[str, Any] | None, int]:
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
                return _decode(text[start : token.end()]), token.end()
    # Never closed. A later fence may hold a second, whole attempt.
    fence = text.find("```", start)
    return None, fence if fence >= 0 else len(text)


def _decode(source: str) -> dict[str, Any] | None:
    for repair in (False, True):
        attempt = _STRING_OR_TRAILING_COMMA.sub(r"\1", source) if repair else source
        try:
            found: dict[str, Any] = _DECODER.decode(attempt)
        except ValueError:
            continue
        return found
    return None
