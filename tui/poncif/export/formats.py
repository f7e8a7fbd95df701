"""The formats, each imported only when it is used."""

import pkgutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.engine.sheet import Measured


class Format(NamedTuple):
    writer: str
    endings: tuple[str, ...]


FORMATS = {
    "csv": Format("rows:spreadsheet", (".csv",)),
    "jsonl": Format("rows:jsonl", (".jsonl", ".ndjson")),
    "md": Format("pages:markdown_page", (".md", ".markdown")),
    "html": Format("pages:html_page", (".html", ".htm")),
    "junit": Format("junit:junit", (".xml",)),
}
BUNDLE = "bundle"
"""Not of some versions' results, but of the whole history. `poncif import` reads it."""
NAMES = (*FORMATS, BUNDLE)


def format_of(path: Path) -> str:
    if path.suffix.lower() in (".poncif", ".bundle"):
        return BUNDLE
    for name, known in FORMATS.items():
        if path.suffix.lower() in known.endings:
            return name
    hint = f"Pass --format with one of: {', '.join(NAMES)}."
    raise PoncifError("The file's ending does not tell the format.", hint=hint, path=path)


def render(name: str, versions: "Sequence[Measured]", *, requests: bool = False) -> str:
    """`requests` adds each answer's request, in the formats that have a row for each."""
    if name == BUNDLE:
        raise PoncifError("A bundle holds the whole history.", hint="Use 'poncif export'.")
    if requests and not FORMATS[name].writer.startswith("rows:"):
        raise PoncifError("Only JSONL and CSV can hold the requests.", hint="Pass --format jsonl.")
    write = pkgutil.resolve_name(f"poncif.export.{FORMATS[name].writer}")
    text: str = write(versions, requests=True) if requests else write(versions)
    return text
