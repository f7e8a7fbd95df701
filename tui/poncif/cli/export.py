"""`poncif export`"""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.options import prompt_argument, reading_options
from poncif.export.formats import BUNDLE, NAMES, format_of, render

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
    type=click.Choice(NAMES, case_sensitive=False),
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
@click.option("--force", is_flag=True, help="Replace a file that is not an earlier export.")
@reading_options
def command(
    prompt: Path,
    versions: tuple[str, ...],
    chosen: str | None,
    output: Path | None,
    requests: bool,
    force: bool,
    overrides: "Overrides",
) -> None:
    """Write stored results as CSV, JSONL, Markdown, HTML, JUnit or a bundle, with no model call.

    With two versions, Markdown and HTML compare them. A bundle holds the whole history, for
    `poncif import`.
    """
    from poncif.cli.console import say
    from poncif.cli.session import reading
    from poncif.export.output import encoded, write_export

    file = None if str(output) == "-" else output
    kind = chosen or (format_of(file) if file else "md")
    if kind == BUNDLE and (versions or requests):
        raise click.UsageError("A bundle holds the whole history: leave out vN and --requests.")
    if kind == BUNDLE and not file and sys.stdout.isatty():
        raise click.UsageError(f"A bundle is not text. Add: -o {prompt.stem}.poncif")
    with reading(prompt, overrides, browsing=True) as workspace:
        if kind == BUNDLE:
            data = _bundle(workspace)
        else:
            text = render(kind, _measured(workspace, versions), requests=requests)
            data = encoded(text, kind) if file else text.encode()
        if file:
            write_export(file, data, workspace, force=force)
            say(f"Wrote {file}.")
        else:
            # As bytes, since each format declares UTF-8 whatever the locale.
            click.echo(data, nl=False)


def _bundle(workspace: "Workspace") -> bytes:
    from poncif.cli.console import say
    from poncif.store.bundle.writing import BundleWriter
    from poncif.text import plural

    workspace.version()  # raises if nothing is stored
    writer, packed = BundleWriter(workspace.store), io.BytesIO()
    writer.write(packed)
    for version in writer.withheld:
        say(f"Note: {version.name} is left out, since its text or settings hold a key.")
    versions, answers = (plural(writer.counts[kind], kind) for kind in ("version", "answer"))
    say(f"The bundle holds {versions} and {answers}.")
    return packed.getvalue()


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
