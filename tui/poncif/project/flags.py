"""`NAME.cliches`: one pattern a line; `#` starts a comment, and `!` marks a dismissed one."""

from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.files import read_text, write_text
from poncif.project.project import Flags

_MARKERS = ("#", "!", "\\")


def read_flags(path: Path) -> Flags:
    entries: dict[object, tuple[str, bool]] = {}
    for number, line in enumerate(_lines(path), 1):
        if entry := _entry(line):
            try:
                entries.setdefault(_key(entry[0]), entry)
            except PoncifError as error:
                error.path, error.line = path, number
                raise
    return Flags(
        tuple(pattern for pattern, dismissed in entries.values() if not dismissed),
        tuple(pattern for pattern, dismissed in entries.values() if dismissed),
    )


def add_flag(path: Path, pattern: str) -> bool:
    """False when it was flagged already. A dismissed pattern becomes flagged."""
    return _set(path, pattern, "")


def dismiss(path: Path, pattern: str) -> bool:
    """Stop proposing the pattern. False when it was dismissed already."""
    return _set(path, pattern, "! ")


def remove_flag(path: Path, pattern: str) -> bool:
    """Forget the pattern, flagged or dismissed. False when it was not there."""
    return _set(path, pattern, None)


def _set(path: Path, pattern: str, marker: str | None) -> bool:
    pattern = " ".join(pattern.split())
    key, lines = _key(pattern), _lines(path)
    places = [place for place, line in enumerate(lines) if _holds(line, key)]
    if marker is None and not places:
        return False
    if marker is not None and places and lines[places[0]].lstrip().startswith("!") == bool(marker):
        return False
    kept = [line for place, line in enumerate(lines) if place not in places]
    if marker is not None:
        escape = "\\" * pattern.startswith(_MARKERS)
        kept.insert(places[0] if places else len(kept), marker + escape + pattern)
    write_text(path, "".join(f"{line}\n" for line in kept))
    return True


def _lines(path: Path) -> list[str]:
    text = read_text(path) if path.exists() else ""
    return text.removesuffix("\n").split("\n") if text else []


def _entry(line: str) -> tuple[str, bool] | None:
    """The line's pattern, and whether it is dismissed."""
    line = " ".join(line.split())
    pattern = line.removeprefix("!").lstrip().removeprefix("\\")
    return (pattern, line.startswith("!")) if pattern and not line.startswith("#") else None


def _holds(line: str, key: object) -> bool:
    try:
        return (entry := _entry(line)) is not None and _key(entry[0]) == key
    except PoncifError:
        return False


def _key(pattern: str) -> object:
    from poncif.analysis.cliches import Pattern

    return Pattern.parse(pattern).key
