"""Compare, annotate and restore versions."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

from poncif.analysis.versions.compare import Comparison
from poncif.display.ceiling import CeilingReport
from poncif.engine.comparing import (
    blind_pairs,
    ceiling_of,
    compare_case_sets,
    compare_versions,
    record_pick,
)
from poncif.engine.estimate import estimate
from poncif.engine.run import Run
from poncif.engine.settling import Settling
from poncif.engine.sheet import Measured, Sheet
from poncif.errors import PoncifError
from poncif.export.formats import format_of, render
from poncif.export.output import encoded, refuse_own_files, write_export
from poncif.project.loader import load_project
from poncif.project.project import Overrides
from poncif.project.restore import restored_source, with_structure_of
from poncif.project.tables import SUFFIXES
from poncif.report.comparison import comparison_document
from poncif.report.terminal import Printed
from poncif.store.versions import Version
from poncif.ui.actions.common import (
    agrees_to_pay,
    ask,
    require_idle,
    require_saved,
    save_and_run,
    sheet_of,
    show_reviews,
    view_of,
    workspace_of,
)
from poncif.ui.actions.prompt import ask_for_model, on_model
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.base import Reader
from poncif.ui.screens.blind import BlindPage
from poncif.ui.screens.compare import ComparePage
from poncif.ui.screens.dialogs import Ask, Choose, Confirm


def mark(screen: MainScreen) -> None:
    history, version = screen.panes.history, _chosen(screen)
    history.marked = None if history.marked and history.marked.id == version.id else version
    history.refresh()
    if history.marked:
        screen.focus_pane("history")
        screen.tell(f"Move to another version, and press {screen.key('compare')} to compare.")


async def compare(screen: MainScreen) -> None:
    await _show_comparison(screen, *await _two_versions(screen))


async def _show_comparison(
    screen: MainScreen, a: Sheet, b: Sheet, settled: Comparison | None = None
) -> None:
    comparison = settled or await asyncio.to_thread(compare_versions, a, b)
    following = await ask(screen, ComparePage(comparison, (a, b), screen.launch.keys))
    show_reviews(screen)
    if following == "blind":
        await _pick_blind(screen, a, b)
    elif following == "settle":
        await _settle(screen, a, b)


async def settle(screen: MainScreen) -> None:
    await _settle(screen, *await _two_versions(screen))


async def _settle(screen: MainScreen, a: Sheet, b: Sheet) -> None:
    require_idle(screen)
    settling = await asyncio.to_thread(Settling, workspace_of(screen), a.usable(), b.usable())
    if not await agrees_to_pay(screen, await asyncio.to_thread(settling.estimate), always=True):
        return
    live = screen.live

    def started(run: Run) -> None:
        live.job = f"settling: {run.total:,} samples of {run.sheet.version.name}"
        live.changed("status")

    if settled := await live.drive("settling", settling.settle(started)):
        await _show_comparison(screen, a, b, settled.comparison)


async def blind(screen: MainScreen) -> None:
    await _pick_blind(screen, *await _two_versions(screen))


async def _pick_blind(screen: MainScreen, a: Sheet, b: Sheet) -> None:
    workspace = workspace_of(screen)
    if pairs := await asyncio.to_thread(blind_pairs, workspace, a, b):
        await ask(screen, BlindPage(a, pairs, partial(record_pick, workspace, a, b)))
    else:
        screen.tell("No pair of different answers is left to pick from.")
    await _show_comparison(screen, a, b)


async def _two_versions(screen: MainScreen) -> tuple[Sheet, Sheet]:
    """The chosen version with the marked one, or else with the one before; the older first."""
    workspace, chosen, marked = workspace_of(screen), _chosen(screen), screen.panes.history.marked
    other = marked if marked and marked.id != chosen.id else workspace.version_before(chosen)
    other = other or next(
        (v for v in workspace.store.versions.numbered() if v.id != chosen.id), None
    )
    if other is None:
        raise PoncifError("There is only one version.", hint="Edit the prompt and save it.")
    older, newer = sorted((other, chosen), key=lambda v: (v.number is None, v.number, v.id))
    return await asyncio.to_thread(lambda: (workspace.sheet(older), workspace.sheet(newer)))


def _chosen(screen: MainScreen) -> Version:
    """The version under the history's cursor, which the other panes may still be loading."""
    cursor = screen.panes.history.version if screen.pane == "history" else None
    version = cursor if cursor and cursor.id else sheet_of(screen).version
    if not version.id:
        raise PoncifError(f"This text has not run yet. Press {screen.key('run')} to run it.")
    return workspace_of(screen).store.versions.get(version.id)


