"""Turns a table's rows into cases."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from poncif import limits
from poncif.analysis.labels.spelling import label_key
from poncif.errors import PoncifError, suggest
from poncif.project import columns
from poncif.project.files import read_bytes
from poncif.project.identity import row_ids, row_keys
from poncif.project.tables import Table, parse_table, read_table
from poncif.project.values import as_text, is_blank
from poncif.records import Case
from poncif.text import plural

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_NOTHING: dict[str, str] = {}


@dataclass(frozen=True, slots=True, eq=False)
class CaseFile:
    """A file's cases, with their labels still as typed."""

    path: Path
    cases: tuple[Case, ...]
    roles: "Roles"
    spellings: Counter[str]
    """How often each label is expected, in order of appearance."""
    notices: tuple[str, ...]


class Roles:
    """What each column of a table is for."""

    def __init__(self, table: Table, declared_images: tuple[str, ...] = ()) -> None:
        self.places = names = table.columns
        self.hidden = [name for name in names if columns.holds_labels(name)]
        self.visible = [name for name in names if name not in self.hidden]
        self.id = columns.find_column("id", names)
        self.label = columns.label_column(names)
        self.votes = [name for name in names if columns.holds_votes(name)]
        declared = {self._image_column(name) for name in declared_images}
        self.images = [
            name for name in self.visible if name in declared or columns.column_key(name) == "image"
        ]
        self.inputs = [name for name in self.visible if name != self.id and name not in self.images]
        self.text = columns.input_column(self.inputs) or self._wordiest(table)

    def _image_column(self, name: str) -> str:
        if column := columns.find_column(name, self.visible):
            return column
        message = f"The prompt's `images` names '{name}', which is not a column here."
        raise PoncifError(message, hint=suggest(name, self.visible))

    def _wordiest(self, table: Table) -> str | None:
        def size(name: str) -> int:
            return sum(len(as_text(row[self.places[name]])) for row in table.rows)

        inputs = [n for n in self.inputs if not (self.images and columns.is_bookkeeping(n))]
        return max(inputs, key=size, default=None)


_last_read: list[tuple[object, CaseFile]] = []


def read_cases(path: Path, declared_images: tuple[str, ...] = ()) -> CaseFile:
    """An unchanged file is parsed once, however often the prompt is saved."""
    if path.is_dir():
        return cases_in(read_table(path), path)
    data = read_bytes(path, limits.CASES_BYTES)
    identity = (path, path.absolute(), declared_images, data)  # comparing beats hashing
    if known := next((file for key, file in _last_read[:] if key == identity), None):
        return known
    file = cases_in(parse_table(data, path), path, declared_images)
    _last_read[:] = [(identity, file)]
    return file


def split_labels(cell: Any) -> tuple[str, ...]:
    """`A|B` or a list."""
    pieces = map(as_text, cell) if isinstance(cell, list) else as_text(cell).split("|")
    return tuple(label for piece in pieces if (label := piece.strip()))


def is_sent(column: str, case: Case) -> bool:
    """With no placeholder and no `text` column: notes stay out, unless they are the input."""
    return not columns.is_bookkeeping(column) or case.inputs[column] == case.text != ""


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def cases_in(table: Table, path: Path, declared_images: tuple[str, ...] = ()) -> CaseFile:
    try:
        if not table.rows:
            what = "JPEG or PNG images" if table.format == "folder" else "a header and a row a case"
            raise PoncifError(
                "There are no cases here.", hint=f"Add {what}. {' '.join(table.notices)}"
            )
        roles = Roles(table, declared_images)
        if not roles.inputs and not roles.images:
            raise PoncifError("No column holds an input.", hint="Add a column named 'text'.")
    except PoncifError as error:
        error.path = path
        raise
    folder = (path if table.format == "folder" else path.parent).absolute()
    rows = zip(row_ids(table, path), row_keys(table), table.rows, table.lines, strict=True)
    cases = tuple(_case(roles, folder, *row) for row in rows)
    spellings = Counter(label for case in cases for label in case.expected)
    notices = [f"{path.name}: {notice}" for notice in table.notices + _notices(roles, cases)]
    return CaseFile(path, cases, roles, spellings, tuple(notices))


def _case(roles: Roles, folder: Path, shown: str, key: str, row: list[Any], line: int) -> Case:
    places = roles.places
    values = {name: row[places[name]] for name in roles.visible}
    images = votes = _NOTHING
    if roles.images:
        cells = ((name, as_text(values[name]).strip()) for name in roles.images)
        images = {name: _image_source(cell, folder) for name, cell in cells if cell}
    if roles.votes:
        cast = ((name, split_labels(row[places[name]])) for name in roles.votes)
        votes = {name: labels[0] for name, labels in cast if labels}
    expected = split_labels(row[places[roles.label]]) if roles.label else ()
    text = as_text(values[roles.text]) if roles.text else ""
    meta = {name: row[places[name]] for name in roles.hidden} if roles.hidden else _NOTHING
    return Case(shown, key, text, values, images, expected or _most_voted(votes), votes, line, meta)


def _most_voted(votes: dict[str, str]) -> tuple[str, ...]:
    if not votes:
        return ()
    tally = Counter(map(label_key, votes.values()))
    most = max(tally.values())
    return tuple(label for label in votes.values() if tally[label_key(label)] == most)


def _image_source(cell: str, folder: Path) -> str:
    if cell.lower().startswith("file://"):
        cell = unquote(cell[len("file://") :])
    elif is_url(cell):
        return cell
    return os.path.normpath(folder / os.path.expanduser(cell.replace("\\", "/")))  # noqa: PTH111


def _notices(roles: Roles, cases: tuple[Case, ...]) -> list[str]:
    notices = []
    unused = [name for name in roles.hidden if name != roles.label and name not in roles.votes]
    if unused:
        notices.append(f"'{unused[0]}' looks like labels; it is neither sent nor scored.")
    blank = [
        case
        for case in cases
        if not case.text.strip()
        and not case.images
        and all(is_blank(case.inputs[name]) for name in roles.inputs)
    ]
    if blank:
        notices.append(f"{some_cases(blank)} no input.")
    elif (main := columns.input_column(roles.inputs)) and (
        textless := [case for case in cases if not case.text.strip() and not roles.images]
    ):
        notices.append(f"{some_cases(textless)} nothing in '{main}'.")
    elif imageless := [case for case in cases if roles.images and not case.images]:
        notices.append(f"{some_cases(imageless)} no image.")
    return notices


def some_cases(cases: list[Case]) -> str:
    """`2 cases (4, 9) have`."""
    ids = ", ".join(case.id for case in cases[:3]) + ", …" * (len(cases) > 3)
    return f"{plural(len(cases), 'case')} ({ids}) {'has' if len(cases) == 1 else 'have'}"
