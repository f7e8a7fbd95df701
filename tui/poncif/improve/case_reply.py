"""Reads drafted cases out of a writer's reply."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from poncif.improve.reply import is_refusal
from poncif.project.columns import find_column, label_column
from poncif.text import printable

_OPENING = re.compile(r'\{\s*"|\[\s*["{]')
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_MOST_ATTEMPTS = 500
_DECODER = json.JSONDecoder(strict=False)


def read_cases(reply: str, columns: Sequence[str]) -> Iterator[tuple[dict[str, str], str]]:
    """Each case's cells, and the label that it claims if any. JSON is asked for; a list will do."""
    items = [item for value in _json_values(reply) for item in _items(value, columns)]
    for item in items or _lines(reply):
        given = item if isinstance(item, dict) else {columns[0]: item}
        cells = {name: _cell(given.get(find_column(name, given))) for name in columns}
        if all(cells.values()):
            yield cells, _cell(given.get(label_column(given)))


def _json_values(reply: str) -> Iterator[Any]:
    position = 0
    for _ in range(_MOST_ATTEMPTS):
        if (opening := _OPENING.search(reply, position)) is None:
            return
        try:
            value, position = _DECODER.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            position = opening.start() + 1  # a list that was cut short still holds whole cases
        else:
            yield value


def _items(value: Any, columns: Sequence[str]) -> list[Any]:
    if isinstance(value, dict) and not find_column(columns[0], value):
        return next((inner for inner in value.values() if isinstance(inner, list)), [])
    return value if isinstance(value, list) else [value]


def _lines(reply: str) -> list[str]:
    if is_refusal(reply):
        return []
    lines = [line.strip() for line in reply.splitlines()]
    listed = [line[bullet.end() :] for line in lines if (bullet := _BULLET.match(line))]
    bare = [line for line in lines if re.match(r'[\w"«“¿¡]', line) and not line.endswith(":")]
    # A single bare line is the writer talking.
    return [line.strip('"«»“”, ') for line in listed or (bare if len(bare) > 1 else [])]


def _cell(value: Any) -> str:
    return printable(str(value)).strip() if isinstance(value, str | int | float) else ""