async def restore(screen: MainScreen) -> None:
    require_saved(screen)
    version, current = _chosen(screen), screen.live.current
    if current and version.id == current.version.id:
        hint = f"Choose another in the history ({screen.key('show_history')})."
        raise PoncifError("This version is the one in the file.", hint=hint)
    source = restored_source(screen.panes.prompt.editor.text, version.source)
    folder = workspace_of(screen).path.absolute().parent
    source = with_structure_of(version.recipe.generation, source, folder)
    screen.tell(f"The text of {version.name} is back. {screen.key('undo')} undoes that.")
    await save_and_run(screen, source)


async def note_on_version(screen: MainScreen) -> None:
    version = _chosen(screen)
    if (note := await ask(screen, Ask(f"Note on {version.name}", value=version.note))) is not None:
        workspace_of(screen).store.versions.annotate(version, note, version.tags)
        screen.live.remeasure()


async def tag_version(screen: MainScreen) -> None:
    version = _chosen(screen)
    question = Ask(f"Tags of {version.name}", "Words, with spaces between.", " ".join(version.tags))
    if (words := await ask(screen, question)) is not None:
        tags = list(dict.fromkeys(words.replace("#", " ").replace(",", " ").split()))
        workspace_of(screen).store.versions.annotate(version, version.note, tags)
        screen.live.remeasure()


async def export(screen: MainScreen) -> None:
    workspace, view = workspace_of(screen), view_of(screen)
    message = "The ending chooses the format: .html, .csv, .jsonl, .md or .xml."
    name = f"{workspace.project.name}-{view.sheet.version.name}.html"
    if not (typed := await ask(screen, Ask("Export to", message, name))):
        return
    path = Path(typed).expanduser()
    kind = format_of(path)
    refuse_own_files(path, workspace)
    if path.exists() and not await ask(screen, Confirm("Replace it?", f"{path} exists.")):
        return
    sheet = view.sheet
    text = await asyncio.to_thread(lambda: render(kind, [Measured(sheet, sheet.report())]))
    write_export(path, encoded(text, kind), workspace, force=True)
    screen.tell(f"Wrote {path}.")


def toggle_drafts(screen: MainScreen) -> None:
    screen.panes.history.with_drafts = not screen.panes.history.with_drafts
    screen.changed("history")


async def ceiling(screen: MainScreen) -> None:
    found = await asyncio.to_thread(ceiling_of, workspace_of(screen), view_of(screen).sheet)
    offers = {"S": "run a second cases file"}
    if await ask(screen, Reader("How far can these cases go?", CeilingReport(found), offers)):
        await second_cases(screen)


async def second_model(screen: MainScreen) -> None:
    require_idle(screen)
    first = view_of(screen).sheet
    if model := await ask_for_model(screen, "Run on a second model", {}):
        second = await _run_with(screen, on_model(screen.live.overrides, model))
        if second and second.version.id == first.version.id:
            raise PoncifError("That is this version's own model.")
        if second:
            await _show_comparison(screen, first, second)


async def second_cases(screen: MainScreen) -> None:
    require_idle(screen)
    first, own = view_of(screen).sheet, workspace_of(screen).project.cases_path
    nearby = {
        path.name: ""
        for path in sorted(own.parent.iterdir())
        if path != own and (path.is_dir() or path.suffix.lower() in SUFFIXES)
    }
    message = "Real users' inputs show whether your cases are like theirs."
    title = "Run on a second cases file"
    if not (name := await ask(screen, Choose(title, nearby, message, open_ended="or type a path"))):
        return
    path = own.parent / name if name in nearby else Path(name).expanduser()
    if second := await _run_with(screen, replace(screen.live.overrides, cases=path)):
        sets = await asyncio.to_thread(compare_case_sets, first, second, path.name)
        screen.app.push_screen(Reader(" and ".join(sets.names), Printed(comparison_document(sets))))


async def _run_with(screen: MainScreen, overrides: Overrides) -> Sheet | None:
    """Run the file under other flags, in the panes. None when it does not reach its end."""
    live, workspace = screen.live, workspace_of(screen)
    project = await asyncio.to_thread(load_project, live.path, overrides)
    sheet = await asyncio.to_thread(workspace.live_sheet, project, limit=screen.launch.limit)
    run = workspace.run(sheet)
    if not await agrees_to_pay(screen, estimate(run, workspace.store)):
        return None

    async def follow() -> bool:
        live.follow(run)
        outcome = await run.execute(live.hear)
        if outcome.stopped == "fatal":
            raise PoncifError(outcome.message)
        return True

    job = f"{project.cases_path.name} on {sheet.version.recipe.generation.model}"
    return sheet if await live.drive(job, follow()) else None
