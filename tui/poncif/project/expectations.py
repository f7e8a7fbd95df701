"""Settles the task, and gives each case what it expects in the form that its scorer reads."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.cases import CaseFile, some_cases, split_labels
from poncif.project.columns import column_key, find_column
from poncif.project.front_matter import PromptFile
from poncif.project.labelling import apply_labels, expecting, infer_labels, with_typed_labels
from poncif.project.project import Project
from poncif.project.tasks import FINAL_LINE, choose_task, holds_objects, writes_prose
from poncif.project.templates import words_in_tags
from poncif.project.tool_labels import with_tool_labels
from poncif.project.values import as_text, is_blank
from poncif.reading.cells import structure_in
from poncif.records import Case, Task
from poncif.scoring.fields import flatten
from poncif.scoring.match import is_records
from poncif.scoring.settings import Expecting
from poncif.text import one_line

_BETWEEN_LABELS = re.compile(r"[,;|\n]")
_AS = {"classify": "labels", "multilabel": "sets of labels", "match": "values to match"}


def refuse_wrong_column(file: PromptFile, cases: CaseFile) -> None:
    """The key `expected` must name a column, and one that is not sent."""
    if not (name := file.settings.expected):
        return
    with file.at("expected"):
        if not find_column(name, cases.roles.places):
            message = f"`expected` names '{name}', which is not a column of the cases."
            raise PoncifError(message, hint=suggest(name, cases.roles.places))
        if column_key(name) in words_in_tags(file.body + file.settings.system):
            message = f"{{{{{name}}}}} would show the model what is expected."
            raise PoncifError(message, hint="Remove that placeholder.")


def with_expectations(project: Project, file: PromptFile, cases: CaseFile) -> Project:
    """A project that already has cases keeps its task, and the spelling of its labels."""
    labels: tuple[str, ...] = ()
    asked = file.settings.task or ("multilabel" if cases.roles.expected.holds_sets else "classify")
    if project.tool_names and asked == "classify":
        cases, labels = with_tool_labels(cases, project.tool_names)
    task = "classify" if labels else project.task if project.cases else choose_task(file, cases)
    if task in ("classify", "multilabel"):
        cases = _as_labels(cases, several=task == "multilabel")
        prompt = "\n".join(project.labels or (project.system, project.template))
        labels = labels or file.labels() or infer_labels(cases, prompt)
        if not labels and not project.cases:
            hint = "List them in `labels`, or add a 'label' column to the cases."
            with file.at("task"):
                raise PoncifError("A classification needs labels.", hint=hint)
        labelled = apply_labels(cases, labels, several=task == "multilabel")
        settled, notices = labelled.cases, list(labelled.notices)
        if task == "classify" and cases.roles.expected.fields:
            settled = tuple(
                expecting(case, case.expected, _object(case, cases)) for case in settled
            )
    elif task == "match":
        with file.at("task"):
            settled = _as_values(cases)
        unscored = [case for case in settled if case.wanted is None]
        words = "no expected value: run, but left out of the score."
        notices = [f"{some_cases(unscored)} {words}"] if unscored else []
    else:
        settled, notices = _as_references(cases), []
        if writes_prose(file, cases):
            unscored_column = f"The column '{cases.roles.label}' is neither sent nor scored."
            notices.append(f"{unscored_column} To score it, add a target on `accuracy`.")
    has_fields = task == "match" or (task == "classify" and cases.roles.expected.fields)
    found = Expecting(
        column=cases.roles.label or "",
        fields=_fields(settled, cases) if has_fields else (),
        tolerance=_tolerance(file),
        references=task == "generate" and _has_references(file, cases),
    )
    notices += [*_naming(task, found, cases), *_on_places(task, cases)]
    return replace(
        project,
        cases=settled,
        task=task,
        labels=labels,
        expecting=found,
        notices=(*project.notices, *cases.notices, *notices),
    )


@lru_cache(maxsize=1)
def _as_labels(cases: CaseFile, *, several: bool) -> CaseFile:
    """With the lists that a CSV cell spells taken apart."""
    if several:
        return with_typed_labels(cases, [_label_set(case) for case in cases.cases])
    if not any(spelling.startswith("[") for spelling in cases.spellings):
        return cases
    typed = (structure_in(case.wanted) for case in cases.cases)
    return with_typed_labels(cases, list(map(split_labels, typed)))


def _label_set(case: Case) -> tuple[str, ...]:
    cell = structure_in(case.wanted)
    items = cell if isinstance(cell, list) else _BETWEEN_LABELS.split(as_text(cell).strip("[]"))
    return split_labels(items)


@lru_cache(maxsize=1)
def _as_values(cases: CaseFile) -> tuple[Case, ...]:
    """`wanted` is an object, or else `expected` holds each value that is accepted."""
    if cases.roles.expected.fields:
        return tuple(expecting(case, (), _object(case, cases)) for case in cases.cases)
    if not cases.spellings:
        hint = "Add an 'expected' column to the cases, or name one with `expected: COLUMN`."
        raise PoncifError("`task: match` needs expected values.", hint=hint)
    cells = [_without_places(structure_in(case.wanted)) for case in cases.cases]
    _refuse_mixed_kinds(cases, cells)
    settled = []
    for case, cell in zip(cases.cases, cells, strict=True):
        if isinstance(cell, dict):
            settled.append(expecting(case, (), cell or None))
        elif is_records(cell):
            settled.append(expecting(case, (as_text(cell),), cell))
        elif isinstance(cell, list):
            settled.append(expecting(case, split_labels(cell), cell or None))
        else:
            text = as_text(cell).rpartition(FINAL_LINE)[2].strip()
            either = [piece.strip() for piece in text.split("|")]
            accepted = tuple(either if all(either) else filter(None, [text]))
            settled.append(expecting(case, accepted, cell if accepted else None))
    return tuple(settled)


def _without_places(cell: Any) -> Any:
    """SQuAD's layout gives the accepted answers with the place of each in the passage."""
    is_squad = isinstance(cell, dict) and cell.keys() == {"text", "answer_start"}
    return cell["text"] if is_squad else cell


