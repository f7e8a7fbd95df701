"""The columns of `slices`, and those that a target names."""

import re
from collections.abc import Sequence

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.columns import find_column
from poncif.project.front_matter import PromptFile
from poncif.reading.spelling import name_key
from poncif.records import Case
from poncif.scoring.slices import Slicing, distinct_values

_SLICED = re.compile(r"[^\[]+\[([^=\[\]]+)=(.+)\]")


def read_slices(file: PromptFile, cases: Sequence[Case]) -> tuple[Slicing, ...]:
    found: dict[str, Slicing] = {}
    for number, name in enumerate(file.settings.slices):
        with file.at("slices", number):
            slicing = _slicing(name, cases, declared=True)
        found[slicing.column] = slicing
    for number, target in enumerate(file.targets()):
        if match := _SLICED.fullmatch(target.metric):
            with file.at("targets", number):
                slicing = _slicing(match[1], cases, declared=False)
                _refuse_unknown_value(match[2].strip(), slicing)
            found.setdefault(slicing.column, slicing)
    return tuple(found.values())


def _slicing(name: str, cases: Sequence[Case], *, declared: bool) -> Slicing:
    columns = [*cases[0].inputs, *cases[0].meta]
    if not (column := find_column(name.strip(), columns)):
        message = f"'{name}' is not a column of the cases, so it cannot slice them."
        raise PoncifError(message, hint=suggest(name, columns))
    if (values := distinct_values(cases, column, limits.SLICE_VALUES)) is None:
        message = (
            f"'{column}' has over {limits.SLICE_VALUES} different values: too many for slices."
        )
        raise PoncifError(message, hint="Add a column that groups them.")
    return Slicing(column, values, declared)


def _refuse_unknown_value(value: str, slicing: Slicing) -> None:
    if name_key(value) not in map(name_key, slicing.values):
        message = f"No case has '{value}' in '{slicing.column}'."
        raise PoncifError(message, hint=suggest(value, slicing.values))
