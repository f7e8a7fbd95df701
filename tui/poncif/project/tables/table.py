"""Rows under a header, whatever the file's format."""

from dataclasses import dataclass, field
from typing import Any, Literal

from poncif import limits
from poncif.errors import PoncifError

Format = Literal["delimited", "lines", "jsonl", "json", "yaml", "workbook", "folder"]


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

    @property
    def columns(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.header) if name}


def check_width(columns: int, line: int | None) -> None:
    if columns > limits.COLUMNS:
        message = f"There are over {limits.COLUMNS:,} columns."
        raise PoncifError(message, hint="Write one case a row.", line=line)
