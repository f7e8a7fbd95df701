"""The files that a case's cells name. A text takes its cell's place; the rest are sent as parts."""

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.columns import column_key
from poncif.project.files import decode, read_bytes
from poncif.project.tables import Table
from poncif.project.values import as_text, is_blank
from poncif.records import Attachment

# With spaces and no extension, it is a sentence that starts with an address.
_FILE_CELL = re.compile(r"file://(?:\S+|[^\n]+\.\w{1,5})", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".bmp", ".tif", ".tiff")
_OFFICE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def names_file(cell: Any) -> bool:
    """Whether the cell is wholly one `file://` path."""
    return isinstance(cell, str) and "://" in cell[:12] and bool(_FILE_CELL.fullmatch(cell.strip()))


def source_of(cell: str, folder: Path) -> str:
    """The absolute path, or the URL, that a cell names."""
    if cell.lower().startswith("file://"):
        cell = unquote(cell[len("file://") :])
    elif is_url(cell):
        return cell
    return os.path.normpath(folder / os.path.expanduser(cell.replace("\\", "/")))  # noqa: PTH111


def stamp_of(source: str | Path) -> object:
    """Changes when the file does. None while there is no such file."""
    try:
        status = Path(source).stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Attachments:
    """Reads the files of one cases file, each once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Attachment] = {}
        self._stamps: dict[str, object] = {}
        self._characters = 0
        self.by_row: dict[int, dict[str, Attachment]] = {}
        """A row's number from 0 → column → the file that it names."""
        self.failures: dict[str, PoncifError] = {}
        """Column → its first file that cannot be read. It matters only if the column is used."""

    def read_into(
        self, table: Table, listed: Collection[str], images: Collection[str], *, all_cells: bool
    ) -> Table:
        """The table with texts in place of paths: those of `listed`, and any `file://` cell."""
        rows = list(table.rows)
        for column, place in table.columns.items():
            is_listed = column in listed
            if column in images or column_key(column) in ("image", "id"):
                continue
            for number, row in enumerate(rows if is_listed or all_cells else ()):
                if is_blank(row[place]) if is_listed else not names_file(row[place]):
                    continue
                try:
                    file = self._get(as_text(row[place]))
                except PoncifError as error:
                    error.line = table.lines[number]
                    self.failures[column] = error
                    break
                self.by_row.setdefault(number, {})[column] = replace(file, cell=row[place])
                if file.kind == "text":
                    rows[number] = [*row[:place], file.text, *row[place + 1 :]]
        return replace(table, rows=rows)

    def _get(self, cell: str) -> Attachment:
        source = source_of(cell.strip(), self._folder)
        if is_url(source):
            hint = "Download it, and write its path."
            raise PoncifError(f"{source} is an address, and `files` takes paths.", hint=hint)
        if source not in self._known:
            self._stamps[source] = stamp_of(source)
            try:
                self._known[source] = self._read(source)
            except PoncifError as error:
                hint = error.hint
                if self._stamps[source] is None:
                    hint += " A path is relative to the cases file."
                raise PoncifError(f"{source}: {error.message}", hint=hint) from None
        return self._known[source]

    def unchanged(self) -> bool:
        return all(stamp_of(source) == stamp for source, stamp in self._stamps.items())

    def _read(self, source: str) -> Attachment:
        path = Path(source)
        if path.suffix.lower() in _IMAGE_SUFFIXES and self._stamps[source]:
            return Attachment(source, "image")
        data = read_bytes(path, limits.DOCUMENT_BYTES)
        is_pdf = path.suffix.lower() == ".pdf"
        if data.startswith(b"%PDF-") or (is_pdf and b"%PDF-" in data[:1024]):
            return Attachment(source, "pdf", digest=hashlib.sha256(data).hexdigest())
        if is_pdf or data.startswith(_OFFICE_STARTS):
            raise PoncifError("This is neither text nor a PDF.", hint="Save it as one of them.")
        text = decode(data, path).text
        self._characters += len(text)
        if len(text) > limits.REQUEST_CHARACTERS:
            message = f"This text is over {limits.REQUEST_CHARACTERS:,} characters."
            raise PoncifError(message, hint="Use a shorter one.")
        if self._characters > limits.CASES_BYTES:
            message = f"The cases' files hold over {limits.CASES_BYTES // limits.MEGABYTE} MB."
            raise PoncifError(message, hint="Use fewer cases.")
        return Attachment(source, "text", text)
