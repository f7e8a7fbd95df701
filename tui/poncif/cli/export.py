"""`poncif export`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.options import prompt_argument, reading_options
from poncif.export.formats import FORMATS, format_of, render

if TYPE_CHECKING:
    from poncif.engine.sheet import Measured
    from poncif.engine.workspace import Workspace
    from poncif.project.project import Overrides


@click.command("export")
@prompt_argument()
@click.argument("versions", nargs=-1, metavar="[vN]...")
@click.option(
    "--format",
    "-f",
    "chosen",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default, from the file's ending; md on standard output.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write here in place of standard output.",
)
@click.option("--requests", is_flag=True, help="Add the body of each request, in JSONL or CSV.")
@reading_options
def command(
    prompt: Path,
    versions: tuple[str, ...],
    chosen: str | None,
    output: Path | None,
    requests: bool,
    overrides: "Overrides",
) -> None:
    """Write stored results as CSV, JSONL, Markdown, HTML or JUnit, with no model call.

    With two versions, Markdown and HTML compare them.
    """
    from poncif.cli.console import say
    from poncif.cli.session import reading
    from poncif.export.output import refuse_own_files, write_export

    file = None if str(output) == "-" else output
    kind = chosen or (format_of(file) if file else "md")
    with reading(prompt, overrides, browsing=True) as workspace:
        if file:
            refuse_own_files(file, workspace)
        text = render(kind, _measured(workspace, versions), requests=requests)
    if file:
        write_export(file, text, kind)
        say(f"Wrote {file}.")
    else:
        # As bytes, since each format declares UTF-8 whatever the locale.
        click.echo(text.encode(), nl=False)


def _measured(workspace: "Workspace", names: tuple[str, ...]) -> "list[Measured]":
    from poncif.cli.console import say
    from poncif.cli.session import shown_version
    from poncif.engine.sheet import Measured
    from poncif.text import plural

    named = [workspace.version(name) for name in names] or [shown_version(workspace, None)]
    measured = []
    for version in dict.fromkeys(named):
        sheet = workspace.sheet(version).usable()
        report = sheet.report()
        if report.missing:
            say(f"Note: {version.name} lacks {plural(report.missing, 'answer')} on these cases.")
        measured.append(Measured(sheet, report))
    return measured
