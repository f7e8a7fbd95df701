"""Writes an export to a file: whole or not at all, and never over someone's work."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.files import write_bytes
from poncif.store.state import State


def encoded(text: str, kind: str) -> bytes:
    # Excel reads a CSV file as UTF-8 only after a byte-order mark.
    return text.encode("utf-8-sig" if kind == "csv" and not text.isascii() else "utf-8")


def write_export(path: Path, data: bytes, workspace: Workspace, *, force: bool) -> None:
    """Without `force`, replaces only an earlier export that nobody has changed since."""
    if path.exists() and not path.is_file():
        _write_to_stream(path, data)
        return
    refuse_own_files(path, workspace)
    # Of the whole store, since one file may take each of its prompts' exports in turn.
    exports, digest = State(workspace.store.database, ""), hashlib.sha256(data).hexdigest()
    name = f"export/{_place(path, workspace.project.runs)}"
    holds_work, noted = path.exists() and path.stat().st_size, exports.get(name)
    if holds_work and not noted and _is_generated(path, workspace.project.name):
        holds_work = False
    if holds_work and not force and _digest(path) not in (digest, noted):
        message = "This file exists, and is not an export as poncif left it."
        hint = "Choose another --output, or pass --force to replace it."
        raise PoncifError(message, hint=hint, path=path)
    write_bytes(path, data)
    with suppress(PoncifError):  # a store that cannot be written still exports
        exports.put(name, digest)


def refuse_own_files(path: Path, workspace: Workspace) -> None:
    project = workspace.project
    own = {
        "prompt file": project.path,
        "cases file": project.cases_path,
        "file of flagged patterns": project.flags_path,
        "store": workspace.store.database.path,
        "store's log": Path(f"{workspace.store.database.path}-wal"),
    }
    sent = (("source of what the prompt sends", file) for file in project.sent_files)
    for role, other in (*own.items(), *sent):
        if path.exists() and other.exists() and path.samefile(other):
            raise PoncifError(f"This is the {role}.", hint="Choose another --output.", path=path)


def _is_generated(path: Path, prompt: str) -> bool:
    """Whether it starts as poncif's page or JUnit file does, which nobody edits by hand.

    The store knows no export of 0.1.0, nor one from before a CI job made the store anew.
    """
    page = r"<!doctype html>\s*<html.*<style>:root \{\s*color-scheme: light dark;\s*--page: "
    name = rf"{re.escape(prompt)}\.(?:v\d+\.)?(?:targets|cases)"
    suite = rf'<\?xml.*\n<testsuites .*\n +<testsuite name="{name}"'
    with suppress(OSError), path.open("rb") as file:
        return bool(re.match(f"{page}|{suite}", file.read(2000).decode(errors="replace")))
    return False


def _write_to_stream(path: Path, data: bytes) -> None:
    """A pipe or a device, which must not be replaced."""
    try:
        path.write_bytes(data)
    except OSError as error:
        message = f"The export cannot be written: {error.strerror}."
        raise PoncifError(message, hint="Choose another --output.", path=path) from error


def _place(path: Path, runs: Path) -> str:
    try:
        return os.path.relpath(path.resolve(), runs.resolve())
    except ValueError:  # on another Windows drive
        return str(path.resolve())


def _digest(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
