"""Edit and run."""

import os
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

from textual.app import SuspendNotSupported

from poncif.backends.catalog import available_models, split_model
from poncif.backends.claude.billing import EXTRA_USAGE_QUESTION, agree_to_extra_usage
from poncif.engine.estimate import estimate
from poncif.engine.run import RunOptions
from poncif.errors import PoncifError
from poncif.project.project import Overrides
from poncif.ui.actions.common import (
    agrees_to_pay,
    agrees_to_resample,
    ask,
    ask_consent,
    require_idle,
    save_and_run,
    workspace_of,
)
from poncif.ui.app import PoncifApp
from poncif.ui.main_screen import MainScreen
from poncif.ui.screens.dialogs import Choose, Confirm

_FILES_OWN = "the file's own"


async def save(screen: MainScreen) -> None:
    await save_and_run(screen)


def edit(screen: MainScreen) -> None:
    if screen.live.past:
        screen.live.look_at(None)
        screen.panes.prompt.show_past("", "")
    screen.focus_pane("prompt")


async def edit_outside(screen: MainScreen) -> None:
    pane = screen.panes.prompt
    if pane.editor.unsaved:
        if not await ask(screen, Confirm("Save first?", "The pane has unsaved text.")):
            return
        pane.save()
    before = pane.on_disk
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if os.name == "nt" else "vi")
    try:
        command = [*shlex.split(editor, posix=os.name != "nt"), str(pane.path.absolute())]
        with screen.app.batch_update(), screen.app.suspend():
            failure = _launch(command)
    except (ValueError, SuspendNotSupported) as error:
        failure = str(error)
    screen.app.refresh()
    if failure:
        raise PoncifError(f"Cannot start '{editor}': {failure}.", hint="Set EDITOR.")
    pane.follow_disk()
    if pane.on_disk != before:
        await screen.live.reload("always")


def _launch(command: list[str]) -> str:
    """Says what went wrong in place of raising, which would leave the app suspended."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return (error.strerror or str(error)).lower()
    return ""


async def undo(screen: MainScreen) -> None:
    editor = screen.panes.prompt.editor
    before, was_saved = editor.text, not editor.unsaved
    if screen.undos and screen.undos[-1].text_then == before:
        step = screen.undos.pop()
        await step.revert()
        screen.tell(f"Undone: {step.what}.")
        return
    editor.undo()
    if editor.text == before:
        raise PoncifError("There is nothing to undo.")
    screen.tell("Undone: the last edit of the prompt.")
    if was_saved:
        await save_and_run(screen)


async def load_from_disk(screen: MainScreen) -> None:
    screen.panes.prompt.follow_disk(discard=True)
    screen.panes.prompt.back_up()
    await screen.live.reload("if_free")


async def run(screen: MainScreen) -> None:
    await _start(screen, RunOptions())


async def run_fresh(screen: MainScreen) -> None:
    await _start(screen, RunOptions(fresh=True))


async def _start(screen: MainScreen, options: RunOptions) -> None:
    live = screen.live
    require_idle(screen)
    await ask_consent(screen)
    if live.meter.unagreed and live.run_problem:
        if not await ask(screen, Confirm("Pay?", EXTRA_USAGE_QUESTION)):
            return None
        agree_to_extra_usage()
    await live.reload("never")
    workspace = workspace_of(screen)
    if workspace.project.recipe is None:
        return await choose_model(screen)
    if live.file_problem or live.current is None:
        return None
    expected = estimate(workspace.run(live.current, options), workspace.store)
    if not expected.calls and live.current.version.number:
        screen.tell(f"Every case has its answer. {screen.key('run_fresh')} draws new samples.")
    elif not options.fresh:
        live.start()  # a run that was waiting has shown its estimate already
    else:
        agreed = await agrees_to_resample(screen, live.current.rows)
        if agreed and await agrees_to_pay(screen, expected, always=True):
            live.start(options)
    return None


async def stop(screen: MainScreen) -> None:
    if not screen.live.is_running:
        raise PoncifError("Nothing is running.")
    screen.live.go_ahead.model = None
    await screen.live.stop()
    await screen.live.reload("never")


async def toggle_watching(screen: MainScreen) -> None:
    live = screen.live
    live.files.is_on = not live.files.is_on
    screen.changed("status")
    if live.files.is_on:
        await live.reload(live.on_outside_save)


async def choose_model(screen: MainScreen) -> None:
    live = screen.live
    back = {_FILES_OWN: "as its front matter says"} if live.overrides.model else {}
    if model := await ask_for_model(screen, "Model", back):
        live.overrides = on_model(live.overrides, None if model == _FILES_OWN else model)
        await live.reload("always")
        if model != _FILES_OWN:
            screen.tell(f"To keep this model, write 'model: {model}' in the front matter.")


async def ask_for_model(screen: MainScreen, title: str, more: dict[str, str]) -> str | None:
    kinds = "or type local, claude:NAME, openai:NAME, anthropic:NAME, cmd:COMMAND"
    message = "The cases run on the model that you choose."
    model = await ask(screen, Choose(title, available_models() | more, message, open_ended=kinds))
    if model and model not in more:
        split_model(model)
    return model


def on_model(overrides: Overrides, model: str | None) -> Overrides:
    """A server given with one kind of model is not another kind's."""
    kinds = {split_model(name)[0] for name in (overrides.model, model) if name}
    return replace(overrides, model=model, base_url=overrides.base_url if len(kinds) < 2 else None)


async def switch_prompt(screen: MainScreen) -> None:
    here = screen.live.path
    others = {path.name: "" for path in sorted(here.parent.glob("*.md")) if path != here}
    others.pop("README.md", None)
    name = await ask(screen, Choose("Open a prompt", others, open_ended="or type a path"))
    if not name:
        return
    path = here.parent / name if name in others else Path(name).expanduser()
    if not path.is_file():
        raise PoncifError("No such file.", path=path)
    assert isinstance(screen.app, PoncifApp)
    screen.app.call_later(screen.app.open_prompt, path)
