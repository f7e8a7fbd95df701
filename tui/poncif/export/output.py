"""Writes an export to a file: whole, or not at all."""

from pathlib import Path

from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.files import write_bytes


def refuse_own_files(path: Path, workspace: Workspace) -> None:
    project = workspace.project
    own = {
        "prompt file": project.path,
        "cases file": project.cases_path,
        "file of flagged patterns": project.flags_path,
        "store": workspace.store.database.path,
    }
    for role, other in own.items():
        if path.exists() and other.exists() and path.samefile(other):
            raise PoncifError(f"This is the {role}.", hint="Choose another --output.", path=path)


def write_export(path: Path, text: str, kind: str) -> None:
    # Excel reads a CSV file as UTF-8 only after a byte-order mark.
    data = text.encode("utf-8-sig" if kind == "csv" and not text.isascii() else "utf-8")
    if path.is_file() or not path.exists():
        write_bytes(path, data)
        return
    try:
        path.write_bytes(data)  # a pipe or a device, which must not be replaced
    except OSError as error:
        message = f"The export cannot be written: {error.strerror}."
        raise PoncifError(message, hint="Choose another --output.", path=path) from error
