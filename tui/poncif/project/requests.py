"""A version and a case make a request."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.cases import is_sent
from poncif.project.columns import find_column, input_column
from poncif.project.images import ImageStore
from poncif.project.project import Project
from poncif.project.templates import Template
from poncif.project.values import as_text, is_blank
from poncif.records import Case, Image, Recipe, Request

# Stands for an image in rendered text. Random, so that no value can pass for one.
_MARK = f"\ue000{int.from_bytes(os.urandom(8))}:"
_MARKED = re.compile(rf"\n*{_MARK}(\d+)\ue001\n*")
_IMAGES_AT_ONCE = 4


def sent_columns(project: Project) -> set[str]:
    """The columns that reach the model, images included."""
    first = project.cases[0]
    body, system = (Template(text, first.inputs) for text in (project.template, project.system))
    sent = {*body.columns.values(), *system.columns.values()}
    sent |= {name for case in project.cases for name in case.images}
    if not body.names:
        others = [name for name in first.inputs if name != find_column("id", first.inputs)]
        main = input_column(others)
        sent |= {main} if main else {name for name in others if is_sent(name, first)}
    return sent


class RequestBuilder:
    def __init__(self, recipe: Recipe, images: ImageStore) -> None:
        self._recipe = recipe
        self._images = images
        self._layouts: dict[tuple[str, ...], _Layout] = {}

    def build(self, case: Case) -> Request:
        """Raises `PoncifError` when the case does not fit the template. An image may block."""
        columns = tuple(case.inputs)
        try:
            if (layout := self._layouts.get(columns)) is None:
                layout = self._layouts[columns] = _Layout(self._recipe, columns)
            system, message = layout.render(case)
            parts = self._with_images(message, case, layout) if case.images else (message,)
        except PoncifError as error:
            about = f"Case {case.id}, {error.path}" if error.path else f"Case {case.id}"
            raise PoncifError(f"{about}: {error.message}", hint=error.hint) from None
        return Request.single(system, parts, self._recipe.generation)

    def build_all(self, cases: Sequence[Case]) -> Iterator[Request]:
        """In order. Images are downloaded and scaled several at a time."""
        if not (cases and cases[0].images):
            yield from map(self.build, cases)
            return
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_IMAGES_AT_ONCE) as pool:
            yield from pool.map(self.build, cases)

    def _with_images(self, message: str, case: Case, layout: "_Layout") -> tuple[str | Image, ...]:
        images = [self._images.get(source) for source in case.images.values()]
        pieces = _MARKED.split(message)
        placed = {int(number) for number in pieces[1::2]}
        parts: list[str | Image] = [
            images[number]
            for number, column in enumerate(case.images)
            if number not in placed and column not in layout.body.shown
        ]
        for index, piece in enumerate(pieces):
            if index % 2:
                parts.append(images[int(piece)])
            elif piece.strip():
                parts.append(piece)
        return tuple(parts)


class _Layout:
    """A recipe fitted to one set of columns."""

    def __init__(self, recipe: Recipe, columns: Collection[str]) -> None:
        self.body = Template(recipe.template, columns)
        self._system = Template(recipe.system, columns)
        self.body.check_names()
        self._system.check_names()
        self._fixed_system = None if self._system.names else self._system.render({})
        self._instructions = None if self.body.names else self.body.render({})
        self._input = input_column(columns)
        self._id = find_column("id", columns)

    def render(self, case: Case) -> tuple[str, str]:
        values: Mapping[str, Any] = case.inputs
        if case.images:
            marks = {column: f"{_MARK}{number}\ue001" for number, column in enumerate(case.images)}
            values = {**values, **marks}
        system = self._system.render(values) if self._fixed_system is None else self._fixed_system
        if _MARK in system:
            raise PoncifError("An image cannot go in `system`.", hint="Move it to the prompt.")
        if self._instructions is None:
            message = self.body.render(values)
        else:
            system = f"{system}\n\n{self._instructions}".strip() if system else self._instructions
            message = case.text if self._input else self._named_inputs(case)
        if len(system) + len(message) > limits.REQUEST_CHARACTERS:
            most = f"{limits.REQUEST_CHARACTERS:,}"
            raise PoncifError(f"The request is over {most} characters.", hint="Shorten it.")
        return system, message

    def _named_inputs(self, case: Case) -> str:
        inputs = {
            name: as_text(value)
            for name, value in case.inputs.items()
            if name != self._id and name not in case.images and not is_blank(value)
            if is_sent(name, case)
        }
        if list(inputs.values()) == [case.text]:
            return case.text
        return "\n".join(f"{name}: {text}" for name, text in inputs.items())
