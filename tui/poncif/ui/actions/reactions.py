"""What happens without a key of its own: on opening, and on Enter or a click."""

from collections.abc import Awaitable

from poncif.display.entry import Selection
from poncif.ui.actions.cliches import type_pattern
from poncif.ui.actions.common import ask, ask_consent, sheet_of
from poncif.ui.actions.improving import insert_draft
from poncif.ui.actions.prompt import choose_model
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.detail import Detail


async def welcome(screen: MainScreen) -> None:
    live = screen.live
    if live.workspace is None:
        return
    for notice in live.workspace.project.notices:
        screen.tell(notice)
    if not screen.launch.run:
        return
    if await ask_consent(screen):
        await live.reload(screen.launch.start, fresh=screen.launch.fresh)
    if live.workspace.project.recipe is None:
        await choose_model(screen)


def choose(screen: MainScreen) -> Awaitable[None] | None:
    if screen.pane == "cases":
        return _open_case(screen)
    if screen.pane == "advice":
        insert_draft(screen)
    elif screen.pane == "history":
        screen.focus_pane("cases")
    else:
        _list_cases(screen, getattr(screen.panes.by_name[screen.pane], "selection", None))
    return None


def _list_cases(screen: MainScreen, selection: Selection | None) -> None:
    if selection is None:
        return
    panes = screen.panes
    if screen.pane == "cliches" and panes.cliches.cliche:
        panes.cases.show_field(panes.cliches.cliche.field)
    panes.filter.value = ""
    panes.cases.narrow("", selection)
    screen.came_from = screen.pane
    screen.focus_pane("cases")


async def _open_case(screen: MainScreen) -> None:
    if screen.panes.cases.row is None:
        return
    view = screen.live.view
    patterns = [cliche.pattern for cliche in view.report.cliches] if view else []
    next_command = await ask(
        screen, Detail(sheet_of(screen), screen.panes.cases, patterns, screen.do)
    )
    if next_command and next_command.command == "flag":
        await type_pattern(screen, next_command.selected)
    elif next_command:
        screen.do(next_command.command)
