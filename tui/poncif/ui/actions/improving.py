"""Changes to the prompt that the user need not write."""

import asyncio
from functools import partial

from rich.console import Group
from rich.text import Text

from poncif.analysis.versions.prompt_diff import word_diff
from poncif.display.diff import prompt_diff
from poncif.display.style import plain
from poncif.errors import PoncifError
from poncif.improve import propose as proposing
from poncif.improve.estimate import estimate_loop
from poncif.improve.loop import improve
from poncif.improve.records import Event, ImproveOptions, RoundEnded, RoundStarted, RunStarted
from poncif.project.restore import restored_source
from poncif.rewriting.advice import apply_advice
from poncif.ui.actions.common import (
    ask,
    ask_consent,
    require_current,
    require_idle,
    require_saved,
    save_and_run,
    view_of,
    workspace_of,
)
from poncif.ui.actions.prompt import edit
from poncif.ui.live import Live
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.base import Reader
from poncif.ui.screens.dialogs import Confirm

_CHOICES = {"y": "accept", "e": "edit", "n": "reject"}
_SECONDS_BETWEEN_LOOKS = 0.1


def insert_draft(screen: MainScreen) -> None:
    if (advice := screen.panes.advice.advice) is None:
        raise PoncifError("There is no advice to try.", hint="It comes with wrong answers.")
    if not advice.insertable:
        raise PoncifError("This advice has no wording to insert.", hint=advice.evidence)
    editor = screen.panes.prompt.editor
    before = editor.text.split("\n")
    editor.rewrite(apply_advice(advice, editor.text, view_of(screen).report.results))
    pairs = zip(before, editor.text.split("\n"), strict=False)
    edit(screen)
    first_change = next((at for at, (old, new) in enumerate(pairs) if old != new), len(before))
    editor.move_cursor(editor.clamp_visitable((first_change, 0)), center=True)
    screen.tell(f"The advice is in the prompt. Edit it, then press {screen.key('save')}.")


async def propose(screen: MainScreen) -> None:
    await _get_ready(screen)
    live, report = screen.live, view_of(screen).report
    work = proposing.propose(workspace_of(screen), report, listener=partial(_hear, live))
    if proposal := await live.drive("writing a rewrite", work):
        diff = prompt_diff(word_diff(report.source, proposal.source))
        page = Group(plain(proposal.reason, "bold"), Text(), diff)
        offer = Reader("A rewrite, not yet measured", page, _CHOICES)
        await _offer(screen, offer, report.source, proposal.source)


async def loop(screen: MainScreen) -> None:
    await _get_ready(screen)
    live, workspace = screen.live, workspace_of(screen)
    options = ImproveOptions(limit=screen.launch.limit)
    expected = await asyncio.to_thread(estimate_loop, workspace, options)
    message = (
        f"Up to {options.rounds} rounds and {expected}. Your file changes only if you accept"
        f" the result. {screen.key('stop')} stops the loop; starting it again goes on from there."
    )
    if not await ask(screen, Confirm("Run the improve loop?", message)):
        return
    screen.panes.history.with_drafts = True
    summary = await live.drive("improving", improve(workspace, options, partial(_hear, live)))
    if summary and summary.is_ahead:
        offer = Reader("The loop has ended", summary, _CHOICES)
        await _offer(screen, offer, summary.start_source, summary.leader_source)
    elif summary:
        await _show(screen, Reader("The loop has ended", summary))


async def _get_ready(screen: MainScreen) -> None:
    require_idle(screen)
    require_current(screen)
    require_saved(screen)
    if await ask_consent(screen):
        await screen.live.reload("never")


def _hear(live: Live, event: Event) -> None:
    match event:
        case RoundStarted():
            live.job = f"round {event.number}: {event.reason}"
            live.follow(None)
        case RunStarted():
            live.follow(event.run)
        case RoundEnded():
            live.remeasure()
        case _:
            live.hear(event)


async def _show(screen: MainScreen, page: Reader) -> str | None:
    """Wait until the user has left the editor or a dialog, whose keys the page would take."""

    def is_busy() -> bool:
        return screen.app.screen is not screen or screen.typing

    if is_busy():
        screen.tell(f"The result is ready. Press {screen.key('back')} to see it.")
    while is_busy():
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    return await ask(screen, page)


async def _offer(screen: MainScreen, page: Reader, before: str, after: str) -> None:
    """`after` is a rewrite of `before`; the file may have changed since."""
    choice, editor = await _show(screen, page), screen.panes.prompt.editor
    if choice not in ("accept", "edit"):
        return
    if editor.text != before:
        if restored_source(editor.text, before) != editor.text:
            message = f"The prompt has changed since. {screen.key('undo')} would bring that back."
            if not await ask(screen, Confirm("Replace your changes?", message)):
                return
        after = restored_source(editor.text, after)
    if choice == "accept":
        await save_and_run(screen, after)
    else:
        editor.rewrite(after)
        edit(screen)
