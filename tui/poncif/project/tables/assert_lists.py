"""promptfoo's `assert` lists, as `__expected` columns. None is skipped: a run would then pass."""

from typing import Any

from poncif.errors import PoncifError
from poncif.scoring.assertions import as_cell


def assertion_cells(test: dict[str, Any], default: Any, line: int) -> dict[str, str]:
    """`default` is the file's `defaultTest`, whose assertions hold for every test."""
    if default and not isinstance(default, dict):
        hint = "Copy its `assert` list here, or remove it."
        raise PoncifError("'defaultTest' only points to another file.", hint=hint, line=line)
    try:
        cells = [*_cells(default or {}, "In 'defaultTest': "), *_cells(test)]
    except PoncifError as error:
        error.line = line
        raise
    options = (part.get("options") for part in (default or {}, test))
    if cells and any(isinstance(each, dict) and "transform" in each for each in options):
        message = "poncif cannot run the `transform` that comes before these assertions."
        hint = "Remove it; to test a part of the answer, add `extract` to the prompt."
        raise PoncifError(message, hint=hint, line=line)
    return {f"__expected{number}": cell for number, cell in enumerate(cells, 1)}


def _cells(test: dict[str, Any], place: str = "") -> list[str]:
    listed = test.get("assert") or []
    try:
        return list(map(as_cell, listed if isinstance(listed, list) else [listed]))
    except PoncifError as error:
        error.message = place + error.message
        raise
