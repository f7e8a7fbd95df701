"""`poncif show`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import warn
from poncif.cli.options import json_option, prompt_argument, reading_options
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.project.project import Overrides


@click.command("show")
@prompt_argument()
@click.argument("version", required=False, metavar="[vN]")
@click.option(
    "--earlier",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Show the samples from before the last N fresh draws.",
)
@reading_options
@json_option
def command(
    prompt: Path, version: str | None, earlier: int, overrides: "Overrides", as_json: bool
) -> None:
    """Print a stored version's report, with no model call."""
    from poncif.cli.reporting import exit_status, print_report, say_notices
    from poncif.cli.session import reading, shown_version

    with reading(prompt, overrides, browsing=True) as workspace:
        sheet = workspace.sheet(shown_version(workspace, version), draws_back=earlier)
        if sheet.problem:
            raise sheet.problem
        say_notices(workspace.project)
        report = sheet.report()
        if earlier and not report.results:
            raise PoncifError(f"{sheet.version.name} has no samples from that far back.")
        last = None if report.results else workspace.store.last_cases()
        if last and last.resolve() != workspace.project.cases_path.resolve():
            warn(f"The last run was on other cases. To see them, pass --cases {last}")
        print_report(sheet, report, as_json=as_json)
        sys.exit(exit_status(workspace, sheet, report))
