"""The logs and caches that a `cmd:` program writes among its own files.

One that is still as a run left it counts as it did before that run, so the program stays the same
version. Any other change to it makes a new one.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.files import write_bytes

_RECORD = "poncif.db.written"
_NAMED = re.compile(r"(?:(?<![a-z])(?:log|cache|trace)s?|(?:^|/)(?:calls|audit))(?:[./]|$)")
_BY_HAND = (".md", ".yaml", ".yml", ".toml", ".ini", ".j2", ".jinja")
_CODE = re.compile(r"\.(?:py|[cm]?[jt]sx?|(?:ba|z)?sh|rb|pl|php|go|rs|java|kt|cs|c|cpp|lua|r)")


def is_code(path: Path) -> bool:
    return bool(_CODE.fullmatch(path.suffix.lower()))


def is_by_product(path: Path) -> bool:
    """By its name, or a folder's below the current one: `calls.jsonl`, `.cache/3f9a`."""
    name = str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name
    return bool(_NAMED.search(name.lower())) and not (is_code(path) or path.suffix in _BY_HAND)


def as_counted(contents: Mapping[Path, str], runs: Path) -> dict[Path, str]:
    """From the digest of each file as it is. An empty one stands for no file."""
    record, counted = _read(runs), {}
    for path, content in contents.items():
        left, before = record.get(os.path.relpath(path, runs), (content, content))
        counted[path] = before if content == left else content
    return counted


def note_written(counted: Mapping[Path, str], left: Mapping[Path, str], runs: Path) -> None:
    """`counted` is what the run's version took them for, and `left` what they are at its end."""
    record = _read(runs)
    written = {
        os.path.relpath(path, runs): (left.get(path, ""), counted.get(path, ""))
        for path in {*counted, *left}
    }
    changed = {name: pair for name, pair in (record | written).items() if pair[0] != pair[1]}
    if changed != record:
        with suppress(PoncifError):  # the program is then a new version, which loses nothing
            write_bytes(runs / _RECORD, json.dumps(changed).encode())


def _read(runs: Path) -> dict[str, tuple[str, str]]:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        record = json.loads((runs / _RECORD).read_bytes())
        return {name: (left, before) for name, (left, before) in record.items()}
    return {}
