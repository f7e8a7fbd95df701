"""Spreadsheets: the first visible sheet that holds cases."""

import datetime
import io
import re
import zipfile
import zlib
from array import array
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import count_special
from poncif.project.files import with_plain_line_ends
from poncif.project.tables.grid import SAMPLE_ROWS, filled, find_header, table_from_grid
from poncif.project.tables.table import Table
from poncif.project.values import too_many

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*+>')
_STRINGS = "xl/sharedStrings.xml"
_STRING = re.compile(rb"<(?:\w+:)?si(?:/>|>.*?(?:</(?:\w+:)?si>|\Z))", re.DOTALL)
_SHARED_CELL = re.compile(rb' t="s"[^<>]*+><(?:\w+:)?v>([0-9]{1,10})<')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*+)>")
_ODS_COUNT = re.compile(rb'-repeated="([0-9]{1,18})"')


def read_workbook(data: bytes) -> Table:
    _check_size(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(book, name) for name in shown}
    except CalamineError as error:
        hint = "Save it again as .xlsx, with no password."
        raise PoncifError(f"Cannot read this workbook: {error}.", hint=hint) from None
    used = [name for name, grid in grids.items() if any(map(filled, grid))]
    if not used:
        return Table("workbook", [], [], [])
    name = max(used, key=lambda name: _promise(grids[name]))
    table = table_from_grid("workbook", grids[name], range(1, len(grids[name]) + 1))
    table.container = name
    if len(used) > 1:
        table.notices.append(f"Of {len(used)} sheets, only '{name}' is read.")
    return table


def _promise(grid: list[list[str]]) -> tuple[int, bool]:
    """A sheet of cases has known columns and rows below them, unlike a cover sheet."""
    at = find_header(grid)
    return count_special(grid[at]), sum(filled(row) > 0 for row in grid[at:][:SAMPLE_ROWS]) > 2


def _check_size(data: bytes) -> None:
    """Each sheet is read as a full grid, so one stray cell far away could take all the memory."""
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
            raise _unpacks_too_far()
        names = archive.namelist()
        if names and not any(name.startswith("xl/") or name == "content.xml" for name in names):
            what = "a Word document" if "word/document.xml" in names else "a ZIP archive"
            hint = "Unpack it, or save its cases as .xlsx or CSV."
            raise PoncifError(f"This is {what}, not a workbook.", hint=hint)
        strings = archive.read(_STRINGS) if _STRINGS in names else b""
        sizes = array("L", (found.end() - found.start() for found in _STRING.finditer(strings)))
        cells = text = 0
        for name in names:
            if name.startswith("xl/worksheets/"):
                sheet = archive.read(name)
                # Cells need not say where they are.
                unplaced = sheet.count(b"<c>") + sheet.count(b"<c t=")
                cells += max(_checked_extent(*_xlsx_extent(sheet), cells), unplaced)
                if cells > limits.SHEET_CELLS:
                    raise too_many(f"{limits.SHEET_CELLS:,} cells")
                # A text that many cells share is stored once, and read once for each.
                used = (int(found[1]) for found in _SHARED_CELL.finditer(sheet))
                text += sum(sizes[number] for number in used if number < len(sizes))
            elif name == "content.xml":
                _check_ods(archive.read(name))
        if text > limits.UNPACKED_WORKBOOK_BYTES:
            raise _unpacks_too_far()


def _unpacks_too_far() -> PoncifError:
    most = limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE
    return PoncifError(f"This workbook unpacks to over {most} MB.", hint="Use a sample of it.")


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    """The last column and the last row that hold a value."""
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    return max((column_number(letters.decode()) for letters in columns), default=0), rows


def _check_ods(content: bytes) -> None:
    """This format writes a run of equal rows or cells once, with a count."""
    cells = text = row = column = last_row = last_column = 0
    rows_alike = 1
    for tag in _ODS_TAG.finditer(content):
        counted = _ODS_COUNT.search(tag[2])
        count = int(counted[1]) if counted else 1
        if tag[1] == b"table":
            cells += last_row * last_column
            row = last_row = last_column = 0
        elif tag[1] == b"table-row":
            row, column, rows_alike = row + count, 0, count
        else:
            column += count
            if b"value-type" in tag[2]:
                last_row, last_column = row, max(last_column, column)
                _checked_extent(last_column, last_row, cells)
                if count * rows_alike > 1 and not tag[2].endswith(b"/"):
                    end = content.find(b"</table:" + tag[1], tag.end())
                    text += (end - tag.end()) * count * rows_alike
    if text > limits.UNPACKED_WORKBOOK_BYTES:
        raise _unpacks_too_far()


def _checked_extent(columns: int, rows: int, earlier_cells: int) -> int:
    if earlier_cells + columns * rows > limits.SHEET_CELLS:
        reach = f"{column_letters(columns)}{rows}"
        message = f"A sheet reaches {reach}, which makes over {limits.SHEET_CELLS:,} cells in all."
        raise PoncifError(
            message, hint="Delete any stray cells and other sheets, or save it as CSV."
        )
    return columns * rows


def column_letters(number: int) -> str:
    """1 is `A` and 27 is `AA`."""
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def column_number(letters: str) -> int:
    """`A` is 1 and `AA` is 27."""
    return sum((ord(one) - ord("A") + 1) * 26**rank for rank, one in enumerate(reversed(letters)))


def _grid(book: CalamineWorkbook, name: str) -> list[list[str]]:
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    return [[_shown(cell) for cell in row] for row in rows]


def _shown(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return with_plain_line_ends(str(cell))
