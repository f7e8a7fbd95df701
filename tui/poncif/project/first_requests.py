"""Requests as poncif 0.1.0 built them. Its stored answers are found by these, which are never sent.

Like the hash of a request, this is part of the stored format: it must not follow today's rules.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from poncif.project.columns import find_column, holds_labels, input_column, is_bookkeeping
from poncif.project.images import ImageStore
from poncif.project.requests import MEDIA, MEDIA_MARK, RequestBuilder
from poncif.project.templates import Dialect, Template
from poncif.project.values import as_text, is_blank
from poncif.records import Case, Part, Recipe, Request

MISREADINGS = ("cp1252", "mac-roman", "cp1251", "cp932", "gb18030", "cp949", "big5")
"""What it could take a file in a legacy encoding for."""

_AGAINST_NUMBER = re.compile(r""""[^"]*"|'[^']*'|(?<=[\w\]])(\s*(?:[<>]=?|[=!]=)\s*-?\d)""")


def _comparing_numbers(code: str) -> str:
    return _AGAINST_NUMBER.sub(lambda match: f"|_number{match[1]}" if match[1] else match[0], code)


def _number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        return float(value)
    return None


_DIALECT = Dialect(_comparing_numbers, {"_number": _number})
"""A cell was a number only when set against a written one."""


class FirstRequestBuilder(RequestBuilder):
    """Always one user message, and every cell as it was typed."""

    def __init__(self, recipe: Recipe, images: ImageStore, misread_as: str = "") -> None:
        super().__init__(recipe, images)
        self._misread_as = misread_as
        self._templates: dict[tuple[str, ...], tuple[Template, Template]] = {}

    def as_read(self, case: Case) -> Case:
        cells = self._cells(case)
        main = input_column(cells) or case.header.wrapper or case.header.main
        return replace(case, inputs=cells, text=as_text(cells.get(main, case.text)))

    def _request(self, case: Case) -> Request:
        marks = {column: f"{MEDIA}{number}\ue001" for number, column in enumerate(case.images)}
        values = self._cells(case) | marks
        body, system_template = self._fitted(values)
        system, message = system_template.render(values), body.render(values)
        if not body.names:
            system = f"{system}\n\n{message}".strip() if system else message
            message = _laid_out(case, values)
        parts = self._with_images(message, case, body.shown) if case.images else (message,)
        return Request.single(system, parts, self._recipe.generation)

    def _cells(self, case: Case) -> dict[str, Any]:
        row = case.row
        for column, file in case.files.items():
            row[column] = file.cell
        if wrapped := case.header.wrapped:
            inside = {name: row.pop(name) for name in wrapped if name in row}
            own = row.get(case.header.wrapper, ())  # there if a placeholder names it
            row[case.header.wrapper] = {n: v for n, v in inside.items() if v != "" or n in own}
        cells = {name: cell for name, cell in row.items() if not holds_labels(name)}
        return self._misread(cells, case.header.encoding) if self._misread_as else cells

    def _misread(self, value: Any, encoding: str) -> Any:
        if isinstance(value, str):
            return value.encode(encoding, "replace").decode(self._misread_as, "replace")
        if isinstance(value, list):
            return [self._misread(item, encoding) for item in value]
        if isinstance(value, dict):
            return dict(self._misread([name, cell], encoding) for name, cell in value.items())
        return value

    def _fitted(self, values: Mapping[str, Any]) -> tuple[Template, Template]:
        if (columns := tuple(values)) not in self._templates:
            body = Template(self._recipe.template, columns, _DIALECT)
            system = Template(self._recipe.system, columns, _DIALECT)
            body.check_names()
            system.check_names()
            self._templates[columns] = body, system
        return self._templates[columns]

    def _with_images(self, message: str, case: Case, shown: Collection[str]) -> tuple[Part, ...]:
        images = [self._images.get(source) for source in case.images.values()]
        pieces = MEDIA_MARK.split(message)
        placed = {int(number) for number in pieces[1::2]}
        parts: list[Part] = [
            images[number]
            for number, column in enumerate(case.images)
            if number not in placed and column not in shown
        ]
        for index, piece in enumerate(pieces):
            if index % 2:
                parts.append(images[int(piece)])
            elif piece.strip():
                parts.append(piece)
        return tuple(parts)


def _laid_out(case: Case, values: Mapping[str, Any]) -> str:
    """With no placeholder: the `text` column, or else a `name: value` line for each input."""
    if main := input_column(values):
        return as_text(values[main])
    own_id = find_column("id", values)
    main = case.header.wrapper or case.header.main
    inputs = {
        name: as_text(value)
        for name, value in values.items()
        if name != own_id and name not in case.images and not is_blank(value)
        if name == main or not is_bookkeeping(name)
    }
    if list(inputs) == [main]:
        return inputs[main]
    return "\n".join(f"{name}: {text}" for name, text in inputs.items())
