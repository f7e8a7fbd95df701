"""JSON, JSON Lines and YAML: a list of objects, or of plain texts."""

import json
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import find_column, input_column
from poncif.project.tables.assert_lists import assertion_cells
from poncif.project.tables.layouts import frame_records, is_conversation, unwrapped
from poncif.project.tables.table import Format, Table, check_size
from poncif.project.values import number_as_typed, too_deep, too_many
from poncif.text import encodable, encodable_json

DECODER = json.JSONDecoder(
    parse_int=number_as_typed,
    parse_float=number_as_typed,
    parse_constant=lambda _: None,  # NaN is how data frames write an empty cell
    strict=False,
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|(?://|#).*)*")
_PUNCTUATION = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"(?>[^"\\\n]++|\\.)*+"?')
_USUAL_KEYS = ("cases", "tests", "testData", "data", "rows", "items", "examples", "records")


def read_json(text: str, *, one_a_line: bool) -> Table:
    """One document or one a line. `one_a_line` is what the extension says, which is often wrong."""
    _check_count(text)
    found = list(islice(json_values(text), 2 * limits.CASES))
    check_size(len(found), 1, None)
    if len(found) == 1:
        value, start, end = found[0]
        may_be_a_case = one_a_line and text.find("\n", start, end) < 0
        if (records := frame_records(value, may_be_a_case=may_be_a_case)) is not None:
            return _frame("json", records)
        key = _container(value, may_be_a_case=may_be_a_case)
        if key is not None or (isinstance(value, list) and not is_conversation(value)):
            items = value if key is None else value[key]
            check_size(len(items), 1, None)
            starts = [item.start for item in json_members(text, list_start(text, start, key))]
            table = _table("json", items, _lines_at(text, starts), value)
            table.container = key
            return table
    values, starts = [value for value, _, _ in found], [start for _, start, _ in found]
    del found
    return _table("jsonl", values, _lines_at(text, starts))


def read_yaml_list(text: str) -> Table:
    from poncif.project.yaml_reader import read_yaml

    document = read_yaml(text, typed=True)
    if (records := frame_records(document.value, may_be_a_case=False)) is not None:
        return _frame("yaml", records)
    key = _container(document.value, may_be_a_case=False)
    items = (document.value or []) if key is None else document.value[key]
    if not isinstance(items, list):
        raise PoncifError("This is not a list of cases.", hint="Start each with '- '.", line=1)
    within = () if key is None else (key,)
    if key == "tests" and any(str(item).startswith("file://") for item in items):
        raise _tests_elsewhere()
    lines = [document.line_of(*within, number) or 0 for number in range(len(items))]
    table = _table("yaml", items, lines, document.value)
    table.container = key
    return table


def _tests_elsewhere() -> PoncifError:
    return PoncifError("This file only points to its tests.", hint="Give the file that holds them.")


def _check_count(text: str) -> None:
    """Before parsing, since three bytes of JSON can take a hundred of memory."""

    def values(code: str) -> int:
        return code.count(",") + code.count("[") + code.count("{")

    if values(text) <= limits.CELLS:
        return
    count, end = 0, 0
    for strings, string in enumerate(_STRING.finditer(text)):
        count += values(text[end : string.start()])
        end = string.end()
        if max(count, strings // 2) > limits.CELLS:
            break
    if count + values(text[end:]) > limits.CELLS:
        raise too_many(f"{limits.CELLS:,} values")


def _frame(kind: Format, records: list[Any]) -> Table:
    table = _table(kind, records, [0] * len(records))
    table.layout = "a data frame"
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


def _container(value: Any, *, may_be_a_case: bool) -> str | None:
    """The key of the list in `{"cases": […]}`; None when the object is itself a case."""
    if not isinstance(value, dict):
        return None
    if "prompts" in value and not isinstance(value.get("tests", []), list):
        raise _tests_elsewhere()
    lists = [k for k, item in value.items() if isinstance(item, list) and not is_conversation(item)]
    if may_be_a_case:
        return "cases" if "cases" in lists and not input_column(value) else None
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


def _table(kind: Format, items: list[Any], lines: Sequence[int], document: Any = None) -> Table:
    check_size(len(items), 1, None)
    table = Table(kind, [], [], [])
    records = []
    for number, line in enumerate(lines):
        if (item := items[number]) is not None and item != {}:
            items[number] = _record(item, line)  # in place, or the file would be in memory twice
            records.append(items[number])
            table.lines.append(line)
    if flat := unwrapped(records):
        table.records = records
        records, table.notices, table.layout = flat.records, flat.notices, flat.layout
        table.wrapper, table.wrapped = flat.wrapper, [key.strip() for key in flat.columns]
        if flat.wrapper == "vars":
            default = document.get("defaultTest") if isinstance(document, dict) else None
            for record, test, line in zip(records, table.records, table.lines, strict=True):
                record.update(assertion_cells(test, default, line))
    places: dict[str, int] = {}
    for record, line in zip(records, table.lines, strict=True):
        for key in record:
            if key not in places:
                places[key] = _place(table.header, key, record)
                check_size(len(records), len(table.header), line)
    for record in records:
        row = [""] * len(table.header)
        for key, value in record.items():
            if value is not None:
                row[places[key]] = value
        table.rows.append(row)
    return table


def _record(item: Any, line: int) -> dict[str, Any]:
    if is_conversation(item):
        item = {"messages": item}
    elif isinstance(item, list):
        hint = 'Write each case as an object, such as {"text": "…"}; in pandas, orient="records".'
        raise PoncifError("This case is a list.", hint=hint, line=line)
    elif not isinstance(item, dict):
        item = {"text": item}
    for value in item.values():
        if isinstance(value, dict | list):
            _check_depth(value, line)
    # Each line of a JSONL file is decoded with its own copies of the keys.
    return {sys.intern(encodable(key)): encodable_json(value) for key, value in item.items()}


def _place(header: list[str], key: str, record: dict[str, Any]) -> int:
    """`Text` in one object and `text` in the next are one column."""
    for place, name in enumerate(header):
        if name.casefold() == key.strip().casefold() and name not in record:
            return place
    header.append(key.strip())
    return len(header) - 1


def _check_depth(value: Any, line: int) -> None:
    level = [value]
    for _ in range(limits.NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise too_deep(line)
