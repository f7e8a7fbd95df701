"""Which columns hold what is expected of an answer."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from poncif.errors import PoncifError
from poncif.project.columns import (
    column_key,
    expected_field,
    find_column,
    holds_labels,
    holds_votes,
    is_bookkeeping,
    label_column,
)
from poncif.project.tables import Table
from poncif.project.values import as_text, is_blank
from poncif.reading.cells import structure_in
from poncif.reading.spelling import name_key
from poncif.scoring.assertions import assert_on, is_assertion

# The least ambiguous first: beside `ground_truth`, an `answer` is often some model's.
ANSWER_NAMES = (
    "expected output", "expected answer", "expected response", "expected result", "expected value",
    "ground truth", "groundtruth", "golden answer", "gold answer", "correct answer", "ideal answer",
    "ideal response", "reference answer", "reference output", "final answer", "reponse attendue",
    "sortie attendue", "bonne reponse", "ideal", "gold", "golden", "answer key", "answerkey",
    "reference", "target", "answer", "answers", "solution", "reponse",
)  # fmt: skip
_OUTPUT_NAMES = ("output", "outputs", "completion", "response", "sortie")
_ASSERTIONS = re.compile(r"__expected\d*")
_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Wishes:
    """What the prompt says on the matter."""

    column: str = ""
    """The key `expected`."""
    several: bool = False
    """`task: multilabel`."""
    in_use: frozenset[str] = frozenset()
    """The usual names that the prompt takes as inputs; `item.answer` for one in a wrapper."""


class ExpectedColumns:
    def __init__(self, table: Table, wishes: Wishes, taken: Collection[str]) -> None:
        """`taken` are the columns of images, files and turns."""
        self._table = table
        names = list(table.columns)
        self.fields = {name: field for name in names if (field := expected_field(name))}
        """Column → the field that it holds, for `expected.FIELD`."""
        self.assertions = self._assertions(names)
        """promptfoo's columns, each of whose cells is a check."""
        names = [name for name in names if name not in (*self.assertions, *self.fields)]
        named = find_column(wishes.column, names) if wishes.column else None
        self.main = named or label_column(names)
        self.guessed: list[str] = []
        """Those known by a usual name alone. A placeholder may still make one an input."""
        if not (self.main or wishes.column or self.fields or any(map(holds_votes, names))):
            self.guessed = self._guess(names, wishes, taken)
            self.main = next(iter(self.guessed), None)
        is_set = name_key(self.main or "") in ("labels", "etiquettes", "tags")
        main = self.main or ""
        self.holds_sets = is_set and (self._holds_lists(main) or self._joins_labels(main))
        own = {named, *self.fields, *self.assertions}
        self.hidden = [
            name
            for name in table.columns
            if name in own or holds_labels(name) or name.startswith(("__config", "__threshold"))
        ]

    def _assertions(self, names: list[str]) -> list[str]:
        """A lone `__expected` of plain values is an `expected` column like any other."""
        found = [name for name in names if _ASSERTIONS.fullmatch(name)]
        if found == ["__expected"] and not label_column(set(names) - set(found)):
            place = self._table.columns["__expected"]
            if not any(is_assertion(as_text(row[place])) for row in self._table.rows):
                return []
        return found

    def _guess(self, names: list[str], wishes: Wishes, taken: Collection[str]) -> list[str]:
        def is_free(name: str) -> bool:
            key = column_key(name)
            used = key in wishes.in_use or f"{self._table.wrapper}.{key}" in wishes.in_use
            return not used and name not in taken

        found: list[str] = []
        for usual in (*ANSWER_NAMES, "tags"):
            if not (name := find_column(usual, names)) or not is_free(name):
                continue
            if usual == "target":
                fits = bool(find_column("input", names))
            elif usual == "reference":  # also the name of an order's or a product's code
                fits = _most([" " in as_text(cell).strip() for cell in self._sample(name)])
            elif usual == "tags":
                fits = not found and (wishes.several or self._holds_lists(name))
            else:
                fits = True
            if fits and self._sample(name):
                found.append(name)
        plain = (n for n in names if column_key(n) != "id" and not is_bookkeeping(n))
        # Something must be left to send.
        return found if set(plain) - {*found, self._table.wrapper} else found[:-1]

    def _sample(self, column: str) -> list[object]:
        place = self._table.columns[column]
        return [row[place] for row in self._table.rows if not is_blank(row[place])][:_SAMPLE]

    def _holds_lists(self, column: str) -> bool:
        return any(isinstance(structure_in(cell), list) for cell in self._sample(column))

    def _joins_labels(self, column: str) -> bool:
        """`joy,anger`, where most such parts recur alone or in other company: not `Yes, often`."""
        place = self._table.columns[column]
        cells = {as_text(row[place]) for row in self._table.rows}
        sets = {frozenset(map(name_key, re.split("[,;]", cell))) for cell in cells}
        uses = Counter(part for parts in sets for part in parts)
        joined = (parts for parts in sets if len(parts) > 1)
        return _most([all(uses[part] > 1 for part in parts) for parts in joined])


def may_hold_answers(column: str) -> bool:
    """Whether its name suggests so, though too weakly for poncif to score against it."""
    key = column_key(column)
    is_usual = key in ANSWER_NAMES and key not in ("reference", "target")
    return is_usual or key in _OUTPUT_NAMES or key.startswith(("expected ", "gold ", "correct "))


def refuse_unknown_assertions(table: Table) -> None:
    """Before any `file://` cell is read, since one may name a script."""
    for place in (at for name, at in table.columns.items() if _ASSERTIONS.fullmatch(name)):
        for row, line in zip(table.rows, table.lines, strict=True):
            try:
                if is_assertion(cell := as_text(row[place])):
                    assert_on(cell, "")
            except PoncifError as error:
                error.line = line
                raise


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def names_in_use(templates: str, words: Collection[str]) -> frozenset[str]:
    """For `Wishes.in_use`. `words` are the keys of the placeholders, `inputs` and `slices`."""
    usual = (*ANSWER_NAMES, "tags")
    used = {name for name in usual if name in words or set(name.split()) <= set(words)}
    members = re.findall(r"\b(\w+)(?:\.|\[['\"])(\w+)", templates)
    keys = ((wrapper, column_key(name)) for wrapper, name in members if wrapper in words)
    return frozenset(used | {f"{wrapper}.{key}" for wrapper, key in keys if key in usual})
