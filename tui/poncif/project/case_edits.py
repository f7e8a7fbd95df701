"""Relabels and adds cases in the user's own file.

An edit starts from the file as it is now, and is read back before it replaces the file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.cases import Declared, cases_in, split_labels
from poncif.project.columns import find_column, is_bookkeeping, label_column
from poncif.project.edits import editor_for
from poncif.project.expected_columns import Wishes
from poncif.project.files import read_bytes, with_plain_line_ends, write_bytes
from poncif.project.identity import row_ids
from poncif.project.project import Project
from poncif.project.tables import Table, parse_table
from poncif.project.value_edits import values_cell
from poncif.project.values import as_text, is_blank, number_as_typed
from poncif.reading.spelling import label_key
from poncif.records import Case
from poncif.text import encodable

_NUMBERED_ID = re.compile(r"(.*?)([0-9]{1,15})")


def input_columns(project: Project) -> tuple[str, ...]:
    """What a new case must supply: the columns that reach the model, images included."""
    columns, sent = project.cases[0].inputs, project.sent_columns
    return tuple(name for name in columns if name in sent and name != find_column("id", columns))


def set_expected(project: Project, case: Case, labels: Sequence[str]) -> None:
    """Make `labels` the ones that the case accepts, the main one first."""
    with _opened(project) as file:
        row = file.row_of(case)
        column = file.roles.label or "expected"
        value = file.label_cell(project, labels)
        records = _records(file.table)
        records[row][column] = value
        file.save(file.editor.with_cell(row, column, value), records)


def set_cell(project: Project, case: Case, column: str, value: Any) -> None:
    with _opened(project) as file:
        row, records = file.row_of(case), _records(file.table)
        records[row][column] = value
        file.save(file.editor.with_cell(row, column, value), records)


def append_cases(project: Project, rows: Sequence[Mapping[str, str]]) -> None:
    """Rows are keyed by columns or placeholders, and `expected`. Other keys become columns."""
    if not rows:
        return
    with _opened(project) as file:
        ids = _unused_ids(file.column(file.roles.id)) if file.roles.id else None
        records = [file.new_record(project, row, ids) for row in rows]
        file.save(file.editor.with_rows(records), _records(file.table) + records)


@contextmanager
def _opened(project: Project) -> Iterator["_OpenFile"]:
    path = project.cases_path
    try:
        if path.is_dir():
            hint = "To add labels or other columns, list its images in a CSV file."
            raise PoncifError("These cases are a folder of images.", hint=hint)
        yield _OpenFile(path, project.expecting.column or "expected")
    except PoncifError as error:
        error.path = error.path or path
        raise


class _OpenFile:
    def __init__(self, path: Path, expected: str) -> None:
        self._path = path
        self._data = read_bytes(path, limits.CASES_BYTES)
        self.table = parse_table(self._data, path)
        self._file = cases_in(self.table, path, Declared(wishes=Wishes(expected)))
        self.roles = self._file.roles
        self.editor = editor_for(self._data, self.table, path)
        self._spelling = {label_key(s): s for s, _ in reversed(self._file.spellings.most_common())}
        cells = [cell for cell in self.column(self.roles.label) if not is_blank(cell)]
        self._label_types = {type(cell) for cell in cells}
        barred = any("|" in cell for cell in cells if isinstance(cell, str))
        self._takes_lists = self.table.format in ("json", "jsonl", "yaml") and not barred

    def column(self, name: str | None) -> list[Any]:
        place = self.roles.places.get(name or "")
        return [] if place is None else [row[place] for row in self.table.rows]

    def row_of(self, case: Case) -> int:
        for row, now in enumerate(self._file.cases):
            if now.key == case.key and _is_unchanged(case, now):
                return row
        message = f"Case {case.id} has been changed in the file since it was read."
        raise PoncifError(message, hint="Nothing is written; look at it again.")

    def label_cell(self, project: Project, labels: Sequence[str]) -> Any:
        """In the spelling and the type that the file's other labels have."""
        declared = set(map(label_key, project.labels))
        for label in labels:
            if project.labels_declared and label_key(label) not in declared:
                message = f"The label '{label}' is not in the prompt's `labels`."
                raise PoncifError(message, hint=suggest(label, project.labels))
        spelt = list(dict.fromkeys(self._spelling.get(label_key(one), one) for one in labels))
        if not self._takes_lists:
            return "|".join(spelt)
        values = [self._typed(label) for label in spelt]
        return values[0] if len(values) == 1 and self._label_types != {list} else values

    def _typed(self, label: str) -> Any:
        if bool in self._label_types and label in ("true", "false"):
            return label == "true"
        return number_as_typed(label) if self._label_types & {int, float} else label

    def new_record(
        self, project: Project, row: Mapping[str, str], ids: Iterator[Any] | None
    ) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for name, typed in row.items():
            text = encodable(with_plain_line_ends(typed))
            if is_blank(text) or (self.table.format == "lines" and is_bookkeeping(name)):
                continue
            if label_column([name]) and project.task == "multilabel":
                labels = split_labels(text.split(","))
                record.update([values_cell(project, project.cases[0], labels)])
            elif label_column([name]):
                record[self.roles.label or "expected"] = self.label_cell(
                    project, split_labels(text)
                )
            else:
                record[find_column(name, self.roles.places) or name] = text
        if not record.keys() & {*self.roles.inputs, *self.roles.images}:
            hint = f"Fill in {', '.join(input_columns(project))}."
            raise PoncifError("A new case has no input.", hint=hint)
        if ids and self.roles.id and self.roles.id not in record:
            record[self.roles.id] = next(ids)
        return {name: record[name] for name in self.table.header if name in record} | record

    def save(self, data: bytes, records: list[dict[str, Any]]) -> None:
        """`records` is what the file must then hold."""
        try:
            table = parse_table(data, self._path)
        except PoncifError:
            table = None
        found = _records(table) if table else []
        if not table or len(found) != len(records) or not all(map(_alike, found, records)):
            message = "This edit would disturb other cells, so the file is unchanged."
            raise PoncifError(message, hint="Make it in your editor.")
        row_ids(table, self._path)  # refuses an id that is taken
        write_bytes(self._path, data, replacing=self._data)


