"""`poncif improve`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poncif.cli.console import CALLS_FAILED, DONE, TARGET_MISSED, print_json, say, say_error, show
from poncif.cli.options import (
    calling_options,
    fresh_option,
    json_option,
    limit_option,
    prompt_argument,
)
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.engine.workspace import Workspace
    from poncif.improve.records import ImproveOptions
    from poncif.improve.summary import Summary
    from poncif.project.project import Overrides

writer_option = click.option(
    "--writer", metavar="MODEL", help="The model that writes; the prompt's own by default."
)


@click.command("improve")
@prompt_argument()
@writer_option
@click.option("--rounds", type=click.IntRange(min=0), metavar="N", help="At most N rounds (9).")
@click.option(
    "--patience",
    type=click.IntRange(min=1),
    metavar="N",
    help="Stop after N rounds in a row with nothing kept (5).",
)
@click.option("--seed", type=int, metavar="N", help="Decides how the cases are split (0).")
@click.option("--apply", is_flag=True, help="Write the best prompt to the file, if it is proven.")
@click.option("--apply-leader", is_flag=True, help="Write it to the file, proven or not.")
@calling_options
@limit_option
@fresh_option
@click.option("--yes", "-y", is_flag=True, help="Start a large paid loop without asking.")
@json_option
def command(
    prompt: Path,
    overrides: "Overrides",
    apply: bool,
    apply_leader: bool,
    yes: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Let a model tune the prompt, then test the gain on cases that it never saw."""
    from poncif.cli.session import calling
    from poncif.improve.bench import CallsFailed
    from poncif.improve.records import ImproveOptions

    options = ImproveOptions(**{name: got for name, got in chosen.items() if got is not None})
    try:
        summary = calling(prompt, overrides, lambda opened: _run(opened, options, ask=not yes))
    except CallsFailed as error:
        say_error(error)
        sys.exit(CALLS_FAILED)
    applied = False
    try:
        if (apply and summary.proven) or (apply_leader and summary.is_ahead):
            _apply(prompt, summary)
            applied = True
    finally:
        if as_json:
            print_json(summary.document() | {"applied": applied})
        else:
            show(summary)
    if applied:
        say(f"{prompt} now holds {summary.leader.name}.")
    elif summary.is_ahead:
        flags = "--apply" if summary.proven else "--apply-leader"
        if summary.stopped == "budget":
            flags += " --rounds 0"
        which = summary.leader.name if summary.proven else f"{summary.leader.name} anyway"
        say(f"{prompt} is unchanged. To take {which}, run this again with {flags}.")
    if summary.report.count("error"):
        sys.exit(CALLS_FAILED)
    report = summary.report
    is_partial = bool(report.targets and report.missing)
    sys.exit(DONE if report.targets_met and not is_partial else TARGET_MISSED)


async def _run(workspace: "Workspace", options: "ImproveOptions", *, ask: bool) -> "Summary":
    from poncif.cli.reporting import say_notices
    from poncif.cli.rounds import following
    from poncif.cli.session import is_interactive
    from poncif.improve.estimate import estimate_loop
    from poncif.improve.loop import improve

    say_notices(workspace.project)
    expected = estimate_loop(workspace, options)
    say(f"Estimate: up to {expected}.")
    if ask and expected.is_large and is_interactive() and not workspace.project.budget:
        click.confirm("Start?", default=True, abort=True, err=True)
    with following() as listener:
        return await improve(workspace, options, listener)


def _apply(prompt: Path, summary: "Summary") -> None:
    from poncif.project.files import read_text, write_text

    if read_text(prompt) != summary.start_source:
        raise PoncifError(
            f"This file was edited during the loop, so {summary.leader.name} is not applied.",
            hint="It is in the history.",
            path=prompt,
        )
    write_text(prompt, summary.leader_source)
