"""From reading answers to a judge: the review screen, problems and rubrics."""

import asyncio
from collections.abc import Sequence
from functools import partial

from poncif import finds
from poncif.analysis.judge_trust import Trust, key_of, tag_of
from poncif.analysis.problems import is_reviewed
from poncif.backends.catalog import available_models
from poncif.display.problems import problem_name
from poncif.engine.reviewed import (
    Placed,
    answers_to,
    known_tags,
    results_of,
    reviewed_rows,
    trust_in_judges,
)
from poncif.engine.sheet import Sheet
from poncif.engine.survey import Followed, survey
from poncif.errors import PoncifError
from poncif.project.judge_edits import with_rubric
from poncif.rewriting.rubrics import draft_rubric
from poncif.scoring.result import Result
from poncif.scoring.settings import JUDGE
from poncif.tags import tag_name
from poncif.text import plural
from poncif.ui.actions.cliches import type_pattern
from poncif.ui.actions.common import (
    ask,
    ask_consent,
    require_idle,
    require_saved,
    result_of,
    row_of,
    save_and_run,
    sheet_of,
    show_reviews,
    workspace_of,
)
from poncif.ui.clipboard import copy_text
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.across import AcrossPage
from poncif.ui.screens.dialogs import Choose, Write
from poncif.ui.screens.problems import ProblemsPage, Step
from poncif.ui.screens.review import ReviewPage


def review(screen: MainScreen) -> None:
    """Open the case under the cursor, among those that the table lists."""
    cases, sheet = screen.panes.cases, sheet_of(screen)
    if cases.row is None:
        return
    subject = cases.selection.title if cases.selection else cases.words and f"/{cases.words}"
    page = _page(screen, [Placed(sheet, row) for row in cases.rows], cases.cursor, subject)

    def closed(command: str | None) -> None:
        _point_at(screen, page.placed)
        show_reviews(screen)
        if command:
            screen.do(command)

    screen.app.push_screen(page, closed)


def resume(screen: MainScreen) -> None:
    """Put the cursor on the first answer that a review under way has not reached."""
    cases = screen.panes.cases
    done = [bool(row.result and is_reviewed(row.result)) for row in cases.rows]
    if any(done) and not all(done) and not cases.cursor:
        cases.move_to(done.index(False))


async def across(screen: MainScreen, placed: Placed | None = None) -> None:
    sheet, row = placed or (sheet_of(screen), row_of(screen))
    answers = await asyncio.to_thread(answers_to, row.case, sheet)
    screen.app.push_screen(AcrossPage(row.case.id, answers, _patterns(screen)))


async def problems(screen: MainScreen) -> None:
    """The page comes back after each thing that is done from it, until the prompt is changed."""
    place = 0
    while True:
        sheet = sheet_of(screen)
        found = await asyncio.to_thread(survey, workspace_of(screen), sheet)
        page = ProblemsPage(found, finds.waiting_finds(sheet), screen.launch.keys, place)
        if (step := await ask(screen, page)) is None:
            return
        try:
            command = await _take(screen, sheet, step)
        except PoncifError as error:
            screen.tell(str(error), warning=True)
            command = None
        problem = step.item.problem if isinstance(step.item, Followed) else None
        if command == "judge" and problem and problem.kind in ("tag", "judge"):
            if await _write_judge(screen, problem.name):
                return
        elif command == "judge":
            await judge(screen)
            return
        place = 0 if step.command == "find" else step.place


async def judge(screen: MainScreen) -> None:
    sheet = sheet_of(screen)
    choices = {key_of(one): "edit its rubric" for one in sheet.project.judges if one.name != JUDGE}
    judged = {tag_of(one) for one in sheet.project.judges}
    choices = {tag: "a tag" for tag in known_tags(sheet) if tag not in judged} | choices
    message = "A judge is a model that checks every answer for one fault."
    question = Choose("Judge", choices, message, open_ended="a tag, or the name of a fault")
    if name := await ask(screen, question):
        await _write_judge(screen, name if name in choices else tag_name(name))


async def disputed(screen: MainScreen) -> None:
    sheet = sheet_of(screen)
    if not (trusts := await asyncio.to_thread(trust_in_judges, sheet)):
        hint = f"Tag some answers, then press {screen.key('judge')}."
        raise PoncifError("No judge has tags or ratings to be checked against.", hint=hint)
    command = await _read_disputed(screen, sheet, trusts)
    in_dispute = [trust.judge for trust in trusts if trust.disputed]
    if command == "judge" and len(in_dispute) == 1:
        await _write_judge(screen, in_dispute[0])
    elif command:
        screen.do(command)


