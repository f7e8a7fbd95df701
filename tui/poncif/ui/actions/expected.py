"""Changes what a case expects, where that is a value, an object or a set of labels."""

import asyncio
from typing import Any

from poncif.errors import PoncifError, suggest
from poncif.project.case_edits import set_cell
from poncif.project.project import Project
from poncif.project.value_edits import Cell, field_cell, values_cell
from poncif.project.values import as_text
from poncif.reading.spelling import label_key
from poncif.records import Case
from poncif.scoring.fields import flatten
from poncif.scoring.match import shown
from poncif.scoring.result import MATCH, Result
from poncif.ui.actions.common import ask, remember, workspace_of
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.dialogs import Ask, Choose


async def accept_values(screen: MainScreen, result: Result) -> None:
    """The answer's value is accepted too; its labels, or one of its fields, replace the case's."""
    project, case = workspace_of(screen).project, result.case
    if result.status != "ok" or result.correct:
        raise PoncifError("This answer is right already." if result.correct else result.fault)
    if project.task == "multilabel":
        await _write(screen, case, values_cell(project, case, result.labels))
    elif project.expecting.fields:
        wrong = [n for n in project.expecting.fields if _remark(result, n).startswith("got")]
        if field := await _choose_field(screen, result, wrong or list(project.expecting.fields)):
            score = result.scores.get(f"{MATCH}.{field}")
            got = score.got if score else result.fields.get(field)
            await _write(screen, case, field_cell(project, case, field, as_text(got)))
    elif (score := result.scores.get(MATCH)) and score.got is not None:
        await _write(screen, case, values_cell(project, case, [*case.expected, as_text(score.got)]))
    else:
        raise PoncifError("This answer gives no value to accept.", hint="Type the expected one.")


async def change_values(screen: MainScreen, case: Case, result: Result | None) -> None:
    project, title = workspace_of(screen).project, f"What case {case.id} expects"
    if project.expecting.fields:
        if field := await _choose_field(screen, result, list(project.expecting.fields)):
            now = as_text(flatten(case.wanted or {}).get(field))
            about = f"{case.text[:400]}\n\n{field}: {_remark(result, field)}"
            if (typed := await ask(screen, Ask(title, about, now))) is not None:
                await _write(screen, case, field_cell(project, case, field, typed.strip()))
        return
    between = "," if project.task == "multilabel" else "|"
    how = "Its labels, with commas" if between == "," else "Its value; A|B accepts either"
    about = "\n\n".join(filter(None, [case.text[:400], result.fault if result else "", f"{how}:"]))
    now = (", " if between == "," else between).join(case.expected)
    if (typed := await ask(screen, Ask(title, about, now))) is not None:
        values = [value for piece in typed.split(between) if (value := piece.strip())]
        _refuse_unknown_labels(project, values)
        await _write(screen, case, values_cell(project, case, values))


def _refuse_unknown_labels(project: Project, labels: list[str]) -> None:
    for label in labels if project.labels_declared else ():
        if label_key(label) not in map(label_key, project.labels):
            message = f"The label '{label}' is not in the prompt's `labels`."
            raise PoncifError(message, hint=suggest(label, project.labels))


def _remark(result: Result | None, field: str) -> str:
    score = result.scores.get(f"{MATCH}.{field}") if result else None
    return (score.reason or f"right: {shown(score.wanted)}") if score else ""


async def _choose_field(screen: MainScreen, result: Result | None, names: list[str]) -> str | None:
    if len(names) == 1:
        return names[0]
    wrong_first = sorted(names, key=lambda name: not _remark(result, name).startswith("got"))
    choices = {name: _remark(result, name) for name in wrong_first}
    return await ask(screen, Choose("Which field?", choices))


async def _write(screen: MainScreen, case: Case, cell: Cell) -> None:
    column, value = cell

    async def write(value: Any, now: Case) -> None:
        await asyncio.to_thread(set_cell, workspace_of(screen).project, now, column, value)
        await screen.live.reload("never")

    await write(value, case)
    # Its key may rest on the cell that has just changed, and its id on its place in the file.
    edited = next((c for c in workspace_of(screen).project.cases if c.id == case.id), case)
    before = case.row.get(column, "")
    remember(screen, f"what case {case.id} expects", lambda: write(before, edited))
    screen.tell(f"Case {case.id} now expects {shown(value)}. {screen.key('undo')} undoes it.")
