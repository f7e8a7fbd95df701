"""Changes a few cells of a file and leaves every other byte as it is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from poncif.errors import PoncifError
from poncif.project.edits.delimited import DelimitedEditor, LinesEditor
from poncif.project.edits.json_rows import JsonEditor
from poncif.project.edits.yaml_rows import YamlEditor
from poncif.project.files import decode
from poncif.project.tables import Table


class Editor(Protocol):
    """Each method returns the file's new contents. A column that is missing is added."""

    def with_cell(self, row: int, column: str, value: Any) -> bytes: ...

    def with_rows(self, records: Sequence[Mapping[str, Any]]) -> bytes: ...


def editor_for(data: bytes, table: Table, path: Path) -> Editor:
    """`table` is what `data` holds."""
    if table.layout or (table.wrapper and table.format == "yaml"):
        layout = table.layout or f"rows under '{table.wrapper}'"
        hint = "Change it where it came from, or save it as CSV or as a list of plain objects."
        raise PoncifError(f"This file holds {layout}, which poncif only reads.", hint=hint)
    if table.format == "workbook":
        from poncif.project.edits.workbook import WorkbookEditor

        return WorkbookEditor(data, table)
    file = decode(data, path).unwrapped()
    match table.format:
        case "delimited":
            return DelimitedEditor(file, table)
        case "json" | "jsonl":
            return JsonEditor(file, table)
        case "yaml":
            return YamlEditor(file, table)
    return LinesEditor(file)