def _refuse_mixed_kinds(cases: CaseFile, cells: list[Any]) -> None:
    filled = [(case, cell) for case, cell in zip(cases.cases, cells, strict=True) if case.expected]
    objects = [case for case, cell in filled if isinstance(cell, dict)]
    others = [case for case, cell in filled if not isinstance(cell, dict)]
    if not (objects and others):
        return
    if len(objects) >= len(others):
        odd, typed = others[0], one_line(as_text(others[0].wanted), 40)
        message = f"Case {odd.id} expects '{typed}', and case {objects[0].id} an object."
        hint = "Write it as a JSON object too, or leave it empty."
    else:
        odd = objects[0]
        message = f"Case {odd.id} expects an object, and case {others[0].id} a plain value."
        hint = "Write it as a plain value too, or leave it empty."
    message = f"The expected values are of mixed kinds. {message}"
    raise PoncifError(message, hint=hint, path=cases.path, line=odd.line)


def _object(case: Case, cases: CaseFile) -> dict[str, Any] | None:
    """From the columns `expected.FIELD`. An empty cell is not graded."""
    cells = {field: case.meta[column] for column, field in cases.roles.expected.fields.items()}
    return {
        field: structure_in(cell) for field, cell in cells.items() if not is_blank(cell)
    } or None


def _fields(settled: tuple[Case, ...], cases: CaseFile) -> tuple[str, ...]:
    names: dict[str, Any] = {}
    for case in settled:
        if isinstance(case.wanted, dict):
            names |= flatten(case.wanted)
        if len(names) > limits.EXPECTED_FIELDS:
            message = f"The cases expect over {limits.EXPECTED_FIELDS} different fields."
            hint = "Keep those to compare; data such as names belongs in values, not in keys."
            raise PoncifError(message, hint=hint, path=cases.path, line=case.line)
    return tuple(names)


@lru_cache(maxsize=1)
def _as_references(cases: CaseFile) -> tuple[Case, ...]:
    return tuple(expecting(c, (), c.wanted) if c.expected or c.votes else c for c in cases.cases)


def _has_references(file: PromptFile, cases: CaseFile) -> bool:
    if not cases.spellings or not cases.roles.label or holds_objects(cases):
        return False
    if writes_prose(file, cases):
        return False
    if not file.settings.task or any(t.metric.startswith("similarity.") for t in file.targets()):
        return True
    is_text = any(" " in spelling for spelling in cases.spellings)
    return is_text and column_key(cases.roles.label) != "label" and not cases.roles.expected.guessed


def _tolerance(file: PromptFile) -> str:
    if not (typed := file.settings.tolerance):
        return ""
    from poncif.reading.matching import Tolerance

    with file.at("tolerance"):
        try:
            Tolerance.parse(typed)
        except ValueError as error:
            raise PoncifError(f"Cannot read the tolerance '{typed}'.", hint=str(error)) from None
    return typed


def _naming(task: Task, found: Expecting, cases: CaseFile) -> Iterator[str]:
    if found.column in cases.roles.expected.guessed and (task in _AS or found.references):
        yield (
            f"The column '{found.column}' is not sent: answers are scored against it, as "
            f"{_AS.get(task, 'references')}. `expected: {found.column}` confirms this, and "
            "`task: generate` scores nothing against it."
        )


def _on_places(task: Task, cases: CaseFile) -> Iterator[str]:
    """MMLU's layout gives the place of the right choice, where most prompts ask for its letter."""
    column = find_column("choices", cases.roles.inputs) or find_column(
        "options", cases.roles.inputs
    )
    if column and task != "generate" and cases.spellings:
        is_listed = isinstance(structure_in(cases.cases[0].inputs[column]), list)
        if is_listed and "0" in cases.spellings and all(map(str.isdigit, cases.spellings)):
            yield (
                f"'{cases.roles.label}' counts '{column}' from 0, so an answer such as “B” is "
                "wrong. Ask for that number, or put letters in the column."
            )
