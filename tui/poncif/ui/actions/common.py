"""What many commands need first. A `PoncifError` raised here is shown as a warning."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from poncif.analysis.problems import is_reviewed
from poncif.engine.estimate import Estimate
from poncif.engine.reviewed import reload_reviews
from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.trust import allow
from poncif.scoring.result import Result
from poncif.text import plural
from poncif.ui.main_screen import MainScreen, Undo
from poncif.ui.screens.base import Overlay
from poncif.ui.screens.dialogs import Confirm
from poncif.ui.view import View

T = TypeVar("T")


def workspace_of(screen: MainScreen) -> Workspace:
    if screen.live.workspace is None:
        if screen.live.file_problem is None:
            raise PoncifError("The files are still loading.")
        raise PoncifError("Mend the error at the top of the screen first.")
    return screen.live.workspace


def sheet_of(screen: MainScreen) -> Sheet:
    """The version on show."""
    workspace_of(screen)
    if screen.live.sheet is None:
        raise PoncifError(f"No model is chosen. Press {screen.key('choose_model')} to choose one.")
    return screen.live.sheet


def view_of(screen: MainScreen) -> View:
    sheet, view = sheet_of(screen), screen.live.view
    if view is None or view.sheet is not sheet or not view.report.results:
        raise PoncifError(f"There are no answers yet. Press {screen.key('run')} to run.")
    return view


def row_of(screen: MainScreen) -> Row:
    """The row under the cursor of the cases table."""
    if (row := screen.panes.cases.row) is None:
        raise PoncifError("Choose a case first.")
    return row


def result_of(row: Row) -> Result:
    if row.result is None or row.result.status == "error":
        raise PoncifError("This case has no answer yet.")
    return row.result


def require_idle(screen: MainScreen) -> None:
    if screen.live.is_running:
        raise PoncifError(f"Wait for the run to end, or press {screen.key('stop')} to stop it.")


def require_saved(screen: MainScreen) -> None:
    if screen.panes.prompt.editor.unsaved:
        keys = f"{screen.key('save')} saves it, and {screen.key('load_from_disk')} drops it"
        raise PoncifError(f"The prompt has unsaved text: {keys}.")


def remember(screen: MainScreen, what: str, revert: Callable[[], Awaitable[None]]) -> None:
    """Let the undo key take back the step that was just made."""
    screen.undos.append(Undo(what, screen.panes.prompt.editor.text, revert))


async def agrees_to_resample(screen: MainScreen, rows: Iterable[Row]) -> bool:
    if not (rated := sum(bool(row.result and is_reviewed(row.result)) for row in rows)):
        return True
    message = (
        f"New samples take the place of {plural(rated, 'answer')} that you reviewed. Your"
        " ratings, notes and tags stay with the old answers, and leave this version's figures."
    )
    return bool(await ask(screen, Confirm("Draw new samples?", message)))


def show_reviews(screen: MainScreen) -> None:
    """After ratings, notes or tags were given on a page, which may hold sheets of its own."""
    for sheet in filter(None, (screen.live.current, screen.live.past)):
        reload_reviews(sheet)
    screen.panes.cases.refresh()
    screen.live.remeasure()


def require_current(screen: MainScreen) -> None:
    if screen.live.past:
        keys = f"{screen.key('back')} to leave it, or {screen.key('restore')} to restore it"
        raise PoncifError(f"A past version is on show. Press {keys}.")


async def ask(screen: MainScreen, overlay: Overlay[T]) -> T | None:
    return await screen.app.push_screen_wait(overlay)


async def agrees_to_pay(screen: MainScreen, expected: Estimate, *, always: bool = False) -> bool:
    if not (expected.is_large or (always and expected.paid)):
        return True
    return bool(await ask(screen, Confirm("Start?", f"This takes {expected}.")))


async def ask_consent(screen: MainScreen, *, again: bool = True) -> bool:
    """Ask for what the file may not do yet. True when something was allowed.

    Without `again`, what the user has refused is not asked for a second time.
    """
    workspace = screen.live.workspace
    if workspace is None or not (pending := workspace.project.pending):
        return False
    fingerprints = {permission.fingerprint for permission in pending}
    if not again and fingerprints <= screen.refused:
        return False
    asked = "".join(f"\n  • {permission.description}" for permission in pending)
    message = f"{workspace.path.name} asks to:{asked}\n\nAllow it only if you trust this file."
    if not await ask(screen, Confirm("Allow?", message)):
        screen.refused |= fingerprints
        return False
    allow(workspace.path, pending)
    return True


async def save_and_run(screen: MainScreen, text: str | None = None) -> None:
    """Save the pane's text, or `text` in its place as one step that can be undone."""
    if text is not None:
        screen.panes.prompt.editor.rewrite(text)
    screen.panes.prompt.save()
    screen.live.look_at(None)
    await screen.live.reload("always")
    if not screen.live.file_problem and await ask_consent(screen, again=False):
        await screen.live.reload("always")
