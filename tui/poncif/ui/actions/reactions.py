"""What happens without a key of its own: on opening, and on Enter or a click."""

from poncif.display.entry import Selection
from poncif.ui.actions.common import ask_consent
from poncif.ui.actions.improving import insert_draft
from poncif.ui.actions.prompt import choose_model
from poncif.ui.actions.review import resume, review
from poncif.ui.main_screen import MainScreen


async def welcome(screen: MainScreen) -> None:
    live = screen.live
    if live.workspace is None:
        return
    screen.call_later(resume, screen)  # once the table has its rows
    for notice in live.workspace.project.notices:
        screen.tell(notice)
    if not screen.launch.run:
        return
    if await ask_consent(screen):
        await live.reload(screen.launch.start, fresh=screen.launch.fresh)
    if live.workspace.project.recipe is None:
        await choose_model(screen)


def choose(screen: MainScreen) -> None:
    if screen.pane == "cases":
        review(screen)
    elif screen.pane == "targets" and (command := screen.panes.targets.command):
        screen.do(command)
    elif screen.pane == "advice":
        insert_draft(screen)
    elif screen.pane == "history":
        screen.focus_pane("cases")
    else:
        _list_cases(screen, getattr(screen.panes.by_name[screen.pane], "selection", None))


def _list_cases(screen: MainScreen, selection: Selection | None) -> None:
    if selection is None:
        return
    panes = screen.panes
    if screen.pane == "cliches" and panes.cliches.cliche:
        panes.cases.show_field(panes.cliches.cliche.field)
    panes.filter.value = panes.cases.by_column.typed  # the figure was of those cases
    panes.cases.narrow(panes.filter.value, selection)
    screen.came_from = screen.pane
    screen.focus_pane("cases")