def _is_unchanged(case: Case, now: Case) -> bool:
    """`now` is read with no prompt, so its paths and conversations are still as typed."""
    if case.files or case.conversation:
        return True
    same_labels = label_key("|".join(case.expected)) == label_key("|".join(now.expected))
    same_labels = same_labels or list(case.cells) == list(now.cells)
    return same_labels and case.text in ("", *map(as_text, now.cells))


def _records(table: Table) -> list[dict[str, Any]]:
    columns = table.columns.items()
    return [{name: row[place] for name, place in columns} for row in table.rows]


def _alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Some formats cannot hold a line break, so white space is not compared."""
    return one == other or _words(one) == _words(other)


def _words(record: dict[str, Any]) -> dict[str, list[str]]:
    return {name: words for name, cell in record.items() if (words := as_text(cell).split())}


def _unused_ids(taken: list[Any]) -> Iterator[Any]:
    """After `t-009` comes `t-010`; after names with no number, `new-1`."""
    numbered = [m for name in taken if (m := _NUMBERED_ID.fullmatch(as_text(name).strip()))]
    # Among `bug-1` and `question-1`, either prefix would say something about the new case.
    prefixes = {match[1] for match in numbered}
    prefix = prefixes.pop() if len(prefixes) == 1 else "new-"
    numbers = [match[2] for match in numbered if match[1] == prefix]
    digits = max((len(number) for number in numbers if number.startswith("0")), default=1)
    for number in count(max(map(int, numbers), default=0) + 1):
        yield number if isinstance(taken[-1], int) and not prefix else f"{prefix}{number:0{digits}}"
