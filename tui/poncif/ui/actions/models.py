"""Set models side by side."""

import asyncio

from rich.console import Group, RenderableType
from rich.text import Text

from poncif.display.style import MUTED, plain
from poncif.engine.grid import grid_across, same_text
from poncif.engine.meter import Meter
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.report.grid import grid_document
from poncif.report.terminal import Printed
from poncif.text import listed
from poncif.ui.actions.common import (
    agrees_to_pay,
    ask,
    require_current,
    require_idle,
    view_of,
    workspace_of,
)
from poncif.ui.actions.prompt import ask_for_model, on_model
from poncif.ui.main_screen import MainScreen
from poncif.ui.other_models import estimate_of
from poncif.ui.screens.base import Reader

_ADD, _RUN, _STOP = "add a model", "run them", "stop rerunning"


async def models(screen: MainScreen) -> None:
    others = screen.live.others
    while True:
        table = await asyncio.to_thread(_table, workspace_of(screen), view_of(screen).sheet)
        names = listed([chosen.model or "the file's own" for chosen in others.chosen])
        words = f"Each save also runs {names}." if names else "Each save runs one model."
        offers = {"a": _ADD, "r": _RUN, "x": _STOP} if names else {"a": _ADD}
        page = Reader("Models", Group(table, Text(), plain(words, MUTED)), offers)
        if (step := await ask(screen, page)) is None:
            return
        if step == _STOP:
            others.chosen.clear()
        else:
            await _run_others(screen, add=step == _ADD)


def _table(workspace: Workspace, shown: Sheet) -> RenderableType:
    sheets = same_text(workspace, shown)
    grid = grid_across([Measured(sheet, sheet.report()) for sheet in sheets])
    return Printed(grid_document([(workspace.project.name, grid, sheets)]))


async def _run_others(screen: MainScreen, *, add: bool) -> None:
    require_idle(screen)
    require_current(screen)
    live, own = screen.live, view_of(screen).sheet
    before, kept = list(live.others.chosen), False
    if add:
        if not (model := await ask_for_model(screen, "Also run on", {})):
            return
        if model in (own.version.recipe.generation.model, *(one.model for one in before)):
            raise PoncifError("Each save runs that model already.")
        live.others.chosen.append(on_model(live.overrides, model))
    try:
        jobs = await live.others.plan(workspace_of(screen), own, Meter(own.project.budget))
        if not await agrees_to_pay(screen, estimate_of(jobs)):
            return
        problem = await live.drive("other models", live.others.run(jobs, live.name_job))
        # A model that cannot even start would fail again at each save.
        kept = not any(job.error or not job.run.sheet.results() for job in jobs)
        if problem:
            raise PoncifError(problem)
    finally:
        if not kept:
            live.others.chosen = before