async def _take(screen: MainScreen, sheet: Sheet, step: Step) -> str | None:
    """Gives the command that is to follow, if there is one."""
    item = step.item
    if step.command == "judge":
        return step.command
    if step.command == "find":
        await _find(screen, sheet)
    elif isinstance(item, finds.Find) and step.command == "read":
        listed = [Placed(sheet, row) for row in item.rows]
        return await _read(screen, listed, f"#{item.name}? {finds.MODEL_LABELLED}")
    elif isinstance(item, finds.Find):
        (finds.accept if step.command == "accept_find" else finds.reject)(sheet, item)
        show_reviews(screen)
    elif item and item.trust and step.command == "disputed":
        return await _read_disputed(screen, sheet, [item.trust])
    elif item:
        problem = item.problem
        listed = _among([Placed(sheet, row) for row in sheet.rows], problem.results)
        if not listed and problem.kind == "tag":
            pooled = await asyncio.to_thread(reviewed_rows, sheet)
            listed = _among(pooled, [r for r in results_of(pooled) if problem.name in r.tags])
        return await _read(screen, listed, problem_name(problem).plain)
    return None


async def _find(screen: MainScreen, sheet: Sheet) -> None:
    require_idle(screen)
    if await ask_consent(screen):
        await screen.live.reload("never")
    own = sheet.version.recipe.generation.model
    message = "It is sent up to 100 answers, with their inputs and your notes, in one call."
    choices = {own: "this version's own"}
    choices |= {name: words for name, words in available_models().items() if name != own}
    question = Choose("Who reads the answers?", choices, message, open_ended="or type a model")
    if model := await ask(screen, question):
        work = finds.find_problems(workspace_of(screen), sheet, model, screen.live.hear)
        if read := await screen.live.drive("reading the answers", work):
            screen.tell(f"{read} It has {plural(len(finds.waiting_finds(sheet)), 'find')}.")


async def _write_judge(screen: MainScreen, name: str) -> bool:
    """`name` is a tag or a key of `judges`. False when the user gave up."""
    require_saved(screen)
    sheet = sheet_of(screen)
    named = (one for one in sheet.project.judges if one.name != JUDGE)
    if old := next((one for one in named if name in (key_of(one), tag_of(one))), None):
        name, rubric = key_of(old), old.rubric
    else:
        rubric = draft_rubric(name, results_of(await asyncio.to_thread(reviewed_rows, sheet)))
    message = "Say what passes and what fails. Saving it has the answers judged."
    if not (typed := await ask(screen, Write(f"Rubric of judge.{name}", message, rubric))):
        return False
    await save_and_run(screen, with_rubric(screen.panes.prompt.editor.text, name, typed))
    screen.panes.prompt.editor.start_at_body()  # the settings have grown over the cursor's line
    return True


async def _read_disputed(screen: MainScreen, sheet: Sheet, trusts: Sequence[Trust]) -> str | None:
    pooled = await asyncio.to_thread(reviewed_rows, sheet)
    listed = _among(pooled, [result for trust in trusts for result in trust.disputed])
    names = ", ".join(trust.judge for trust in trusts if trust.disputed)
    if not listed:
        raise PoncifError("No verdict of a judge goes against your tags or ratings.")
    return await _read(screen, listed, f"disputed: {names}")


async def _read(screen: MainScreen, listed: list[Placed], subject: str) -> str | None:
    if not listed:
        return None
    command = await ask(screen, _page(screen, listed, 0, subject))
    show_reviews(screen)
    return command


def _among(listed: list[Placed], results: Sequence[Result]) -> list[Placed]:
    wanted = {result.answer_id for result in results}
    return [one for one in listed if one.row.result and one.row.result.answer_id in wanted]


def _page(screen: MainScreen, listed: list[Placed], start: int, subject: str) -> ReviewPage:
    return ReviewPage(
        listed,
        start,
        subject=subject,
        patterns=_patterns(screen),
        keymap=screen.launch.keys,
        pass_on=partial(_from_the_page, screen),
    )


def _patterns(screen: MainScreen) -> list[str]:
    view = screen.live.view
    return [cliche.pattern for cliche in view.report.cliches] if view else []


def _from_the_page(screen: MainScreen, command: str, page: ReviewPage) -> None:
    if command == "flag":
        screen.start(type_pattern(screen, page.selected_text), command)
    elif command == "across":
        screen.start(across(screen, page.placed), command)
    elif command == "copy":
        copy_text(screen.app, page.selected_text or result_of(page.placed.row).answer.text)
        screen.tell("The words are copied." if page.selected_text else "The answer is copied.")
    elif command == "help" or _point_at(screen, page.placed):
        screen.do(command)
    else:
        # These commands act on the table's row, and the table goes on changing under the page.
        raise PoncifError("The table no longer lists this answer. Press esc.")


def _point_at(screen: MainScreen, placed: Placed) -> bool:
    cases = screen.panes.cases
    if placed.row in cases.rows:
        cases.move_to(cases.rows.index(placed.row))
    return cases.row is placed.row
