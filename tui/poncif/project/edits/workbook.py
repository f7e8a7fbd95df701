"""Edits the XML of one sheet of an .xlsx file.

Libraries that load and save a whole workbook drop its charts and the results of its formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from poncif.errors import PoncifError
from poncif.project.edits.workbook_ranges import Growth
from poncif.project.tables import Table
from poncif.project.tables.workbook import ZIP_ERRORS, column_letters, column_number
from poncif.project.values import as_text

_DATA = re.compile(r"<((?:\w+:)?)sheetData>(.*)</\1sheetData>", re.DOTALL)
_ROW = re.compile(r"<((?:\w+:)?row)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?c)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
_FORMULA = re.compile(r"<(?:\w+:)?f[ >/]")
_REFERENCE = re.compile(r"""\sr=["']([A-Z]*)(\d+)["']""")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_SPANS = re.compile(r"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(r"<(?:\w+:)?dimension\b[^>]*/>")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Cells = dict[int, dict[int, Any]]
"""Row number → place → value."""


class WorkbookEditor:
    def __init__(self, data: bytes, table: Table) -> None:
        self._data = data
        self._table = table

    def with_cell(self, row: int, column: str, value: Any) -> bytes:
        return self._with({self._table.lines[row]: {column: value}})

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes:
        return self._with(dict(enumerate(records, self._table.lines[-1] + 1)))

    def _with(self, records: Mapping[int, Mapping[str, Any]]) -> bytes:
        header = list(self._table.header)
        cells: Cells = {}
        for line, record in records.items():
            for name, value in record.items():
                if name not in header:
                    cells.setdefault(self._table.header_line, {})[len(header)] = name
                    header.append(name)
                cells.setdefault(line, {})[header.index(name)] = value
        table = self._table
        growth = Growth(table.header_line, table.lines[-1], max(cells), len(table.header), header)
        try:
            return self._repacked(cells, growth)
        except (*ZIP_ERRORS, KeyError, ElementTree.ParseError):
            message = "This workbook can be read, but not changed."
            raise PoncifError(message, hint="Save it again as .xlsx.") from None

    def _repacked(self, cells: Cells, growth: Growth) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(packed, "w") as new:
            sheet = _sheet_path(old, self._table.container)
            tables = _table_paths(old, sheet)
            for entry in old.infolist():
                content = old.read(entry)
                if entry.filename == sheet:
                    content = growth.of_filter(_edited_sheet(content.decode(), cells)).encode()
                elif entry.filename in tables:
                    content = growth.of_table(content.decode()).encode()
                new.writestr(entry, content)
        return packed.getvalue()


def _sheet_path(archive: zipfile.ZipFile, name: str | None) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    ids = {s.get("name"): v for s in sheets for key, v in s.items() if key.endswith("}id")}
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return posixpath.normpath(posixpath.join("/xl", targets[ids[name]])).lstrip("/")


def _table_paths(archive: zipfile.ZipFile, sheet: str) -> set[str]:
    """The parts that describe what "Format as Table" made on this sheet."""
    folder, name = posixpath.split(sheet)
    if (listing := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return set()
    links = ElementTree.fromstring(archive.read(listing))
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/table"))
    return {posixpath.normpath(posixpath.join("/", folder, one)).lstrip("/") for one in targets}


def _edited_sheet(xml: str, cells: Cells) -> str:
    if not (data := _DATA.search(xml)):
        raise KeyError("sheetData")
    prefix, found = data[1], dict(_numbered(_ROW, data[2]))
    rows = {number: row[0] for number, row in found.items()}
    for number, values in cells.items():
        old = found.get(number)
        attributes = _SPANS.sub("", old[2]) if old else f' r="{number}"'
        inner = _edited_row((old and old[3]) or "", number, values, prefix)
        rows[number] = f"<{prefix}row{attributes}>{inner}</{prefix}row>"
    # The dimension is optional, and some readers would stop at a stale one.
    before = _DIMENSION.sub("", xml[: data.start(2)])
    return before + "".join(rows[number] for number in sorted(rows)) + xml[data.end(2) :]


def _edited_row(xml: str, line: int, values: dict[int, Any], prefix: str) -> str:
    found = dict(_numbered(_CELL, xml))
    cells = {number: cell[0] for number, cell in found.items()}
    for place, value in values.items():
        old, reference = found.get(place + 1), f"{column_letters(place + 1)}{line}"
        if old and _FORMULA.search(old[0]):
            raise PoncifError(f"The cell {reference} holds a formula.", hint="Change it yourself.")
        style = _STYLE.search(old[2]) if old else None
        opening = f'<{prefix}c r="{reference}"{style[0] if style else ""}'
        cells[place + 1] = f"{opening}{_content(value, prefix)}</{prefix}c>"
    return "".join(cells[number] for number in sorted(cells))


def _content(value: Any, prefix: str) -> str:
    if isinstance(value, int):
        return f"><{prefix}v>{value}</{prefix}v>"
    text = _NOT_XML.sub(lambda odd: f"_x{ord(odd[0]):04X}_", escape(as_text(value)))
    inline = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    return f' t="inlineStr">{inline}'


def _numbered(element: re.Pattern[str], xml: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Rows by number, or cells by column, from 1. One with no reference follows the last."""
    number = 0
    for match in element.finditer(xml):
        number += 1
        if reference := _REFERENCE.search(match[2]):
            number = column_number(reference[1]) or int(reference[2])
        yield number, match
