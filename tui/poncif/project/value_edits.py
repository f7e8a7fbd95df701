"""Works out the cell that gives a case another expected value, field or set of labels."""

import copy
import json
from collections.abc import Sequence
from typing import Any

from poncif.project.columns import expected_field
from poncif.project.project import Project
from poncif.project.values import as_text, number_as_typed
from poncif.reading.cells import structure_in
from poncif.records import Case

Cell = tuple[str, Any]
"""A column, and what to write there."""


def values_cell(project: Project, case: Case, values: Sequence[str]) -> Cell:
    """The accepted values or, for `multilabel`, all the labels; in the style of its other cells."""
    column = project.expecting.column or "expected"
    cells = (other.row.get(column) for other in (case, *project.cases))
    model = next((cell for cell in cells if cell not in (None, "")), "")
    if isinstance(model, list):
        return column, [_like(model[0] if model else "", value) for value in values]
    if isinstance(structure_in(model), list) or (project.task == "multilabel" and not values):
        return column, as_text(list(values))
    if len(values) == 1:
        return column, _like(model, values[0])
    return column, (", " if project.task == "multilabel" else "|").join(values)


def field_cell(project: Project, case: Case, field: str, typed: str) -> Cell:
    row = case.row
    if column := next((name for name in row if expected_field(name) == field), None):
        return column, _like(row[column], typed)
    column = project.expecting.column
    whole = copy.deepcopy(case.wanted) if isinstance(case.wanted, dict) else {}
    inner, name = whole, field
    while name not in inner and "." in name:
        parent, _, name = name.partition(".")
        if not isinstance(inner.get(parent), dict):
            inner[parent] = {}
        inner = inner[parent]
    inner[name] = _like(inner.get(name), typed) if typed else None
    return column, as_text(whole) if isinstance(row[column], str) else whole


def _like(old: Any, typed: str) -> Any:
    """A text stays a text, so that a code such as `007` is kept. Anything else is read as JSON."""
    if isinstance(old, str):
        return typed
    if typed in ("true", "false", "null"):
        return json.loads(typed)
    return structure_in(number_as_typed(typed))
