"""Changes a few cells of a file and leaves every other byte as it is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from poncif.errors import PoncifError
from poncif.project.edits.delimited import DelimitedEditor, LinesEditor
from poncif.project.edits.json_rows import JsonEditor
from poncif.project.edits.workbook import WorkbookEditor
from poncif.project.edits.yaml_rows import YamlEditor
from poncif.project.files import decode
from poncif.project.tables import Table


class Editor(Protocol):
    """Each method returns the file's new contents. A column that is missing is added."""

    def with_cell(self, row: int, column: str, value: Any) -> bytes: ...

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes: ...


def editor_for(data: bytes, table: Table, path: Path) -> Editor:
    """`table` is what `data` holds."""
    match table.format:
        case "delimited":
            return DelimitedEditor(decode(data, path), table)
        case "lines":
            return LinesEditor(decode(data, path))
        case "json" | "jsonl":
            return JsonEditor(decode(data, path), table)
        case "yaml":
            return YamlEditor(decode(data, path), table)
        case "workbook":
            return WorkbookEditor(data, table)
    raise PoncifError("A folder holds only images.", hint="List them in a CSV file.")
