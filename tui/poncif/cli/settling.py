"""`poncif compare --settle`"""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from poncif.cli.console import CALLS_FAILED, say, say_error
from poncif.cli.rounds import following
from poncif.cli.session import calling, is_interactive
from poncif.engine.settling import SamplingFailed, Settled, Settling
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.improve.records import RunStarted
from poncif.project.project import Overrides


def settled(
    prompt: Path,
    overrides: Overrides,
    choose: Callable[[Workspace], tuple[Sheet, Sheet]],
    *,
    ask: bool,
) -> Settled:
    async def work(workspace: Workspace) -> Settled:
        settling = Settling(workspace, *choose(workspace))
        if (expected := settling.estimate()).calls:
            say(f"Estimate: up to {expected}.")
        if ask and expected.is_large and is_interactive() and not workspace.project.budget:
            click.confirm("Start?", default=True, abort=True, err=True)
        with following() as listener:
            return await settling.settle(
                lambda run: listener(RunStarted(run, f"more of {run.sheet.version.name}")), listener
            )

    try:
        return calling(prompt, overrides, work)
    except SamplingFailed as error:
        say_error(error)
        sys.exit(CALLS_FAILED)
