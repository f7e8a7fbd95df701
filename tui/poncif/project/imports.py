"""The code that a program's files load from its own folders, found by reading them."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from poncif.project.attachments import stamp_of
from poncif.project.by_products import is_code

_LOADS = re.compile(
    r"^\s*(?:import|from|export|require\w*|include\w*|source|\.|\} from)\s.*"
    r"|\b(?:require|import)\(.*",
    re.MULTILINE,
)
_NAME = re.compile(r"[\w./-]+")
_READ_BYTES = 200_000


def imported_by(files: Iterable[Path]) -> set[Path]:
    """At any depth, in scripting languages. A Python package counts whole."""
    waiting = [path for path in files if is_code(path)]
    roots, found = {Path.cwd(), *(path.parent for path in waiting)}, set(waiting)
    entries = cache(_entries)
    tried: set[tuple[Path, str]] = set()
    while waiting:
        path = waiting.pop()
        for folder in {path.parent, *roots}:
            for name in _names_in(path, stamp_of(path)):
                if _first_word(name) in entries(folder) and (folder, name) not in tried:
                    tried.add((folder, name))
                    new = set(_code_at(folder, name, path.suffix)) - found
                    found |= new
                    waiting += new
    return found


def _first_word(name: str) -> str:
    """Empty for a name that starts with a dot, which any folder may hold."""
    return name.partition("/")[0].partition(".")[0]


def _entries(folder: Path) -> set[str]:
    with suppress(OSError):
        return {"", *(_first_word(path.name) for path in folder.iterdir())}
    return set()


@lru_cache(maxsize=100_000)
def _names_in(path: Path, stamp: object) -> frozenset[str]:
    """`stamp` only keys the cache."""
    with suppress(OSError), path.open("rb") as file:
        lines = _LOADS.findall(file.read(_READ_BYTES).decode(errors="replace"))
        return frozenset(name for name in _NAME.findall(" ".join(lines)) if name.strip("./"))
    return frozenset()


def _code_at(folder: Path, name: str, suffix: str) -> Iterator[Path]:
    module = name
    if suffix == ".py" and "/" not in name:
        dots = len(name) - len(name.lstrip("."))
        module = "../" * max(0, dots - 1) + name[dots:].replace(".", "/")
    places = [folder / name, folder / f"{module}{suffix}", folder / module / f"index{suffix}"]
    with suppress(OSError):
        if suffix == ".py" and "/" not in name:
            places += (folder / module).glob("*.py")
        yield from (Path(os.path.normpath(p)) for p in places if is_code(p) and p.is_file())
