"""What a column is for, told by its name in any case, in English or French."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from poncif.reading.spelling import name_key
from poncif.records import BOOKKEEPING

_SAME_AS = {
    "texte": "text",
    "entree": "input",
    "identifiant": "id",
    "photo": "image",
    "attendu": "expected",
    "attendue": "expected",
    "expected label": "expected",
    "label attendu": "expected",
    "etiquette attendue": "expected",
    "true label": "expected",
    "gold label": "expected",
    "etiquette": "label",
    "etiquettes": "label",
    "labels": "label",
}
_SPECIAL = {"id", "text", "input", "image", "expected", "label"}
_ABOUT_LABELS = re.compile(r"(?:label|etiquette)(?: (.+)|(\d+))|.+ label")
_FIELD = re.compile(r"(?:expected|attendu)\.(.+)", re.IGNORECASE)
_NOT_A_VOTER = {"text", "name", "id", "note", "notes", "reason", "source", "confidence"}
INPUT_NAMES = ("text", "input", "question", "query", "prompt", "messages")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """Equal for `Texte `, `TEXT` and `text`."""
    key = name_key(name)
    return _SAME_AS.get(key, key)


def find_column(name: str, columns: Collection[str]) -> str | None:
    """The column that `name` means, preferring the closest spelling."""
    if name in columns:
        return name
    alike = [column for column in columns if column_key(column) == column_key(name)]
    alike.sort(key=lambda column: name_key(column) != name_key(name))
    return alike[0] if alike else None


def count_special(cells: Iterable[str]) -> int:
    """How many of the cells name a column that has a meaning here."""
    return len({column_key(cell) for cell in cells if len(cell) < 30} & _SPECIAL)


def input_column(columns: Collection[str]) -> str | None:
    """The column that is plainly the input, if there is one."""
    return find_column("text", columns) or find_column("input", columns)


def is_input_name(column: str) -> bool:
    """Whether the column has one of the names that an input usually has."""
    return column_key(column) in INPUT_NAMES


def label_column(columns: Collection[str]) -> str | None:
    return find_column("expected", columns) or find_column("label", columns)


@lru_cache(maxsize=4096)
def holds_labels(column: str) -> bool:
    """Whether the column would give the answer away, and so must never reach the model."""
    key = column_key(column)
    return key in ("expected", "label") or bool(_ABOUT_LABELS.fullmatch(key))


def holds_votes(column: str) -> bool:
    """`label_a`, `label2`, `label_marie`: one person's labels."""
    match = _ABOUT_LABELS.fullmatch(column_key(column))
    return bool(match and (voter := match[1] or match[2]) and voter not in _NOT_A_VOTER)


def is_bookkeeping(column: str) -> bool:
    return column_key(column) in BOOKKEEPING


def expected_field(column: str) -> str | None:
    """`city`, for the column `expected.city`."""
    match = _FIELD.fullmatch(column)
    return match[1] if match else None
