"""Drafts a prompt that runs on a file of cases, from its columns and labels."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from poncif.backends.catalog import available_models, kind_of
from poncif.project.cases import CaseFile, Declared, read_cases
from poncif.project.columns import column_key, is_bookkeeping, is_input_name
from poncif.project.edits.yaml_text import written
from poncif.project.expected_columns import ANSWER_NAMES
from poncif.project.loader import load_project
from poncif.project.project import Overrides, Project
from poncif.project.values import as_text
from poncif.text import one_line

_COMPANIONS = {"subject", "title", "context", "passage", "choices", "options", "objet", "titre"}
_CLASSES = ("category", "class", "intent", "sentiment", "topic", "categorie", "classe")
_OUTPUTS = {"output", "response", "reply", "completion", "summary", "translation", "explanation"}
_OUTPUTS |= {"rationale", "reason", "reasoning", "prediction", "resume", "traduction"}
_OUTPUTS |= {name for name in ANSWER_NAMES if " " not in name} | {"expected", "truth", "correct"}
_SAMPLE = 200
_WORDS_OF_PROSE = 3
_TARGETS = {"generate": "cliche_share < 20%", "multilabel": "micro_f1 > 0.8"}
_SYNTAX = re.compile(r"\{(?=[{%#])")


def draft_prompt(path: Path, cases: Path, model: str | None, task: str | None) -> Project:
    """The project whose `source` is to be written at `path`. Nothing is written here."""
    file = read_cases(cases, Declared(conversations=("messages", "input"), reads_files=True))
    columns = _columns_to_send(file)
    place = Path(os.path.relpath(cases.absolute(), path.absolute().parent)).as_posix()
    keys: dict[str, Any] = {"model": model or _default_model(file), "cases": place, "task": task}
    classes = None if file.roles.label else _column_of_classes(file, columns)
    if classes and task != "generate":
        keys |= {"task": task or "classify", "expected": classes}
    message = _message(file, columns)
    # The loader is the judge of what these cases ask for, so it sees a bare draft first.
    trial = _load(path, cases, _source(keys, [], f"Answer.\n\n{message}"))
    keys["labels"] = list(trial.labels) or None
    targets = [_TARGETS.get(trial.task, "accuracy > 80%"), "fallback_rate < 5%"]
    return _load(path, cases, _source(keys, targets, f"{_instruction(trial, file)}\n\n{message}"))


def _load(path: Path, cases: Path, source: str) -> Project:
    return load_project(path, Overrides(cases=cases), source=source)


def _source(keys: dict[str, Any], targets: Sequence[str], body: str) -> str:
    lines = [f"{key}: {written(value)}" for key, value in keys.items() if value]
    if targets:
        lines += ["targets:", *(f"  - {target}" for target in targets)]
    return "\n".join(["---", *lines, "---", body.strip(), ""])


def _default_model(file: CaseFile) -> str | None:
    """None leaves the choice to PONCIF_MODEL, or to the user."""
    if os.environ.get("PONCIF_MODEL"):
        return None
    needs = {"images"} if file.roles.images else set()
    if any(one.kind == "pdf" for case in file.cases for one in case.files.values()):
        needs.add("documents")
    if file.has_tool_turns:
        needs.add("tools")
    return next((name for name in available_models() if needs <= kind_of(name).honours), None)


def _columns_to_send(file: CaseFile) -> list[str]:
    """The input and what goes with it. A column that may hold the answer is never among them."""
    roles = file.roles
    if roles.conversation:
        return []
    plain = [name for name in roles.inputs if not is_bookkeeping(name)]
    safe = [name for name in plain if _OUTPUTS.isdisjoint(column_key(name).split())]
    if named := [name for name in safe if is_input_name(name)]:
        return [name for name in safe if name in named or column_key(name) in _COMPANIONS]
    chosen = [n for n in safe if column_key(n) in _COMPANIONS or _is_prose(_cells(file, n))]
    if chosen or roles.images:
        return chosen
    unlabelled = [name for name in safe if column_key(name) not in _CLASSES]
    return (unlabelled or plain or roles.inputs)[:1]


def _column_of_classes(file: CaseFile, sent: Sequence[str]) -> str | None:
    named = (n for n in file.roles.inputs if column_key(n) in _CLASSES and n not in sent)
    return next((name for name in named if len(set(_cells(file, name))) > 1), None)


def _cells(file: CaseFile, column: str) -> list[str]:
    return [as_text(case.inputs.get(column)) for case in file.cases[:_SAMPLE]]


def _is_prose(cells: Sequence[str]) -> bool:
    return sum(len(cell.split()) for cell in cells) >= _WORDS_OF_PROSE * len(cells)


def _message(file: CaseFile, columns: Sequence[str]) -> str:
    lines = [_placeholder(name) for name in file.roles.images]
    if len(columns) == 1 and not lines:
        return _placeholder(columns[0])
    return "\n".join([*lines, *(f"{_as_text(name)}: {_placeholder(name)}" for name in columns)])


def _placeholder(column: str) -> str:
    return "{{" + column + "}}"


def _as_text(words: str) -> str:
    return _SYNTAX.sub("{ ", one_line(words))


def _instruction(project: Project, file: CaseFile) -> str:
    thing = "image" if file.roles.images else "text"
    labels = ", ".join(map(_as_text, project.labels))
    if project.task == "classify":
        return f"Classify the {thing} as one of: {labels}.\nAnswer with the label alone."
    if project.task == "multilabel":
        return f"List each label that fits the {thing}, with commas, or say none: {labels}."
    if project.task == "match" and project.expecting.fields:
        names = ", ".join(map(_as_text, project.expecting.fields))
        return f"Answer with one JSON object alone, with these keys: {names}."
    if project.task == "match":
        return "Answer the following. End with the final answer alone on its line."
    if file.roles.conversation:
        return "You are a helpful assistant."
    return "Describe the image in one sentence." if file.roles.images else "Reply to the following."
