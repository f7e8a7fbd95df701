"""CSV and TSV, with whichever separator the file uses."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import count_special
from poncif.project.tables.grid import SAMPLE_ROWS, filled, find_header, table_from_grid
from poncif.project.tables.table import Table
from poncif.project.values import too_many

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_CHARACTERS = 256 * 1024
_NO_DELIMITER = "\uffff"


class _QuotingError(PoncifError):
    pass


def read_delimited(text: str, usual: str) -> Table:
    """`usual` is the separator that the file's extension promises."""
    csv.field_size_limit(limits.REQUEST_CHARACTERS)
    if declared := _DECLARATION.match(text):
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared and declared[1] not in '" ' else _detect(text, usual)
    quoted, padded = True, _is_padded(text, delimiter)
    try:
        grid, lines = _records(text, delimiter, quoted, padded)
    except _QuotingError:
        # Programs write tabs, and people write lists, with no thought for quoting.
        if delimiter not in ("\t", ""):
            raise
        quoted = False
        grid, lines = _records(text, delimiter, quoted, padded)
    table = table_from_grid("delimited", grid, lines)
    table.delimiter, table.quoted, table.padded = delimiter, quoted, padded
    return table


def starts_with_header(text: str) -> bool:
    """Whether a `.txt` file is in fact a spreadsheet's export."""
    first = text[:1000].lstrip("\n").partition("\n")[0].replace('"', "")
    tabbed, others = first.split("\t"), re.split("[,;]", first)
    return (len(tabbed) > 1 and count_special(tabbed) > 0) or count_special(others) > 1


def lines_of(text: str) -> Iterator[str]:
    """Each with its line end, one at a time: a list of them all would double the memory."""
    for line in _LINE.finditer(text):
        if line.end() - line.start() > 2 * limits.REQUEST_CHARACTERS:
            message = f"A line is over {2 * limits.REQUEST_CHARACTERS:,} characters."
            number = text.count("\n", 0, line.start()) + 1
            raise PoncifError(message, hint="Write one case a line.", line=number)
        yield line[0]


def _records(
    text: str, delimiter: str, quoted: bool, padded: bool
) -> tuple[list[list[str]], list[int]]:
    reader = csv.reader(
        lines_of(text),
        delimiter=delimiter or _NO_DELIMITER,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    grid, lines, line, count = [], [], 1, 0
    try:
        for cells in reader:
            grid.append(cells)
            lines.append(line)
            line = reader.line_num + 1
            count += len(cells)
            # Empty rows and columns are not dropped yet, hence the margin.
            if len(grid) > 3 * limits.CASES or count > 3 * limits.CELLS:
                raise too_many(f"{limits.CASES:,} rows or {limits.CELLS:,} cells")
    except csv.Error as error:
        if "field limit" in str(error):
            message = f"A cell is over {limits.REQUEST_CHARACTERS:,} characters."
            hint = "Shorten it, or close its quotation mark."
            raise PoncifError(message, hint=hint, line=line) from None
        raise _QuotingError(
            "A quotation mark in this row is not closed, or has text after it.",
            hint='Put the whole cell in quotes, and write each " inside it twice.',
            line=line,
        ) from None
    return grid, lines


def _is_padded(text: str, delimiter: str) -> bool:
    """Whether the header is typed as `text, label`, so that the space belongs to no cell."""
    if not delimiter:
        return False
    sample = _sample(text, delimiter)
    later = sample[find_header(sample)][1:] if sample else []
    return bool(later) and all(cell.startswith(" ") for cell in later)


def _sample(text: str, delimiter: str) -> list[list[str]]:
    def rows() -> Iterator[list[str]]:
        with suppress(csv.Error):
            yield from csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter)

    return list(islice(rows(), SAMPLE_ROWS))


def _detect(text: str, usual: str) -> str:
    fits = {mark: _fit(_sample(text, mark)) for mark in dict.fromkeys((usual, "\t", ";", ",", "|"))}
    best = max(fits, key=fits.__getitem__)
    return best if any(fits[best]) else ""


def _fit(grid: list[list[str]]) -> tuple[int, float, bool, int]:
    """How well a separator explains the file: known names, even rows, no title, width."""
    at = find_header(grid)
    if not grid or len(header := grid[at]) < 2:
        return 0, 0, False, 0
    special = count_special(header)
    rows = [row for row in grid[at + 1 :] if filled(row)]
    even = sum(len(row) == len(header) for row in rows) / len(rows) if rows else 1
    titles = [row for row in grid[:at] if filled(row)]
    if titles and not special:
        # One name above texts that hold commas is a single column, not a title above a table.
        named = any(len(row) == 1 and count_special(row) for row in titles)
        prose = header[1].startswith(" ") and len(grid[at - 1]) == 1
        if named or prose or even < 0.8:
            return 0, 0, False, 0
    return special, even, not titles, len(header)
