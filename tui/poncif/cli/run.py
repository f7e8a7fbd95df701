"""`poncif run`"""

import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poncif.cli.console import INTERRUPTED, say, warn
from poncif.cli.options import (
    fresh_option,
    grid_options,
    json_option,
    limit_option,
    prompts_argument,
)
from poncif.text import plural

if TYPE_CHECKING:
    from poncif.cli.trials import Plan
    from poncif.engine.grid import Job
    from poncif.project.project import Overrides


@dataclass(frozen=True, slots=True)
class RunFlags:
    limit: int | None
    fresh: bool
    batch: bool
    baseline: str | None
    yes: bool
    markdown: bool
    as_json: bool


@click.command("run")
@prompts_argument
@grid_options
@limit_option
@fresh_option
@click.option("--batch", is_flag=True, help="Use Message Batches: half price, slower (anthropic:).")
@click.option(
    "--baseline",
    metavar="REF",
    help="Exit 1 on a real regression from this version, tag or git ref.",
)
@click.option("--yes", "-y", is_flag=True, help="Start a large paid run without asking.")
@click.option("--markdown", is_flag=True, help="Print a summary for a pull request.")
@json_option
def command(prompts: list[Path], overrides: "list[Overrides]", **given: Any) -> None:
    """Run prompts over their cases and print the report.

    A folder stands for its prompts. Several prompts or models give one table.
    """
    from poncif.cli.session import supervise
    from poncif.cli.trials import Plan

    flags = RunFlags(**given)
    if flags.markdown and flags.as_json:
        raise click.UsageError("Choose --markdown or --json.")
    with ExitStack() as closing:
        plan = Plan(prompts, overrides, flags, closing)
        sys.exit(supervise(lambda: _run(plan, flags)))


async def _run(plan: "Plan", flags: RunFlags) -> int:
    from poncif.cli.findings import conclude

    several = len(plan.trials) > 1
    for trial in plan.trials:
        for notice in trial.workspace.project.notices:
            say(f"Note: {trial.job.title}: {notice}" if several else f"Note: {notice}")
    if not _cost_is_accepted(plan.jobs, ask=not flags.yes):
        say("Nothing was called.")
        return INTERRUPTED
    _say_reuse([trial.job for trial in plan.trials])
    try:
        await _call(plan, flags)
    finally:
        await plan.backends.close()
    for warning in dict.fromkeys(job.run.meter.warning for job in plan.jobs):
        if warning:
            warn(warning)
    form = "json" if flags.as_json else "markdown" if flags.markdown else "terminal"
    return conclude(plan.trials, form)


async def _call(plan: "Plan", flags: RunFlags) -> None:
    from poncif.cli.progress import run_with_progress

    # A batch is paid for as it is sent, so two at once could not keep to one budget.
    await run_with_progress(plan.jobs, in_turn=flags.batch)
    stopped = [job for job in plan.jobs if job.outcome and job.outcome.stopped == "budget"]
    if any(job.run.meter.unagreed for job in stopped) and _accepts_extra_usage():
        for job in stopped:
            plan.go_on(job)
        await run_with_progress(stopped, in_turn=flags.batch)


def _say_reuse(jobs: "Sequence[Job]") -> None:
    done, total = sum(job.run.done for job in jobs), sum(job.run.total for job in jobs)
    if any(job.run.resumes_draw for job in jobs):
        say(f"Going on with the fresh draw: {done:,} of {total:,} answers are in.")
    elif done:
        say(f"Reusing {plural(done, 'stored answer')}. --fresh draws anew.")


def _cost_is_accepted(jobs: "Sequence[Job]", *, ask: bool) -> bool:
    from poncif.cli.session import is_interactive
    from poncif.engine.estimate import estimate, together

    each = [estimate(job.run, job.run.sheet.store) for job in jobs]
    if (expected := together(each)).is_large:
        say(f"Estimate: {expected}.")
        unbounded = [own for own, job in zip(each, jobs, strict=True) if not job.run.meter.budget]
        if ask and is_interactive() and together(unbounded).is_large:
            return _confirms("Start?", default=True)
    return True


def _accepts_extra_usage() -> bool:
    from poncif.backends.claude.billing import EXTRA_USAGE_QUESTION, agree_to_extra_usage
    from poncif.cli.session import is_interactive

    if not (is_interactive() and _confirms(EXTRA_USAGE_QUESTION, default=False)):
        return False
    agree_to_extra_usage()
    return True


def _confirms(question: str, *, default: bool) -> bool:
    # asyncio's own handler would put ctrl+c off until the question is answered.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return click.confirm(question, default=default, err=True)
    except click.Abort:
        return False
    finally:
        signal.signal(signal.SIGINT, handler)
