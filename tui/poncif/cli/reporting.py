"""What `run` and `show` print, and the status that they exit with."""

from collections.abc import Sequence
from typing import Any

from poncif.analysis.report import Report
from poncif.cli.console import CALLS_FAILED, DONE, TARGET_MISSED, print_json, show, warn, warnings
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.project.project import Project


def say_notices(project: Project) -> None:
    for notice in project.notices:
        warn(notice)


def report_json(sheet: Sheet, report: Report, notices: Sequence[str] = ()) -> dict[str, Any]:
    from poncif.export.document import document

    whole = document(sheet, report)
    whole["notices"] = list(dict.fromkeys([*warnings(), *notices, *whole["notices"]]))
    return whole


def print_report(sheet: Sheet, report: Report, *, as_json: bool, **extra: object) -> None:
    if as_json:
        print_json(report_json(sheet, report) | extra)
    else:
        from poncif.report.terminal import Printed
        from poncif.report.version import version_document

        show(Printed(version_document(Measured(sheet, report)), boxed=True))


def exit_status(workspace: Workspace, sheet: Sheet, report: Report) -> int:
    workspace.raise_late_faults(sheet, report)
    if report.count("error"):
        return CALLS_FAILED
    if not report.targets_met:
        return TARGET_MISSED
    # Targets that hold on some of the answers are not met yet.
    unfinished = report.missing and (report.targets or sheet.store.draws.of(sheet.version.id))
    stale = report.targets and sheet.is_current and sheet.is_outdated
    return CALLS_FAILED if unfinished or stale else DONE
