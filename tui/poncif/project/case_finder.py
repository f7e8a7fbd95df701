"""Finds the cases that belong to a prompt."""

import os
from contextlib import suppress
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.files import missing_file_hint
from poncif.project.locations import nearest_folder, project_folder
from poncif.project.tables import SUFFIXES

# Notes and flags may share the name of the cases.
_NOT_CASES = (".md", ".cliches", ".py", ".bak", ".orig", ".tmp", ".swp")


class NoCasesError(PoncifError):
    """The prompt names no cases, and none are in the usual places."""


def find_cases(prompt: Path, named: str | None) -> list[Path]:
    """The file or folder to read, and then any others that have the same name."""
    if named:
        typed = os.path.expanduser(named.replace("\\", "/"))  # noqa: PTH111
        path = _shortest(prompt.parent / typed)
        if not os.path.exists(path):  # noqa: PTH110
            raise PoncifError(f"The cases '{named}' do not exist.", hint=missing_file_hint(path))
        return [path]
    beside = prompt.parent
    folders = [_shortest(beside / ".." / "cases"), beside, beside / "cases"]
    if (root := project_folder(prompt)) != nearest_folder(prompt):
        shared = _shortest(beside / os.path.relpath(root / "cases", beside))
        folders += [shared / os.path.relpath(beside, root / "prompts"), shared]
    for folder in folders:
        if found := _namesakes(prompt, folder):
            # A folder with the file's name usually holds its images.
            return [path for path in found if not path.is_dir()] or found
    usual = _shortest(beside / ".." / "cases") if beside.resolve().name == "prompts" else beside
    hint = f"Create {usual / prompt.stem}.csv, or name a file with `cases:` or --cases."
    raise NoCasesError("This prompt has no cases.", hint=hint)


def _namesakes(prompt: Path, folder: Path) -> list[Path]:
    ranked = []
    with suppress(OSError):
        for path in folder.iterdir():
            if path.name == prompt.stem and path.is_dir():
                ranked.append((len(SUFFIXES), path))
            elif path.stem == prompt.stem and path != prompt and not path.name.endswith("~"):
                suffix = path.suffix.lower()
                if suffix in SUFFIXES:
                    ranked.append((SUFFIXES.index(suffix), path))
                elif folder != prompt.parent and suffix not in _NOT_CASES:
                    ranked.append((len(SUFFIXES), path))
    return [path for _, path in sorted(ranked)]


def _shortest(path: Path) -> Path:
    """Without `..`, unless a symbolic link makes that another place."""
    short = Path(os.path.normpath(path))
    same = "\0" in str(path) or os.path.realpath(short) == os.path.realpath(path)
    return short if same else path
