"""Edits CSV, TSV and plain lines."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from poncif.errors import PoncifError
from poncif.project.files import Decoded
from poncif.project.tables import Table
from poncif.project.values import as_text

_QUOTED = r'"(?>[^"]++|"")*+"'
_FORMULA = re.compile(r"=|[-+@]\S*[(|]")


class DelimitedEditor:
    def __init__(self, file: Decoded, table: Table) -> None:
        self._file = file
        self._table = table
        self._starts = [0]
        for line in file.lines():
            self._starts.append(self._starts[-1] + len(line))
        # A single column has no delimiter until a second one is added.
        self._delimiter = table.delimiter or ","
        self._gap = " " * table.padded
        plain = rf"[^{re.escape(table.delimiter)}\r\n]*"
        self._cell = re.compile(f"{self._gap and ' *'}{_QUOTED}|{plain}" if table.quoted else plain)
        self._quotes_all = table.quoted and all(
            cell.lstrip().startswith('"') for cell in self._cells(table.header_line)
        )

    def with_cell(self, row: int, column: str, value: Any) -> bytes:
        header = self._header([column])
        changes = {self._table.lines[row]: {header.index(column): as_text(value)}}
        return self._file.encode(self._changed(header, changes))

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes:
        header = self._header([name for record in records for name in record])
        rows = (
            self._delimiter.join(
                self._written(_inert(as_text(record.get(name))), place)
                for place, name in enumerate(header)
            )
            for record in records
        )
        return self._file.encode(Decoded(self._changed(header, {})).extended(rows))

    def _header(self, needed: list[str]) -> list[str]:
        header = self._table.header
        return header + [name for name in dict.fromkeys(needed) if name not in header]

    def _changed(self, header: list[str], changes: dict[int, dict[int, str]]) -> str:
        """`changes` is line → place → text."""
        table, raw = self._table, self._file.raw
        if added := dict(list(enumerate(header))[len(table.header) :]):
            blanks = dict.fromkeys(added, "")
            changes = {line: blanks | changes.get(line, {}) for line in table.lines}
            changes[table.header_line] = added
        pieces, done = [], 0
        for line in sorted(changes):
            cells, start = self._cells(line), self._starts[line - 1]
            pieces.append(raw[done:start])
            done = start + len(table.delimiter.join(cells))
            if added and not table.delimiter:
                cells = [self._delimited_at_last(cells[0])]
            cells += [""] * (max(changes[line]) + 1 - len(cells))
            for place, text in changes[line].items():
                cells[place] = self._written(text, place, cells[place])
            pieces.append(self._delimiter.join(cells))
        return "".join(pieces) + raw[done:]

    def _cells(self, line: int) -> list[str]:
        """A row's cells as they are written, quotes included."""
        raw, position, cells = self._file.raw, self._starts[line - 1], []
        while cell := self._cell.match(raw, position):
            cells.append(cell[0])
            position = cell.end() + 1
            if not self._table.delimiter or raw[cell.end() : position] != self._table.delimiter:
                break
        return cells

    def _written(self, text: str, place: int, old: str = "") -> str:
        gap = self._gap if place else ""
        if self._table.delimiter and not self._table.quoted:
            return gap + re.sub(r"[\t\r\n]+", " ", text)
        must = text.startswith(" ") or any(mark in text for mark in (self._delimiter, '"', "\n"))
        quote = must or self._quotes_all or old.lstrip().startswith('"')
        return gap + (_quoted(text) if quote else text)

    def _delimited_at_last(self, cell: str) -> str:
        if self._table.quoted and cell.startswith('"'):
            return cell
        return _quoted(cell) if self._delimiter in cell or '"' in cell else cell


class LinesEditor:
    def __init__(self, file: Decoded) -> None:
        self._file = file

    def with_cell(self, row: int, column: str, value: Any) -> NoReturn:
        hint = "Save it as CSV, with the columns text and label."
        raise PoncifError(f"A file of plain lines has no place for '{column}'.", hint=hint)

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes:
        for record in records:
            for column in record.keys() - {"text"}:
                self.with_cell(0, column, record[column])
        lines = (" ".join(as_text(record["text"]).split("\n")) for record in records)
        return self._file.encode(self._file.extended(lines))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _inert(text: str) -> str:
    """A space keeps a spreadsheet from running a model's text as a formula."""
    return f" {text}" if _FORMULA.match(text) else text
