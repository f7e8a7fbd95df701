"""The code that a program's files load from its own folders, found by reading them."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from poncif.project.by_products import is_code

_LOADS = re.compile(r"^(?:.*\b(?:import|from|require\w*|include|source)\b|\s*\. ).*", re.MULTILINE)
_NAME = re.compile(r"[\w./-]+")
_READ_BYTES = 200_000


def imported_by(files: Iterable[Path]) -> set[Path]:
    """At any depth, in any language. A package counts whole."""
    waiting = [path for path in files if is_code(path)]
    folders, found = {Path.cwd(), *(path.parent for path in waiting)}, set(waiting)
    while waiting:
        path = waiting.pop()
        for name in _names_in(path):
            for folder in {path.parent, *folders}:
                new = set(_code_at(folder, name, path.suffix)) - found
                found |= new
                waiting += new
    return found


def _names_in(path: Path) -> set[str]:
    with suppress(OSError), path.open("rb") as file:
        lines = _LOADS.findall(file.read(_READ_BYTES).decode(errors="replace"))
        return {name for line in lines for name in _NAME.findall(line) if name.strip("./")}
    return set()


def _code_at(folder: Path, name: str, suffix: str) -> Iterator[Path]:
    module = name.strip(".").replace(".", "/") if suffix == ".py" else name
    places = [folder / name, folder / f"{module}{suffix}", folder / module / f"index{suffix}"]
    with suppress(OSError):
        if suffix == ".py" and "/" not in name:
            places += (folder / module).glob("*.py")
        yield from (Path(os.path.normpath(p)) for p in places if is_code(p) and p.is_file())
