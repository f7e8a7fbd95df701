"""Answers and labels."""

import asyncio
from collections.abc import Awaitable, Sequence

from poncif.display.health import HealthReport
from poncif.engine.health import examine
from poncif.engine.reviewed import known_tags
from poncif.engine.run import RunOptions
from poncif.errors import PoncifError
from poncif.project.case_edits import append_cases, input_columns, set_expected
from poncif.records import Case, Rating
from poncif.tags import tags_in
from poncif.text import listed
from poncif.ui.actions.common import (
    agrees_to_resample,
    ask,
    remember,
    require_current,
    require_idle,
    result_of,
    row_of,
    sheet_of,
    workspace_of,
)
from poncif.ui.actions.expected import accept_values, change_values
from poncif.ui.actions.versions import note_on_version, tag_version
from poncif.ui.clipboard import copy_text
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.base import Reader
from poncif.ui.screens.dialogs import Ask, Choose


def rate_up(screen: MainScreen) -> None:
    _rate(screen, up=True)


def rate_down(screen: MainScreen) -> None:
    _rate(screen, up=False)


def _rate(screen: MainScreen, *, up: bool) -> None:
    """The same key again clears the rating."""
    row = row_of(screen)
    old = result_of(row).rating
    cleared = old is not None and old.up == up
    sheet_of(screen).rate(row, None if cleared else Rating(up))
    screen.panes.cases.refresh()
    screen.live.remeasure()


def note(screen: MainScreen) -> Awaitable[None]:
    return note_on_version(screen) if screen.pane == "history" else _note_on_answer(screen)


async def _note_on_answer(screen: MainScreen) -> None:
    sheet, row = sheet_of(screen), row_of(screen)
    words = await ask(
        screen, Ask(f"Note on the answer to {row.case.id}", value=result_of(row).note)
    )
    if words is not None:
        sheet.annotate(row, words)
        screen.live.remeasure()


def tag(screen: MainScreen) -> Awaitable[None]:
    return _tag_answer(screen) if screen.pane == "cases" else tag_version(screen)


async def _tag_answer(screen: MainScreen) -> None:
    sheet, row = sheet_of(screen), row_of(screen)
    given, known = result_of(row).tags, known_tags(sheet)
    message = f"In use: {listed(known)}." if known else "Words, with spaces between."
    question = Ask(f"Tags of the answer to {row.case.id}", message, " ".join(given))
    if (words := await ask(screen, question)) is not None:
        tags = tags_in(words)
        sheet.annotate(row, add=tags, remove=set(given) - set(tags))
        screen.live.remeasure()


def copy(screen: MainScreen) -> None:
    copy_text(screen.app, result_of(row_of(screen)).answer.text)
    screen.tell("The answer is copied.")


async def rerun_case(screen: MainScreen) -> None:
    require_idle(screen)
    require_current(screen)
    sheet, rows = sheet_of(screen), [row_of(screen)]
    if await agrees_to_resample(screen, rows) and sheet is screen.live.current:
        screen.live.start(RunOptions(rows=rows, fresh=True, keep_draft=True))


async def add_case(screen: MainScreen) -> None:
    project = workspace_of(screen).project
    values = {}
    for column in input_columns(project):
        if not (value := await ask(screen, Ask("New case", f"Its {column}:"))):
            return
        is_image = any(column in case.images for case in project.cases[:1])
        if is_image and "://" not in value and not (project.cases_path.parent / value).is_file():
            hint = f"Give its path from the folder of {project.cases_path.name}, or a URL."
            raise PoncifError(f"There is no image at '{value}'.", hint=hint)
        values[column] = value
    if project.task == "classify":
        if not (label := await _ask_for_label(screen, "Its label")):
            return
        values["expected"] = label
    elif project.task != "generate" and not project.expecting.fields:
        values["expected"] = await ask(screen, Ask("New case", "What it expects:")) or ""
    await asyncio.to_thread(append_cases, project, [values])
    await screen.live.reload(screen.live.on_outside_save)
    screen.tell(f"Added to {project.cases_path.name}.")


async def accept_label(screen: MainScreen) -> None:
    _require_labels(screen)
    result = result_of(row_of(screen))
    if workspace_of(screen).project.task != "classify":
        await accept_values(screen, result)
        return
    if result.label is None:
        raise PoncifError("This answer states no label.")
    if result.label in result.case.expected:
        raise PoncifError(f"{result.label} is accepted already.")
    await _set_labels(screen, result.case, [*result.case.expected, result.label])


async def relabel(screen: MainScreen) -> None:
    _require_labels(screen)
    row = row_of(screen)
    if workspace_of(screen).project.task != "classify":
        await change_values(screen, row.case, row.result)
        return
    answered = row.result.label if row.result else None
    remarks = {answered: "the model's answer"} if answered else {}
    remarks |= dict.fromkeys(row.case.expected, "expected now")
    title = f"Label of case {row.case.id}"
    if label := await _ask_for_label(screen, title, row.case.text[:400], remarks):
        await _set_labels(screen, row.case, [label])


def _require_labels(screen: MainScreen) -> None:
    if workspace_of(screen).project.task == "generate":
        raise PoncifError("These cases have no labels.", hint="Add a column named 'expected'.")


async def _ask_for_label(
    screen: MainScreen, title: str, message: str = "", remarks: dict[str, str] | None = None
) -> str | None:
    project = workspace_of(screen).project
    choices = dict(remarks or {})
    choices |= {label: "" for label in project.labels if label not in choices}
    new = "" if project.labels_declared else "type to narrow, or a new label"
    return await ask(screen, Choose(title, choices, message, open_ended=new))


async def _set_labels(screen: MainScreen, case: Case, labels: Sequence[str]) -> None:
    async def write(labels: Sequence[str]) -> None:
        project = workspace_of(screen).project
        # The key of a case with no id rests on a column such as `answer`, and so changes with it.
        same = [other for other in project.cases if other.key == case.key]
        same = same or [c for c in project.cases if (c.id, c.text) == (case.id, case.text)]
        now = same[0] if same else case
        await asyncio.to_thread(set_expected, project, now, labels)
        await screen.live.reload("never")

    await write(labels)
    remember(screen, f"the label of case {case.id}", lambda: write(case.expected))
    screen.tell(
        f"Case {case.id} now expects {' or '.join(labels)}. {screen.key('undo')} undoes it."
    )


async def health(screen: MainScreen) -> None:
    found = await asyncio.to_thread(examine, workspace_of(screen))
    screen.app.push_screen(Reader("Health of the test set", HealthReport(found)))
