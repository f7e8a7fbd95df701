"""What happens without a key of its own: on opening, and on Enter or a click."""

from collections.abc import Awaitable

from poncif.analysis.classification.drafts import apply_advice
from poncif.display.entry import Selection
from poncif.errors import PoncifError
from poncif.ui.actions.cliches import type_pattern
from poncif.ui.actions.common import ask, ask_consent, sheet_of, view_of
from poncif.ui.actions.prompt import choose_model, edit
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
        _insert_draft(screen)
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
    wish = await ask(screen, Detail(sheet_of(screen), screen.panes.cases, patterns, screen.do))
    if wish and wish.command == "flag":
        await type_pattern(screen, wish.selected)
    elif wish:
        screen.do(wish.command)


def _insert_draft(screen: MainScreen) -> None:
    if (advice := screen.panes.advice.advice) is None:
        return
    if not advice.insertable:
        raise PoncifError("There is no draft for this one.", hint=advice.evidence)
    editor = screen.panes.prompt.editor
    before = editor.text.split("\n")
    editor.rewrite(apply_advice(advice, editor.text, view_of(screen).report.results))
    pairs = zip(before, editor.text.split("\n"), strict=False)
    edit(screen)
    first_change = next((at for at, (old, new) in enumerate(pairs) if old != new), len(before))
    editor.move_cursor(editor.clamp_visitable((first_change, 0)), center=True)
    screen.tell(f"A draft is in the prompt. Edit it, then press {screen.key('save')}.")
