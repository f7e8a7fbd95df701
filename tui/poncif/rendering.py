"""A prompt's request for values given by a program: no cases file, store or key is needed."""

import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import UUID

from poncif import limits
from poncif.backends.bodies import request_body
from poncif.backends.protocol import CallError
from poncif.errors import PoncifError
from poncif.project.case_finder import find_cases
from poncif.project.cases import CaseFile, cases_in, read_cases
from poncif.project.columns import column_key
from poncif.project.files import read_bytes, read_text
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.images import ImageStore
from poncif.project.inputs import choose_inputs, declared_in
from poncif.project.models import ModelChoice
from poncif.project.other_prompts import refuse_cases_as_prompt, refuse_other_tools_prompt
from poncif.project.project import Overrides
from poncif.project.requests import RequestBuilder
from poncif.project.structure import read_structure
from poncif.project.tables import Table
from poncif.project.templates import UnknownPlaceholder
from poncif.project.trust import Consent
from poncif.project.values import is_blank
from poncif.records import Case, Generation, Recipe, Request
from poncif.text import encodable, encodable_json

NO_MODEL = "No model is chosen, and the body depends on it."
_MOST_KEPT = 256
_NO_IMAGES = ImageStore(Path(os.devnull))


def render(path: str | os.PathLike[str], /, **values: Any) -> dict[str, Any]:
    """The body of the request that `poncif run` sends for a case with these values.

    It is for the API of the prompt's model, and has no streaming options. A text stays text,
    even one that starts with `file://`: a file is a `Path`, or a value of a column in `files`.
    The prompt is read again when it changes. Raises `PoncifError`.
    """
    key = (os.path.abspath(path), os.environ.get("PONCIF_MODEL"))  # noqa: PTH100 - it is quicker
    if (renderer := _renderers.get(key)) is None or not renderer.is_fresh():
        if len(_renderers) >= _MOST_KEPT:
            _renderers.clear()
        renderer = _renderers[key] = Renderer.of_file(Path(key[0]))
    with ExitStack() as cleanup:
        return body_of(renderer.request(values, cleanup))


def temporary_images(cleanup: ExitStack) -> ImageStore:
    return ImageStore(Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="poncif-"))))


def request_for(recipe: Recipe, case: Case, images: ImageStore) -> Request:
    """A case's request, with any image that is an address downloaded."""
    for source in case.images.values():
        if images.lacks(source, recipe.generation.image_size):
            images.fetch(source, recipe.generation.image_size)
    return RequestBuilder(recipe, images).build(case)


def body_of(request: Request) -> dict[str, Any]:
    """`request_body`, with the error that users see."""
    try:
        return request_body(request)
    except CallError as error:
        raise PoncifError(str(error)) from None


