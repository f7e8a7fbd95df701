"""`poncif rate`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.options import json_option, prompt_argument, reading_options
from poncif.errors import PoncifError, suggest

if TYPE_CHECKING:
    from poncif.engine.rows import Row
    from poncif.engine.sheet import Sheet
    from poncif.project.project import Overrides


@click.command("rate")
@prompt_argument()
@click.argument("case_id", metavar="ID")
@click.argument("version", required=False, metavar="[vN]")
@click.option("--up", is_flag=True, help="The answer is good.")
@click.option("--down", is_flag=True, help="The answer is bad.")
@click.option("--note", metavar="TEXT", help="Replace its note; '' removes it.")
@click.option("--tag", "tags", metavar="NAME", multiple=True, help="Add a tag. May be repeated.")
@click.option("--untag", metavar="NAME", multiple=True, help="Remove a tag. May be repeated.")
@click.option("--unrate", is_flag=True, help="Remove its rating.")
@click.option(
    "--sample", type=click.IntRange(min=0), default=0, metavar="N", help="Which repeat, from 0."
)
@reading_options
@json_option
def command(
    prompt: Path,
    case_id: str,
    version: str | None,
    up: bool,
    down: bool,
    note: str | None,
    tags: tuple[str, ...],
    untag: tuple[str, ...],
    unrate: bool,
    sample: int,
    overrides: "Overrides",
    as_json: bool,
) -> None:
    """Rate, note or tag one answer, as the review screen does."""
    from poncif.cli.console import print_json
    from poncif.cli.session import reading, shown_version
    from poncif.display.review import review_line
    from poncif.export.document import result_entry
    from poncif.records import Rating
    from poncif.tags import tag_name
    from poncif.text import one_line

    if [up, down, unrate].count(True) > 1:
        raise click.UsageError("Give only one of --up, --down and --unrate.")
    if not (up or down or unrate or tags or untag or note is not None):
        raise click.UsageError("Give --up, --down, --note TEXT or --tag NAME.")
    added, removed = [*map(tag_name, tags)], [*map(tag_name, untag)]
    with reading(prompt, overrides, browsing=True) as workspace:
        sheet = workspace.sheet(shown_version(workspace, version))
        row = _row(sheet, case_id, sample)
        if not (result := row.result) or result.status == "error":
            message = f"Case {case_id} has no answer in {sheet.version.name}."
            raise PoncifError(message, hint=f"Run it first: poncif run {prompt}")
        if up or down or unrate:
            sheet.rate(row, None if unrate else Rating(up))
        sheet.annotate(row, note, added, removed)
    if as_json:
        print_json({"version": sheet.version.number, **result_entry(result)})
    else:
        said = review_line(result).plain or "no rating, note or tag"
        click.echo(one_line(f"Case {case_id} of {sheet.version.name}: {said}"))


def _row(sheet: "Sheet", case_id: str, sample: int) -> "Row":
    if sheet.problem:
        raise sheet.problem
    rows = [row for row in sheet.rows if row.case.id == case_id]
    if not rows:
        hint = suggest(case_id, (case.id for case in sheet.project.cases))
        raise PoncifError(
            f"There is no case '{case_id}'.", hint=hint, path=sheet.project.cases_path
        )
    if sample >= len(rows):
        hint = f"Samples count from 0, and the last is {len(rows) - 1}."
        raise PoncifError(f"Case {case_id} has no sample {sample}.", hint=hint)
    return rows[sample]
