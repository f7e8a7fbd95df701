"""Rubrics and the words of checks, which are templates over the case and what it expects."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from poncif.errors import PoncifError, suggest
from poncif.expressions import expression
from poncif.project.templates import Template
from poncif.project.values import as_text, is_blank
from poncif.reading.cells import structure_in
from poncif.records import Case
from poncif.scoring.settings import values_of

_ONE_PLACEHOLDER = re.compile(r"\s*\{\{[^{}|.\[(]*\}\}\s*")
_HAS_FALLBACK = re.compile(r"\|\s*(?:default|d)\b|\bif\b")
_RAW_HINT = "To keep it as text, put it between {% raw %} and {% endraw %}."


@dataclass(frozen=True, slots=True)
class CaseTemplate:
    source: str
    is_pattern: bool = False
    """In a regular expression, a cell stands for its own characters, unless it is all of it."""

    @property
    def varies(self) -> bool:
        return "{{" in self.source or "{%" in self.source

    def fill(self, case: Case) -> tuple[str, ...]:
        if not self.varies:
            return (self.source,)
        values = values_of(case)
        if (template := _template(self.source, tuple(values))) is None:
            return (self.source,)
        cells = {column: values[column] for column in template.columns.values()}
        if not _HAS_FALLBACK.search(self.source) and any(map(_is_empty, cells.values())):
            return ()
        if len(cells) == 1 and _ONE_PLACEHOLDER.fullmatch(self.source):
            is_either = "expected" in cells and case.expected and isinstance(case.wanted, str)
            return case.expected if is_either else items_of(*cells.values())
        cells = {column: "" if cell is None else cell for column, cell in cells.items()}
        if self.is_pattern:
            cells = {n: re.escape(c) if isinstance(c, str) else c for n, c in cells.items()}
        text = template.render(cells)
        return (text,) if text.strip() else ()

    def check(self, cases: Collection[Case], subject: str) -> None:
        """Refuse an unknown column, and a case that cannot fill it in, before any call."""
        if not self.varies:
            return
        columns = tuple(dict.fromkeys(name for case in cases for name in values_of(case)))
        template = _template(self.source, columns)
        for variable, name in template.names.items() if template else ():
            if template and variable not in template.columns:
                message = f"{subject} uses {{{{{name}}}}}, which is not a column of the cases."
                raise PoncifError(message, hint=f"{suggest(name, columns)} {_RAW_HINT}")
        for case in cases:
            try:
                for text in self.fill(case):
                    if self.is_pattern:
                        expression(text)
            except PoncifError as error:
                message = f"{subject} does not fit case {case.id}. {error.message}"
                raise PoncifError(message, hint=error.hint) from None


def items_of(cell: Any) -> tuple[str, ...]:
    """Those of a list, which a CSV cell holds as JSON; or else the cell itself."""
    listed = structure_in(cell)
    items = listed if isinstance(listed, list) else [cell]
    return tuple(as_text(item).strip() for item in items if not is_blank(item))


def _is_empty(cell: Any) -> bool:
    return is_blank(cell) or cell in ([], "[]")


@lru_cache(maxsize=256)
def _template(source: str, columns: tuple[str, ...]) -> Template | None:
    """None for text that is no valid template, and so stays as typed."""
    try:
        template = Template(source, columns)
    except PoncifError:
        return None
    return template if template.names or "endraw" in source else None
