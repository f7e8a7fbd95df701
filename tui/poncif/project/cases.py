"""Turns a table's rows into cases."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project import columns
from poncif.project.attachments import Attachments, source_of
from poncif.project.conversations import find_conversation, with_conversations
from poncif.project.expected_columns import ExpectedColumns, Wishes, refuse_unknown_assertions
from poncif.project.files import read_bytes
from poncif.project.identity import row_ids, row_keys
from poncif.project.tables import Table, parse_table, read_table
from poncif.project.values import as_text, is_blank
from poncif.reading.spelling import label_key
from poncif.records import Case, Header
from poncif.text import plural
from poncif.turns import transcript

_NOTHING: dict[str, Any] = {}
_NO_WISHES = Wishes()


@dataclass(frozen=True, slots=True)
class Declared:
    """What the prompt says of the columns, by the names that it gives them."""

    images: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    conversations: tuple[str, ...] = ()
    """The first of these that holds turns is sent as a conversation."""
    sole_inputs: tuple[str, ...] = ()
    """If just one of these is a column, it is the whole message."""
    reads_files: bool = False
    """Whether a `file://` cell of any column is a file."""
    wishes: Wishes = _NO_WISHES
    words: frozenset[str] = field(default=frozenset(), compare=False)
    """Those in its tags. They matter only to rows in a wrapper, so they cause no new parse."""

    def used(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if columns.column_key(name) in self.words]


_UNDECLARED = Declared()


@dataclass(frozen=True, slots=True, eq=False)
class CaseFile:
    """A file's cases, with their labels still as typed."""

    path: Path
    cases: tuple[Case, ...]
    roles: "Roles"
    spellings: Counter[str]
    """How often each label is expected, in order of appearance."""
    notices: tuple[str, ...]
    attachments: Attachments
    has_tool_turns: bool
    """Whether a conversation holds a tool's call and result."""
    spare: Sequence[str] = ()
    """The keys that are columns only when a placeholder names them."""


class Roles:
    """What each column of a table is for."""

    def __init__(self, table: Table, declared: Declared, conversation: str) -> None:
        self.places = names = table.columns
        media = (columns.find_column(name, names) for name in (*declared.images, *declared.files))
        self.expected = ExpectedColumns(
            table, declared.wishes, {conversation, *filter(None, media)}
        )
        self.hidden = self.expected.hidden
        self.visible = [name for name in names if name not in self.hidden]
        self.id = columns.find_column("id", names)
        self.label = self.expected.main
        self.votes = [name for name in names if columns.holds_votes(name)]
        images = {_declared(name, "images", self.visible) for name in declared.images}
        self.images = [
            name for name in self.visible if name in images or columns.column_key(name) == "image"
        ]
        self.files = [name for name in _file_columns(table, declared) if name in self.visible]
        self.conversation = conversation
        self.wrapper, self.wrapped = table.wrapper, table.wrapped
        others = {self.id, self.wrapper, *self.images, *self.expected.guessed}
        # `__description` and its like are other tools' own records.
        self.inputs = [n for n in self.visible if n not in others and not n.startswith("__")]
        sole = {columns.find_column(name, self.inputs) for name in declared.sole_inputs} - {None}
        main = self._main(table, self._unlabelled()) or ""
        self.header = Header(table.header, main, table.wrapped, table.wrapper or "", table.encoding)
        usual = self.header.main if self.header.main in self.inputs else None
        self.text = conversation or (sole.pop() if len(sole) == 1 else usual)
        self.text = self.text or self._main(table, self.inputs)

    def _unlabelled(self) -> list[str]:
        others = (self.id, *self.images)
        return [n for n in self.places if n not in others and not columns.holds_labels(n)]

    def _main(self, table: Table, among: list[str]) -> str | None:
        def size(name: str) -> int:
            return sum(len(as_text(row[self.places[name]])) for row in table.rows)

        inputs = [n for n in among if not (self.images and columns.is_bookkeeping(n))]
        return columns.input_column(among) or max(inputs, key=size, default=None)


def _declared(name: str, key: str, names: Collection[str]) -> str:
    if column := columns.find_column(name, names):
        return column
    message = f"The prompt's `{key}` names '{name}', which is not a column here."
    raise PoncifError(message, hint=suggest(name, names))


def _file_columns(table: Table, declared: Declared) -> list[str]:
    return [_declared(name, "files", table.columns) for name in declared.files]


_last_read: list[tuple[object, CaseFile]] = []


