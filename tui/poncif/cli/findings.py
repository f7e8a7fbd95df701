"""What `poncif run` prints once its runs have ended, and the status that it exits with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from poncif.cli.console import (
    BAD_INPUT,
    CALLS_FAILED,
    DONE,
    TARGET_MISSED,
    print_json,
    say,
    say_error,
    show,
    warnings,
)
from poncif.cli.reporting import exit_status, print_report, report_json
from poncif.cli.trials import Trial
from poncif.engine.grid import Job, grid_across
from poncif.engine.notices import notices_of
from poncif.engine.sheet import Measured
from poncif.errors import PoncifError
from poncif.text import plural

if TYPE_CHECKING:
    from poncif.engine.gate import Verdict
    from poncif.report.grid import PromptGrid


@dataclass(slots=True)
class RunOutcome:
    trial: Trial
    measured: Measured
    prefix: str
    """Names the run in messages, when there are several."""
    status: int = DONE
    verdict: "Verdict | None" = None
    notices: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        say(f"Note: {self.prefix}{message}")
        self.notices.append(message)

    def fail(self, problem: str, status: int) -> None:
        say_error(f"{self.prefix}{problem}")
        self.notices.append(problem)
        self.status = max(self.status, status)

    def extra_json(self) -> dict[str, Any]:
        outcome = self.trial.job.outcome
        extra: dict[str, Any] = {"stopped": outcome.stopped if outcome else "fatal"}
        if verdict := self.verdict:
            extra["regressions"] = [change.name for change in verdict.worse]
            extra["baseline"] = {
                "name": verdict.baseline,
                "commit": verdict.commit,
                "state": verdict.state,
                "cases": verdict.comparison.shared if verdict.comparison else 0,
            }
        return extra


def conclude(trials: Sequence[Trial], form: str) -> int:
    """`form` is `json`, `markdown` or `terminal`. The status is the worst of the runs'."""
    if len(trials) == 1 and (error := trials[0].job.error):
        raise error
    findings = [_finding(trial, several=len(trials) > 1) for trial in trials]
    if form == "markdown":
        _print_markdown(findings)
    elif len(findings) > 1:
        _print_several(findings, as_json=form == "json")
    elif findings[0].measured.report.results or form == "json":
        warnings().extend(findings[0].notices)
        print_report(*findings[0].measured, as_json=form == "json", **findings[0].extra_json())
    if len(findings) == 1:
        # After the report, which shows the answers that reveal the fault.
        trials[0].workspace.raise_late_faults(*findings[0].measured)
    return max(finding.status for finding in findings)


def _finding(trial: Trial, *, several: bool) -> RunOutcome:
    sheet, prefix = trial.job.run.sheet, f"{trial.job.title}: " if several else ""
    problem = _problem_of(trial.job)
    finding = RunOutcome(trial, Measured(sheet, sheet.report()), prefix)
    for notice in notices_of(finding.measured) if several else ():
        finding.note(notice)
    if problem:
        finding.fail(problem, BAD_INPUT if trial.job.error else CALLS_FAILED)
    lacking = trial.baseline and (_problem_of(trial.baseline) or _failed_calls(trial.baseline))
    if trial.baseline and lacking:
        status = BAD_INPUT if trial.baseline.error else CALLS_FAILED
        finding.fail(f"The baseline is not whole. {lacking}", status)
    try:
        status = exit_status(trial.workspace, *finding.measured)
        finding.status = BAD_INPUT if trial.job.error else max(finding.status, status)
    except PoncifError as error:
        finding.status = BAD_INPUT
        if several:
            finding.fail(str(error), BAD_INPUT)
        return finding
    if trial.gate:
        try:
            verdict = trial.gate.verdict(finding.measured.report)
            if lacking and verdict.state == "passed":
                verdict = replace(verdict, state="uncompared", sentences=[])
            _tell(finding, verdict)
        except PoncifError as error:
            finding.fail(f"Nothing was compared with {trial.gate.name}. {error}", BAD_INPUT)
    return finding


def _tell(finding: RunOutcome, verdict: "Verdict") -> None:
    finding.verdict = verdict
    for sentence in verdict.sentences:
        if verdict.is_plain_pass:
            say(f"{finding.prefix}{sentence}")
        else:
            finding.note(sentence)
    for notice in verdict.notices:
        finding.note(notice)
    if verdict.worse:
        finding.status = max(finding.status, TARGET_MISSED)
    elif verdict.state == "uncompared" and finding.status == DONE:
        finding.status = BAD_INPUT


def _problem_of(job: Job) -> str:
    if job.error:
        return str(job.error)
    if job.outcome and job.outcome.message:
        return job.outcome.message
    if unjudged := len(job.run.sheet.questions.load(job.run.rows)):
        return f"The judge's call failed for {plural(unjudged, 'answer')}. Run again to retry."
    return ""


def _failed_calls(job: Job) -> str:
    results = (row.result for row in job.run.rows)
    failed = [result for result in results if result and result.status == "error"]
    return f"{plural(len(failed), 'call')} failed: {failed[0].cause}" if failed else ""


def _grids(findings: Sequence[RunOutcome]) -> "list[PromptGrid]":
    by_prompt: dict[str, list[Measured]] = {}
    for finding in findings:
        by_prompt.setdefault(finding.trial.prompt, []).append(finding.measured)
    return [
        (prompt, grid_across(measured), [sheet for sheet, _ in measured])
        for prompt, measured in by_prompt.items()
    ]


def _print_several(findings: Sequence[RunOutcome], *, as_json: bool) -> None:
    if as_json:
        from poncif.export.grid import grid_json

        runs = [
            report_json(*finding.measured, finding.notices)
            | finding.extra_json()
            | {"exit_status": finding.status}
            for finding in findings
        ]
        print_json({"runs": runs, "grids": [grid_json(*grid) for grid in _grids(findings)]})
    else:
        from poncif.report.grid import grid_document
        from poncif.report.terminal import Printed

        show(Printed(grid_document(_grids(findings))))


def _print_markdown(findings: Sequence[RunOutcome]) -> None:
    import click

    from poncif.report.comparison import comparison_document
    from poncif.report.grid import grid_document
    from poncif.report.markdown import markdown_within
    from poncif.report.runs import RunSummary, runs_document
    from poncif.report.version import version_document

    summaries = [
        RunSummary(
            one.trial.job.title, one.status == DONE, one.measured.report, one.verdict, one.notices
        )
        for one in findings
    ]
    documents = [runs_document(summaries, warnings())]
    if len(findings) > 1:
        documents.append(grid_document(_grids(findings)))
    for finding in sorted(findings, key=lambda one: one.status == DONE):
        if finding.verdict and (comparison := finding.verdict.comparison):
            compared = comparison_document(comparison)
            title = f"{finding.trial.job.title}: {compared.title}"
            documents.append(replace(compared, title=title))
    if len(findings) == 1:
        documents.append(version_document(findings[0].measured))
    # As bytes, since Markdown is UTF-8 whatever the locale.
    click.echo(markdown_within(documents).encode(), nl=False)
