"""Reads a file of rows in any supported format, with every value as typed."""

from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.files import decode, read_bytes
from poncif.project.tables.delimited import lines_of, read_delimited, starts_with_header
from poncif.project.tables.folder import read_folder
from poncif.project.tables.structured import read_json, read_yaml_list
from poncif.project.tables.table import Table, check_size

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
    ".parquet",
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_IN_PANDAS = 'pd.{}(FILE).to_json("cases.jsonl", orient="records", lines=True)'
# How a file starts → what it is, and how to get cases out of it.
_NOT_READ = {
    b"PAR1\x15": ("a Parquet file", f"Convert it: {_IN_PANDAS.format('read_parquet')}"),
    b"ARROW1\0": ("an Arrow file", f"Convert it: {_IN_PANDAS.format('read_feather')}"),
    b"\xff\xff\xff\xff": ("an Arrow stream", "Save the data set with its to_json() method."),
    b"SQLite format 3\0": ("an SQLite database", "Export a table as CSV."),
    b"\x1f\x8b\x08": ("compressed with gzip", "Unpack it first."),
    b"\x28\xb5\x2f\xfd": ("compressed with Zstandard", "Unpack it first."),
    b"\x80\x04\x95": ("a Python pickle", "Save its rows as CSV or JSON."),
    b"\x80\x05\x95": ("a Python pickle", "Save its rows as CSV or JSON."),
    b"%PDF-": ("a PDF", "Put its path in a column of a CSV file."),
    b"{\\rtf": ("rich text", "Save it as plain text."),
    b"version https://git-lfs": ("a Git LFS pointer", "Fetch its contents: git lfs pull"),
}


def read_table(path: Path) -> Table:
    if path.is_dir():
        return read_folder(path)
    return parse_table(read_bytes(path, limits.CASES_BYTES), path)


def parse_table(data: bytes, path: Path) -> Table:
    """`data` as the contents of `path`."""
    if not data:
        return Table("lines", [], [], [])
    for start, (what, hint) in _NOT_READ.items():
        if data.startswith(start):
            raise PoncifError(f"This is {what}, which poncif does not read.", hint=hint, path=path)
    try:
        if data.startswith(_WORKBOOK_SIGNATURES) or path.suffix.lower() == ".xlsx":
            from poncif.project.tables.workbook import read_workbook

            return read_workbook(data)
        decoded = decode(data, path).unwrapped()
        text, notices, encoding = decoded.text, decoded.notices, decoded.encoding
        del decoded  # with other line ends, it is a second copy of the text
        table = _parse_text(text, path.suffix.lower())
    except PoncifError as error:
        error.path = path
        raise
    table.notices += notices
    table.encoding = encoding
    return table


def _parse_text(text: str, suffix: str) -> Table:
    if suffix in (".json", ".jsonl", ".ndjson"):
        return read_json(text, one_a_line=suffix != ".json")
    if suffix in (".yaml", ".yml"):
        return read_yaml_list(text)
    if suffix in (".csv", ".tsv", ".tab") or starts_with_header(text):
        return read_delimited(text, "," if suffix == ".csv" else "\t")
    table = Table("lines", ["text"], [], [])
    for number, line in enumerate(lines_of(text), 1):
        if line.strip():
            table.rows.append([line.strip()])
            table.lines.append(number)
        # Blank lines count too, with a margin, since each takes time.
        check_size(max(len(table.rows), number // 3), 1, number)
    return table
