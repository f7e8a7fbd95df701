"""Spreadsheets: the first visible sheet that holds cases."""

import datetime
import io
import re
import zipfile
import zlib
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import count_special
from poncif.project.files import with_plain_line_ends
from poncif.project.tables.grid import SAMPLE_ROWS, filled, find_header, table_from_grid
from poncif.project.tables.table import Table

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*+>')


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
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
            most = limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE
            raise PoncifError(f"This workbook unpacks to over {most} MB.", hint="Save it as CSV.")
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                _check_extent(archive.read(name))


def _check_extent(sheet: bytes) -> None:
    """A sheet is read as a full grid, so one stray cell far away could take all the memory."""
    if not (cells := _FILLED_CELL.findall(sheet)):
        return
    letters = max({letters.decode() for letters, _ in cells}, key=column_number)
    rows = max(int(row) for _, row in cells)
    if column_number(letters) * rows > limits.SHEET_CELLS:
        message = f"A sheet reaches {letters}{rows}, which is over {limits.SHEET_CELLS:,} cells."
        raise PoncifError(message, hint="Delete any stray cells, or save it as CSV.")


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
