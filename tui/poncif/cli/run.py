"""`poncif run`"""

import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poncif.cli.console import (
    CALLS_FAILED,
    DONE,
    INTERRUPTED,
    TARGET_MISSED,
    say,
    say_error,
    warn,
    warnings,
)
from poncif.cli.options import (
    calling_options,
    fresh_option,
    json_option,
    limit_option,
    prompt_argument,
)
from poncif.errors import PoncifError
from poncif.text import listed, plural

if TYPE_CHECKING:
    from poncif.analysis.report import Report
    from poncif.engine.run import Run
    from poncif.engine.workspace import Workspace
    from poncif.project.project import Overrides

_ENOUGH_SHARED = 10


@dataclass(frozen=True, slots=True)
class _Flags:
    limit: int | None
    fresh: bool
    batch: bool
    baseline: str | None
    yes: bool
    as_json: bool


@click.command("run")
@prompt_argument()
@calling_options
@limit_option
@fresh_option
@click.option("--batch", is_flag=True, help="Use Message Batches: half price, slower (anthropic:).")
@click.option("--baseline", metavar="vN", help="Exit 1 on a real regression from this version.")
@click.option("--yes", "-y", is_flag=True, help="Start a large paid run without asking.")
@json_option
def command(prompt: Path, overrides: "Overrides", **flags: Any) -> None:
    """Run a prompt over its cases and print the report."""
    from poncif.cli.session import calling

    sys.exit(calling(prompt, overrides, lambda workspace: _run(workspace, _Flags(**flags))))


async def _run(workspace: "Workspace", flags: _Flags) -> int:
    from poncif.cli.progress import run_with_progress
    from poncif.cli.reporting import exit_status, print_report, say_notices
    from poncif.engine.run import RunOptions

    say_notices(workspace.project)
    run = _plan(workspace, flags)
    baseline = _baseline(workspace, flags.baseline, run) if flags.baseline else None
    if not _cost_is_accepted(workspace, run, ask=not flags.yes):
        say("Nothing was called.")
        return INTERRUPTED
    _say_reuse(run)
    outcome = await run_with_progress(run, workspace.project.name)
    if run.meter.unagreed and _accepts_extra_usage():
        run = workspace.run(run.sheet, RunOptions(meter=run.meter))
        outcome = await run_with_progress(run, workspace.project.name)
    if run.meter.warning:
        warn(run.meter.warning)
    problem = outcome.message
    if not problem and (unjudged := len(run.sheet.questions.load(run.rows))):
        problem = f"The judge's call failed for {plural(unjudged, 'answer')}. Run again to retry."
    if problem:
        say_error(problem)
        warnings().append(problem)
    report = run.sheet.report()
    regressed = _regressions(baseline, report, flags.baseline or "") if baseline else []
    if report.results or flags.as_json:
        extra = {"regressions": regressed} if baseline else {}
        print_report(run.sheet, report, as_json=flags.as_json, stopped=outcome.stopped, **extra)
    status = exit_status(workspace, run.sheet, report)
    if problem:
        return CALLS_FAILED
    return TARGET_MISSED if regressed and status == DONE else status


def _plan(workspace: "Workspace", flags: _Flags) -> "Run":
    from poncif.engine.run import RunOptions

    sheet = workspace.live_sheet(limit=flags.limit)
    options = RunOptions(fresh=flags.fresh)
    if flags.batch:
        from poncif.engine.batch import BatchRun

        return BatchRun(sheet, workspace.store, workspace.backends, options)
    return workspace.run(sheet, options)


def _say_reuse(run: "Run") -> None:
    if run.resumes_draw:
        say(f"Going on with the fresh draw: {run.done:,} of {run.total:,} answers are in.")
    elif run.done:
        say(f"Reusing {plural(run.done, 'stored answer')}. --fresh draws anew.")


def _cost_is_accepted(workspace: "Workspace", run: "Run", *, ask: bool) -> bool:
    from poncif.cli.session import is_interactive
    from poncif.engine.estimate import estimate

    expected = estimate(run, workspace.store)
    if expected.is_large:
        say(f"Estimate: {expected}.")
        if ask and is_interactive() and not run.meter.budget:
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


def _baseline(workspace: "Workspace", name: str, run: "Run") -> "Report":
    """Read before the run, so that `--fresh` is compared with the samples that it replaces."""
    from poncif.analysis.versions.change import FEWEST_CASES

    cases = {row.case.key: row.case for row in run.rows}
    report = workspace.sheet(workspace.version(name), [*cases.values()]).report()
    answered = len({result.case.key for result in report.results if result.status != "error"})
    # A gate that cannot fail must not pass.
    if answered < max(FEWEST_CASES, min(_ENOUGH_SHARED, len(cases) / 2)):
        few = f"answers on only {answered:,} of these {len(cases):,} cases: too few to compare"
        raise PoncifError(
            f"The baseline {name} has {few if answered else 'no answers on these cases'}.",
            hint="Choose another version, or the cases that it ran on.",
        )
    return report


def _regressions(baseline: "Report", report: "Report", name: str) -> list[str]:
    from poncif.analysis.versions.compare import compare, not_compared, regressions

    comparison = compare(baseline, report)
    worse = regressions(comparison)
    for change in worse:
        before, after = map(change.spec.write, (change.a, change.b))
        warn(f"Regression from {name}: {change.name} went from {before} to {after}.")
    if unseen := not_compared(comparison):
        warn(f"Not checked against {name}, as one side lacks too many scores: {listed(unseen)}.")
    if not worse and comparison.changes:
        shared = plural(comparison.shared, "shared case")
        say(f"No regression from {name} beyond noise, on {shared}.")
    return [change.name for change in worse]
