"""Writes an export to a file: whole, or not at all."""

import os
import shutil
from pathlib import Path

from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError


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
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device, which must not be replaced
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        message = f"The export cannot be written: {error.strerror}."
        raise PoncifError(message, hint="Choose another --output.", path=path) from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".poncif-{os.getpid()}.tmp")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