def read_cases(path: Path, declared: Declared = _UNDECLARED) -> CaseFile:
    """An unchanged file is parsed once, however often the prompt is saved."""
    if path.is_dir():
        return cases_in(read_table(path), path)
    data = read_bytes(path, limits.CASES_BYTES)
    identity = (path, path.absolute(), declared, data)  # comparing beats hashing
    known = next((file for key, file in _last_read[:] if key == identity), None)
    if known and known.attachments.unchanged():
        columns_then = [name for name in known.spare if name in known.roles.places]
        if declared.used(known.spare) == columns_then:
            return known
    file = cases_in(parse_table(data, path), path, declared)
    _last_read[:] = [(identity, file)]
    return file


def split_labels(cell: Any) -> tuple[str, ...]:
    """`A|B` or a list."""
    pieces = map(as_text, cell) if isinstance(cell, list) else as_text(cell).split("|")
    return tuple(label for piece in pieces if (label := piece.strip()))


def cases_in(table: Table, path: Path, declared: Declared = _UNDECLARED) -> CaseFile:
    folder = (path if table.format == "folder" else path.parent).absolute()
    attachments = Attachments(folder)
    ids, keys = row_ids(table, path), row_keys(table)
    try:
        if not table.rows:
            what = "JPEG or PNG images" if table.format == "folder" else "a header and a row a case"
            raise PoncifError(
                "There are no cases here.", hint=f"Add {what}. {' '.join(table.notices)}"
            )
        refuse_unknown_assertions(table)
        pictures = [_declared(name, "images", table.columns) for name in declared.images]
        if declared.reads_files or declared.files:
            listed = _file_columns(table, declared)
            table = attachments.read_into(table, listed, pictures, all_cells=declared.reads_files)
        column = find_conversation(table, declared.conversations)
        table, conversations = with_conversations(table, column, ids)
        roles = Roles(table, declared, column)
        if used := declared.used(spare := table.spare):
            table = table.with_spare(used, set(roles.visible).difference(roles.expected.guessed))
            roles = Roles(table, declared, column)
        if not roles.inputs and not roles.images:
            raise PoncifError("No column holds an input.", hint="Add a column named 'text'.")
    except PoncifError as error:
        error.path = path
        raise
    rows = zip(ids, keys, table.rows, table.lines, strict=True)
    built = [_case(roles, folder, *row) for row in rows]
    for number, files in attachments.by_row.items():
        built[number] = replace(built[number], files=files)
    for number, conversation in enumerate(conversations):
        inputs = {**built[number].inputs, column: transcript(conversation.messages)}
        text = conversation.last_words
        built[number] = replace(built[number], text=text, inputs=inputs, conversation=column)
    cases = tuple(built)
    spellings = Counter(label for case in cases for label in case.expected)
    notices = [f"{path.name}: {notice}" for notice in table.notices + _notices(roles, cases)]
    has_calls = any(conversation.has_calls for conversation in conversations)
    return CaseFile(path, cases, roles, spellings, tuple(notices), attachments, has_calls, spare)


def _case(roles: Roles, folder: Path, shown: str, key: str, row: list[Any], line: int) -> Case:
    places = roles.places
    values = {name: row[places[name]] for name in roles.visible}
    images = votes = _NOTHING
    if roles.images:
        cells = ((name, as_text(values[name]).strip()) for name in roles.images)
        images = {name: source_of(cell, folder) for name, cell in cells if cell}
    if roles.votes:
        cast = ((name, split_labels(row[places[name]])) for name in roles.votes)
        votes = {name: labels[0] for name, labels in cast if labels}
    wanted = row[places[roles.label]] if roles.label else None
    expected = split_labels(wanted)
    text = as_text(values[roles.text]) if roles.text else ""
    meta = {name: row[places[name]] for name in roles.hidden} if roles.hidden else _NOTHING
    if votes and not expected:
        expected = _most_voted(votes)
        wanted = "|".join(expected)
    own = (shown, key, text, values, images, expected, votes)
    return Case(*own, line, meta, _NOTHING, "", roles.header, row, wanted)


def _most_voted(votes: dict[str, str]) -> tuple[str, ...]:
    if not votes:
        return ()
    tally = Counter(map(label_key, votes.values()))
    most = max(tally.values())
    return tuple(label for label in votes.values() if tally[label_key(label)] == most)


def _notices(roles: Roles, cases: tuple[Case, ...]) -> list[str]:
    notices = []
    scored = {roles.label, *roles.votes, *roles.expected.fields, *roles.expected.assertions}
    unused = [name for name in roles.hidden if name not in scored and columns.holds_labels(name)]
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