class Renderer:
    """One prompt's text with its model. Safe to share between threads."""

    def __init__(self, path: Path, file: PromptFile, generation: Generation) -> None:
        self._path = path
        self._file = file
        self._generation = generation
        self._declared = declared_in(file)
        self._builders: dict[object, RequestBuilder] = {}
        self._read: dict[Path, bytes] = {}

    @classmethod
    def of_file(cls, path: Path, overrides: Overrides | None = None) -> "Renderer":
        try:
            # Taken first: a save in between then costs one more reading, and hides nothing.
            read = {path: read_bytes(path, limits.PROMPT_BYTES)}
            refuse_cases_as_prompt(path)
            refuse_other_tools_prompt(path, source := read_text(path))
            file = parse_prompt(source)
            structure = read_structure(file, source, path.absolute().parent)
            consent = Consent(path, everything=True)  # nothing is run or contacted
            generation = ModelChoice(file, structure, overrides or Overrides(), consent).generation
            if generation is None:
                hint = "Add 'model:' to the front matter, or set PONCIF_MODEL."
                raise PoncifError(NO_MODEL, hint=hint)
        except PoncifError as error:
            error.path = error.path or path
            raise
        renderer = cls(path, file, generation)
        renderer._read = read | {p: read_bytes(p, limits.PROMPT_BYTES) for p in structure.paths}
        return renderer

    def is_fresh(self) -> bool:
        """Whether the prompt file, its tools and its schema are as they were read."""
        try:
            return all(path.read_bytes() == data for path, data in self._read.items())
        except OSError:
            return False

    def request(self, values: Mapping[str, Any], cleanup: ExitStack) -> Request:
        """Its images are temporary files, which `cleanup` deletes."""
        try:
            cases = self._as_cases(values)
            case = replace(cases.cases[0], id="")
            if len(self._file.settings.inputs) > 1 and any(map(is_blank, case.cells)):
                main = self._main or case.header.main
                case = replace(case, header=case.header._replace(main=main))
            if case.images or any(file.kind == "image" for file in case.files.values()):
                return request_for(self._recipe(cases), case, temporary_images(cleanup))
            return self._builder(cases).build(case)
        except UnknownPlaceholder as error:
            message = f"No value is given for {{{{{error.name}}}}}."
            raise PoncifError(message, hint=error.hint, path=self._path, line=error.line) from None
        except PoncifError as error:
            error.message = error.message.removeprefix("Case 1: ")
            error.path = self._path
            raise

    @cached_property
    def _main(self) -> str:
        """The cases' main column: of several `inputs`, it goes unnamed when the rest are empty."""
        try:
            path = find_cases(self._path, self._file.settings.cases)[0]
            return read_cases(path, self._declared).roles.header.main
        except PoncifError:
            return ""

    def _as_cases(self, values: Mapping[str, Any]) -> CaseFile:
        """The values as a cases file of one row, so that they are read by the same rules."""
        if not values:
            raise PoncifError("No value is given.", hint="Give one for each placeholder.")
        paths = [n for n, value in values.items() if isinstance(value, os.PathLike)]
        row = [_cell(name, value) for name, value in values.items()]
        # A program's values may be its own users' words, which must not name files or forge turns.
        texts = {column_key(name) for name, value in values.items() if isinstance(value, str)}
        declared = self._declared
        chats = [n for n in declared.conversations if n == "messages" or column_key(n) not in texts]
        pictures = {"image", *map(column_key, declared.images)}
        files = (*declared.files, *(name for name in paths if column_key(name) not in pictures))
        declared = replace(declared, files=files, conversations=tuple(chats), reads_files=False)
        cases = cases_in(Table("jsonl", list(values), [row], [0]), Path("values"), declared)
        for failure in cases.attachments.failures.values():
            raise PoncifError(failure.message, hint="A path is relative to the current folder.")
        return cases

    def _builder(self, cases: CaseFile) -> RequestBuilder:
        case = cases.cases[0]
        shape = (*case.header.names, *map(type, case.cells), *cases.roles.files, case.conversation)
        if (builder := self._builders.get(shape)) is None:
            if len(self._builders) >= _MOST_KEPT:
                self._builders.clear()
            builder = self._builders[shape] = RequestBuilder(self._recipe(cases), _NO_IMAGES)
        return builder

    def _recipe(self, cases: CaseFile) -> Recipe:
        settings, inputs = self._file.settings, choose_inputs(self._file, cases).inputs
        files = tuple(settings.files)
        return Recipe(self._file.body, settings.system.strip(), self._generation, inputs, files)


def _cell(name: str, value: Any) -> Any:
    """The value as a cases file could hold it. Any other object would be sent as its `repr`."""
    if isinstance(value, str):
        return encodable(value)
    try:
        return "" if value is None else encodable_json(json.loads(json.dumps(value, default=_text)))
    except (TypeError, ValueError, RecursionError):
        hint = "Give a text, a number, a date, a path, or a list or mapping of those."
        raise PoncifError(f"The value of '{name}' cannot be sent.", hint=hint) from None


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, date | Decimal | UUID):
        return str(value)
    raise TypeError


_renderers: dict[tuple[str, str | None], Renderer] = {}
