"""Reads a file of rows in any supported format, with every value as typed."""

from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.files import decode, read_bytes
from poncif.project.tables.delimited import read_delimited, starts_with_header
from poncif.project.tables.folder import read_folder
from poncif.project.tables.structured import read_json, read_yaml_list
from poncif.project.tables.table import Table

__all__ = ["SUFFIXES", "Table", "parse_table", "read_table"]

SUFFIXES = (
    ".csv",
    ".tsv",
    ".jsonl",
    ".ndjson",
    ".json",
    ".yaml",
    ".yml",
    ".xlsx",
    ".xls",
    ".ods",
    ".txt",
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path) -> Table:
    if path.is_dir():
        return read_folder(path)
    return parse_table(read_bytes(path, limits.CASES_BYTES), path)


def parse_table(data: bytes, path: Path) -> Table:
    """`data` as the contents of `path`."""
    if not data:
        return Table("lines", [], [], [])
    try:
        if data.startswith(_WORKBOOK_SIGNATURES) or path.suffix.lower() == ".xlsx":
            from poncif.project.tables.workbook import read_workbook

            return read_workbook(data)
        decoded = decode(data, path).unwrapped()
        table = _parse_text(decoded.text, path.suffix.lower())
    except PoncifError as error:
        error.path = path
        raise
    table.notices += decoded.notices
    return table


def _parse_text(text: str, suffix: str) -> Table:
    if suffix in (".json", ".jsonl", ".ndjson"):
        return read_json(text)
    if suffix in (".yaml", ".yml"):
        return read_yaml_list(text)
    if suffix in (".csv", ".tsv", ".tab") or starts_with_header(text):
        return read_delimited(text, "," if suffix == ".csv" else "\t")
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    rows = [[line.strip()] for _, line in numbered]
    return Table("lines", ["text"], rows, [number for number, _ in numbered])
