"""Rows under a header, whatever the file's format."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.values import too_many

Format = Literal["delimited", "lines", "jsonl", "json", "yaml", "workbook", "folder"]
_GRADING_KEYS = ("outputs", "assert", "annotations", "completions", "predictions")
"""What stands beside a wrapper and gives the answer away."""


@dataclass(slots=True)
class Table:
    format: Format
    header: list[str]
    """A column with no name is an empty string, so that places match the file's."""
    rows: list[list[Any]]
    """Each as long as the header. Empty rows are left out."""
    lines: list[int]
    """Where each row starts in the file; 0 when that has no meaning."""
    notices: list[str] = field(default_factory=list)
    header_line: int = 0
    delimiter: str = ""
    """Empty for a single column, whose cells may hold any character."""
    quoted: bool = True
    """False when quotation marks are ordinary text."""
    padded: bool = False
    """True when a space after the delimiter belongs to no cell."""
    container: str | None = None
    """The sheet, or the key, that holds the rows."""
    layout: str = ""
    """Names the layout, such as a data frame, when the file has no place for each row to edit."""
    wrapper: str | None = None
    """The key under which each row holds its columns, as in `{"item": {…}}`."""
    wrapped: list[str] = field(default_factory=list)
    """The columns that stand under that key."""
    records: list[dict[str, Any]] = field(default_factory=list)
    """With a wrapper, each row as it was written."""
    encoding: str = "utf-8"

    @property
    def columns(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.header) if name}

    @property
    def spare(self) -> list[str]:
        """The wrapper and the keys beside it: columns only for a prompt that names them."""
        keys = dict.fromkeys(key for record in self.records for key in record)
        left = (key for key in keys if key not in self.columns and key not in _GRADING_KEYS)
        return list(dict.fromkeys([self.wrapper, *left])) if self.wrapper else []

    def with_spare(self, names: Sequence[str], visible: Collection[str]) -> "Table":
        """With these as more columns, for `{{item.text}}`. The wrapper holds only `visible`."""
        places = {n: at for n, at in self.columns.items() if n in self.wrapped and n in visible}

        def cell(name: str, row: list[Any], record: dict[str, Any]) -> Any:
            if name != self.wrapper:
                return "" if record.get(name) is None else record[name]
            return {key: row[places[key]] for key in map(str.strip, record[name]) if key in places}

        pairs = zip(self.rows, self.records, strict=True)
        rows = [[*row, *(cell(name, row, record) for name in names)] for row, record in pairs]
        return replace(self, header=[*self.header, *names], rows=rows)


def check_size(rows: int, columns: int, line: int | None) -> None:
    if columns > limits.COLUMNS:
        message = f"There are over {limits.COLUMNS:,} columns."
        raise PoncifError(message, hint="Write one case a row.", line=line)
    if rows > limits.CASES:
        raise too_many(f"{limits.CASES:,} rows")
    if rows * columns > limits.CELLS:
        raise too_many(f"{limits.CELLS:,} cells")
