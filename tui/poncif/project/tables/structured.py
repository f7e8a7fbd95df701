"""JSON, JSON Lines and YAML: a list of objects, or of plain texts."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from poncif import limits
from poncif.analysis.json_finder import without_half_pairs
from poncif.errors import PoncifError
from poncif.project.columns import find_column, input_column
from poncif.project.tables.table import Format, Table, check_width
from poncif.project.values import number_as_typed, too_deep

DECODER = json.JSONDecoder(
    parse_int=number_as_typed,
    parse_float=number_as_typed,
    parse_constant=lambda _: None,  # NaN is how data frames write an empty cell
    strict=False,
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|(?://|#).*)*")
_PUNCTUATION = re.compile(r"[\s,:]*")
_USUAL_KEYS = ("cases", "tests", "data", "rows", "items", "examples")


def read_json(text: str) -> Table:
    """One document or one a line: the extension often says the other."""
    text = without_half_pairs(text)
    found = list(json_values(text))
    if len(found) == 1:
        value, start, _ = found[0]
        key = _container(value)
        if key is not None or isinstance(value, list):
            starts = [item.start for item in json_members(text, list_start(text, start, key))]
            items = value if key is None else value[key]
            table = _table("json", items, _lines_at(text, starts))
            table.container = key
            return table
    values = [value for value, _, _ in found]
    return _table("jsonl", values, _lines_at(text, [start for _, start, _ in found]))


def read_yaml_list(text: str) -> Table:
    from poncif.project.yaml_reader import read_yaml

    document = read_yaml(text, typed=True)
    key = _container(document.value)
    items = (document.value or []) if key is None else document.value[key]
    if not isinstance(items, list):
        raise PoncifError("This is not a list of cases.", hint="Start each with '- '.", line=1)
    within = () if key is None else (key,)
    table = _table("yaml", items, [document.lines[*within, n] for n in range(len(items))])
    table.container = key
    return table


def json_values(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each top-level value, with where it starts and ends."""
    end = 0
    while (start := _skip(_BETWEEN_VALUES, text, end)) < len(text):
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A row that is cut short is only noticed on the next one.
            one_a_line = text.startswith('{"', start)
            line = text.count("\n", 0, start) + 1 if one_a_line else error.lineno
            message = f"Invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}."
            hint = "Look for a missing quote or bracket, or a stray comma."
            raise PoncifError(message, hint=hint, line=line) from None
        except RecursionError:
            raise too_deep(text.count("\n", 0, start) + 1) from None
        yield value, start, end


def json_members(text: str, opening: int) -> list[range]:
    """The spans of a valid array's items, or of an object's keys and values in turn."""
    spans, end = [], opening + 1
    while text[start := _skip(_PUNCTUATION, text, end)] not in "]}":
        end = DECODER.raw_decode(text, start)[1]
        spans.append(range(start, end))
    return spans


def json_pairs(text: str, opening: int) -> dict[str, range]:
    """Key → the span of its value."""
    spans = json_members(text, opening)
    pairs = zip(spans[::2], spans[1::2], strict=True)
    return {DECODER.raw_decode(text, key.start)[0]: value for key, value in pairs}


def list_start(text: str, start: int, key: str | None) -> int:
    return start if key is None else json_pairs(text, start)[key].start


def key_for(column: str, keys: Collection[str]) -> str | None:
    """How one object spells a column's name."""
    if column in keys:
        return column
    return next((key for key in keys if key.strip().casefold() == column.casefold()), None)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _container(value: Any) -> str | None:
    """The key of the list in `{"cases": […]}`; None when the object is itself a case."""
    if not isinstance(value, dict):
        return None
    lists = [key for key, item in value.items() if isinstance(item, list)]
    if not lists or ((own := input_column(value)) and own not in lists):
        return None
    usual = next(filter(None, (find_column(name, lists) for name in _USUAL_KEYS)), None)
    if usual or len(value) == 1:
        return usual or str(lists[0])
    of_objects = [key for key in lists if value[key] and isinstance(value[key][0], dict)]
    if len(of_objects) > 1 or len(lists) == len(value):
        message = f"There are several lists here: {', '.join(lists[:5])}."
        raise PoncifError(message, hint="Keep one list with an object for each case.", line=1)
    return of_objects[0] if of_objects else None


def _lines_at(text: str, offsets: Sequence[int]) -> list[int]:
    lines, line, previous = [], 1, 0
    for offset in offsets:
        line += text.count("\n", previous, offset)
        lines.append(line)
        previous = offset
    return lines


def _table(kind: Format, items: list[Any], lines: Sequence[int]) -> Table:
    table = Table(kind, [], [], [])
    places: dict[str, int] = {}
    for item, line in zip(items, lines, strict=True):
        if isinstance(item, list):
            hint = 'Write each case as an object, such as {"text": "…"}.'
            raise PoncifError("This case is a list.", hint=hint, line=line)
        if item is None or item == {}:
            continue
        record = item if isinstance(item, dict) else {"text": item}
        for key in record:
            if key not in places:
                places[key] = _place(table.header, key, record, line)
        row = [""] * len(table.header)
        for key, value in record.items():
            if isinstance(value, dict | list):
                _check_depth(value, line)
            row[places[key]] = "" if value is None else value
        table.rows.append(row)
        table.lines.append(line)
    for row in table.rows:
        row += [""] * (len(table.header) - len(row))
    return table


def _place(header: list[str], key: str, record: dict[str, Any], line: int) -> int:
    """`Text` in one object and `text` in the next are one column."""
    for place, name in enumerate(header):
        if name.casefold() == key.strip().casefold() and name not in record:
            return place
    header.append(key.strip())
    check_width(len(header), line)
    return len(header) - 1


def _check_depth(value: Any, line: int) -> None:
    level = [value]
    for _ in range(limits.NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise too_deep(line)
