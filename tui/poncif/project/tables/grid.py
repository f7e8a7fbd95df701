"""Finds the header and the rows in a sheet of cells that may start with a title."""

from collections.abc import Sequence

from poncif.errors import PoncifError
from poncif.project.columns import count_special
from poncif.project.tables.table import Format, Table, check_size
from poncif.text import one_line, plural

SAMPLE_ROWS = 60
_TITLE_ROWS = 12


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(grid: Sequence[Sequence[str]]) -> int:
    """The index of the header: the first row that is not a title or a comment."""
    counts = [filled(row) for row in grid[:SAMPLE_ROWS]]
    used = [index for index, count in enumerate(counts) if count]
    if not used:
        return next((index for index, row in enumerate(grid) if filled(row)), 0)
    usual = sorted(counts[index] for index in used)[len(used) // 2]
    top = [index for index in used[:_TITLE_ROWS] if not grid[index][0].startswith("# ")] or used
    first = next((index for index in top if counts[index] * 2 > usual), top[0])
    if count_special(grid[first]):
        return first
    for index in top:
        special = count_special(grid[index])
        opens_block = index == top[0] or not counts[index - 1]
        if special > 1 or (special and (opens_block or counts[index] > counts[first])):
            return index
    # A title is followed by a gap, and then by rows with no gap between them.
    after = next((index for index in top if index > first and not counts[index - 1]), first)
    packed = counts[after + 1 : after + 2] not in ([], [0])
    wordy = any(len(cell.split()) > 2 for cell in grid[first])
    brief = all(len(cell.split()) <= 2 for cell in grid[after])
    return after if after - first <= 4 and packed and wordy and brief else first


def table_from_grid(kind: Format, grid: list[list[str]], lines: Sequence[int]) -> Table:
    at = find_header(grid)
    if not grid or not filled(grid[at]):
        return Table(kind, [], [], [])
    header = [" ".join(cell.replace("\ufeff", "").split()) for cell in grid[at]]
    _check_names(header, lines[at])
    table = Table(kind, header, [], [], header_line=lines[at])
    width = len(header)
    repeated = grid[at] if filled(header) > 1 else None
    for cells, line in zip(grid[at + 1 :], lines[at + 1 :], strict=True):
        if cells == repeated or not "".join(cells).strip():
            continue
        table.rows.append(cells if len(cells) == width else _fitted(cells, width, line))
        table.lines.append(line)
        check_size(len(table.rows), width, line)
    _check_header_is_no_case(table)
    table.notices = _notices(table, titled=any(map(filled, grid[:at])))
    return table


def _fitted(cells: list[str], width: int, line: int) -> list[str]:
    if filled(cells[width:]):
        raise PoncifError(
            f"This row has {len(cells)} cells, but the header has {plural(width, 'column')}.",
            hint="Put double quotes around a cell that holds the separator.",
            line=line,
        )
    return cells[:width] + [""] * (width - len(cells))


def _check_names(header: list[str], line: int) -> None:
    check_size(0, len(header), line)
    seen = set()
    for name in filter(None, header):
        if name.casefold() in seen:
            message = f"Two columns are named '{one_line(name, 60)}'."
            raise PoncifError(message, hint="The first row must name each column once.", line=line)
        seen.add(name.casefold())


def _check_header_is_no_case(table: Table) -> None:
    """With no header, the first case would be lost and the labels sent as input."""
    if len(table.header) < 2 or count_special(table.header):
        return
    for place, name in enumerate(table.header):
        repeats = sum(row[place].strip() == name for row in table.rows) if name else 0
        if repeats and repeats * 200 > len(table.rows):
            raise PoncifError(
                f"The header looks like a case: '{one_line(name, 40)}' is also a value below it.",
                hint="Add a row that names the columns, such as text,label.",
                line=table.header_line,
            )


def _notices(table: Table, *, titled: bool) -> list[str]:
    notices = [f"The header is on line {table.header_line}; what is above is skipped."] * titled
    for place, name in enumerate(table.header):
        if not name and any(row[place].strip() for row in table.rows):
            notices.append(f"Column {place + 1} has no name, and is skipped.")
    longest = max(table.header, key=len)
    if len(longest.split()) > 3 and not count_special(table.header):
        notices.append(
            f"'{one_line(longest, 40)}' is read as a column's name. "
            "If it is a case, add a header row above it."
        )
    return notices
