"""What `run` and `show` print, and the status that they exit with."""

from poncif.analysis.report import Report
from poncif.cli.console import CALLS_FAILED, DONE, TARGET_MISSED, print_json, say, show
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.project.project import Project


def say_notices(project: Project) -> None:
    for notice in project.notices:
        say(f"Note: {notice}")


def print_report(sheet: Sheet, report: Report, *, as_json: bool, **extra: object) -> None:
    if as_json:
        from poncif.export.document import document

        print_json(document(sheet, report) | extra)
    else:
        from poncif.display.report import BoxedReport

        show(BoxedReport(sheet, report))


def exit_status(workspace: Workspace, sheet: Sheet, report: Report) -> int:
    workspace.raise_late_faults(sheet, report)
    if report.count("error"):
        return CALLS_FAILED
    return DONE if report.targets_met else TARGET_MISSED
