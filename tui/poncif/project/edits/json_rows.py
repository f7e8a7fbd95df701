"""Edits JSON and JSON Lines."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from poncif.project.files import Decoded, with_plain_line_ends
from poncif.project.tables import Table
from poncif.project.tables.structured import (
    json_members,
    json_pairs,
    json_values,
    key_for,
    list_start,
)

_NO_CASE = re.compile(r"null|NaN|\{\s*\}")
_OPENING = re.compile(r"\{(\s*)\"(?:[^\"\\]|\\.)*\"(\s*:\s*)")


class JsonEditor:
    def __init__(self, file: Decoded, table: Table) -> None:
        self._file = file
        self._table = table
        raw = file.raw
        spans = [range(start, end) for _, start, end in json_values(raw)]
        if table.format == "json":
            spans = json_members(raw, list_start(raw, spans[0].start, table.container))
        self._last = spans[-1]
        self._rows = [span for span in spans if not _NO_CASE.fullmatch(raw, span.start, span.stop)]
        self._escapes = raw.isascii() and "\\u" in raw

    def with_cell(self, row: int, column: str, value: Any) -> bytes:
        span, raw = self._rows[row], self._file.raw
        if (wrapper := self._table.wrapper) and column in self._table.wrapped:
            beside = json_pairs(raw, span.start)
            span = span if key_for(column, beside) else beside[wrapper]
        if raw[span.start] != "{":
            name = "messages" if raw[span.start] == "[" else "text"
            cell = self._table.rows[row][self._table.columns[name]]
            text = self._object({name: cell, column: value}, span)
        elif key := key_for(column, pairs := json_pairs(raw, span.start)):
            span, text = pairs[key], self._dumped(value)
        else:
            comma, colon, _ = self._style(span)
            end = max(pair.stop for pair in pairs.values())
            span, text = range(end, end), comma + self._dumped(column) + colon + self._dumped(value)
        return self._file.encode(self._file.spliced(span.start, span.stop, text))

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes:
        model, end = self._rows[-1], self._last.stop
        texts = [self._object(self._nested(record), model) for record in records]
        if self._table.format == "jsonl":
            return self._file.encode(self._file.extended(texts))
        comma = "," + (self._space_before(self._last.start) or " ")
        return self._file.encode(self._file.spliced(end, end, comma + comma.join(texts)))

    def _nested(self, record: Mapping[str, Any]) -> Mapping[str, Any]:
        if (wrapper := self._table.wrapper) is None:
            return record
        inside = {key: cell for key, cell in record.items() if key in self._table.wrapped}
        return {key: cell for key, cell in record.items() if key not in inside} | {wrapper: inside}

    def _object(self, record: Mapping[str, Any], model: range) -> str:
        """Laid out like the item at `model`."""
        if self._file.raw[model.start] != "{" and list(record) == ["text"]:
            return self._dumped(record["text"])
        comma, colon, opening = self._style(model)
        closing = self._space_before(model.stop - 1) if opening else ""
        pairs = (self._dumped(key) + colon + self._dumped(value) for key, value in record.items())
        return f"{{{opening}{comma.join(pairs)}{closing}}}"

    def _style(self, model: range) -> tuple[str, str, str]:
        """What follows a value, a key, and the opening brace."""
        if not (match := _OPENING.match(self._file.raw, model.start)):
            return ", ", ": ", ""
        opening, colon = with_plain_line_ends(match[1]), match[2]
        return "," + (opening or " " * colon.endswith(" ")), colon, opening

    def _space_before(self, position: int) -> str:
        before = self._file.raw[max(position - 200, 0) : position]
        return with_plain_line_ends(before[len(before.rstrip()) :])

    def _dumped(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self._escapes)
