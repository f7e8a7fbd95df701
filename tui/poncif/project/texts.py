"""Any file of texts, for finding clichés in it."""

import re
import sys
from pathlib import Path
from typing import Any

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.columns import find_column
from poncif.project.identity import row_ids
from poncif.project.tables import Table, parse_table, read_table
from poncif.project.values import as_text

_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*"|\[\s*[{"])')


def read_texts(path: Path, field: str | None = None) -> list[tuple[str, str]]:
    """Each row's id and text, empty texts too. `field` is a column, dotted for nested JSON."""
    table = _piped_table() if str(path) == "-" else read_table(path)
    if not table.rows:
        return []
    ids = row_ids(table, path)
    name = field or _default_field(table)
    if table.wrapper:
        name = name.removeprefix(f"{table.wrapper}.")
    if column := find_column(name, table.columns):
        place = table.columns[column]
        cells = [row[place] for row in table.rows]
    else:
        cells = _nested_cells(table, name)
    if all(cell is None for cell in cells):
        hint = f"{suggest(name, _field_names(table))} Name the column with --field."
        raise PoncifError(f"There is no column '{name}'.", hint=hint.strip(), path=path)
    if nested := next((cell for cell in cells if isinstance(cell, dict)), None):
        hint = f"Name one, such as --field {name}.{next(iter(nested))}."
        raise PoncifError(f"'{name}' holds several fields.", hint=hint, path=path)
    return list(zip(ids, map(_text, cells), strict=True))


def _piped_table() -> Table:
    """With no ending to go by: JSON if it starts as such, a table with a header, or else lines."""
    data = sys.stdin.buffer.read(limits.CASES_BYTES + 1)
    if len(data) > limits.CASES_BYTES:
        message = f"The input is over the limit of {limits.CASES_BYTES // limits.MEGABYTE} MB."
        raise PoncifError(message, hint="Pipe a part of it.")
    try:
        return parse_table(data, Path("input.json" if _JSON_START.match(data) else "input"))
    except PoncifError as error:
        error.path = Path("standard input")
        raise


def _default_field(table: Table) -> str:
    others = [name for name in table.columns if name != find_column("id", table.columns)]
    return others[0] if len(others) == 1 else "text"


def _nested_cells(table: Table, name: str) -> list[Any]:
    first, *steps = name.split(".")
    if (column := find_column(first, table.columns)) is None:
        return []
    place = table.columns[column]
    cells = [row[place] for row in table.rows]
    for step in steps:
        cells = [_inside(cell, step) for cell in cells]
    return cells


def _inside(cell: Any, step: str) -> Any:
    if isinstance(cell, list) and step.isdecimal():
        return cell[int(step)] if int(step) < len(cell) else None
    return cell.get(step) if isinstance(cell, dict) else None


def _field_names(table: Table) -> list[str]:
    names = []
    for name, place in table.columns.items():
        cell = table.rows[0][place]
        names += [f"{name}.{key}" for key in cell] if isinstance(cell, dict) else [name]
    return names


def _text(cell: Any) -> str:
    return "\n".join(map(as_text, cell)) if isinstance(cell, list) else as_text(cell)
