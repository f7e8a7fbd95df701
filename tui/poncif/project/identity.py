"""How a row is shown, and how it is recognised after the file is sorted or relabelled."""

import hashlib
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.columns import column_key, find_column, holds_labels
from poncif.project.tables import Table
from poncif.project.values import as_text


def row_ids(table: Table, path: Path) -> list[str]:
    """The `id` cell, or else the row's number from 1."""
    typed = _typed_ids(table)
    seen: dict[str, int] = {}
    for name, line in zip(typed, table.lines, strict=True):
        if name and name in seen:
            message = f"The id '{name}' is already used on line {seen[name]}."
            raise PoncifError(message, hint="Give each case its own id.", path=path, line=line)
        seen[name] = line
    return [
        name or (f"row {number}" if str(number) in seen else str(number))
        for number, name in enumerate(typed, 1)
    ]


def row_keys(table: Table) -> list[str]:
    """The `id` cell, or else a digest of the inputs; identical rows are numbered."""
    inputs = sorted(
        (column_key(name), place) for name, place in table.columns.items() if not holds_labels(name)
    )
    keys = []
    twins: dict[str, int] = {}
    for name, row in zip(_typed_ids(table), table.rows, strict=True):
        if name:
            keys.append(f"id:{name}")
            continue
        # Blank cells are left out, so that a new column changes no key.
        cells = [f"{key}\0{text}" for key, place in inputs if (text := as_text(row[place]).strip())]
        digest = hashlib.blake2b("\0".join(cells).encode(), digest_size=10).hexdigest()
        twins[digest] = count = twins.get(digest, 0) + 1
        keys.append(digest if count == 1 else f"{digest}-{count}")
    return keys


def _typed_ids(table: Table) -> list[str]:
    if (column := find_column("id", table.columns)) is None:
        return [""] * len(table.rows)
    place = table.columns[column]
    return [as_text(row[place]).strip() for row in table.rows]
