"""`poncif problems`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import print_json, say, show
from poncif.cli.improve import writer_option
from poncif.cli.options import calling_options, json_option, prompt_argument
from poncif.errors import PoncifError, suggest

if TYPE_CHECKING:
    from poncif.engine.sheet import Sheet
    from poncif.engine.survey import Survey
    from poncif.engine.workspace import Workspace
    from poncif.finds import Find
    from poncif.project.project import Overrides

_IDS_SHOWN = 6


@click.command("problems")
@prompt_argument()
@click.argument("version", required=False, metavar="[vN]")
@click.option("--find", is_flag=True, help="Have a model group the notes and read the answers.")
@writer_option
@click.option("--accept", metavar="NAME", multiple=True, help="Tag a find's answers with its name.")
@click.option("--reject", metavar="NAME", multiple=True, help="Forget a find.")
@calling_options
@json_option
def command(
    prompt: Path,
    version: str | None,
    find: bool,
    writer: str | None,
    accept: tuple[str, ...],
    reject: tuple[str, ...],
    overrides: "Overrides",
    as_json: bool,
) -> None:
    """List a version's tags, failed checks, failed judges and fallbacks, commonest first."""
    from poncif import finds
    from poncif.cli.session import calling, reading, shown_version
    from poncif.engine.survey import survey

    if writer and not find:
        raise click.UsageError("--writer goes with --find.")
    if find and (accept or reject):
        raise click.UsageError("Read what --find gives before you accept or reject it.")
    if find:
        calling(prompt, overrides, lambda workspace: _find(workspace, version, writer))
    with reading(prompt, overrides, browsing=True) as workspace:
        sheet = workspace.sheet(shown_version(workspace, version)).usable()
        accepted, rejected = _named(sheet, accept), _named(sheet, reject)
        for chosen in accepted:
            finds.accept(sheet, chosen)
        for chosen in rejected:
            finds.reject(sheet, chosen)
        (_print_json if as_json else _print)(survey(workspace, sheet), finds.waiting_finds(sheet))


async def _find(workspace: "Workspace", version: str | None, writer: str | None) -> None:
    from poncif.cli.rounds import Log
    from poncif.finds import find_problems

    sheet = workspace.sheet(workspace.version(version)).usable()
    say(await find_problems(workspace, sheet, writer, Log()))


def _named(sheet: "Sheet", names: tuple[str, ...]) -> list["Find"]:
    from poncif.finds import waiting_finds
    from poncif.tags import tag_name

    waiting = {find.name: find for find in waiting_finds(sheet)}
    for name in map(tag_name, names):
        if name not in waiting:
            hint = suggest(name, waiting) or "Get some with --find."
            raise PoncifError(f"No find is named '{name}'.", hint=hint)
    return [waiting[tag_name(name)] for name in names]


def _print_json(found: "Survey", finds: list["Find"]) -> None:
    from poncif.finds import MODEL_LABELLED

    problems = [
        {
            "name": one.problem.name,
            "kind": one.problem.kind,
            "ids": one.problem.ids,
            "versions": {
                name: {"count": count, "of": size}
                for name, (count, size) in zip(found.names, one.counts, strict=True)
            },
        }
        for one in found.followed
        if one.problem.results
    ]
    proposed = [
        {
            "name": find.name,
            "description": find.description,
            "ids": find.ids,
            "source": MODEL_LABELLED,
            "model": find.model,
        }
        for find in finds
    ]
    print_json({"version": found.sheet.version.number, "problems": problems, "finds": proposed})


def _print(found: "Survey", finds: list["Find"]) -> None:
    from poncif.display.problems import count_cell, problem_name
    from poncif.display.style import MUTED, plain
    from poncif.finds import MODEL_LABELLED
    from poncif.report.blocks import Block, Line, Outline, Section, Sentence, Table
    from poncif.report.terminal import Printed
    from poncif.text import listed

    lines = [
        Line(
            [
                problem_name(one.problem),
                one.problem.kind,
                *(count_cell(*counts) for counts in one.counts),
                plain(listed(one.problem.ids, _IDS_SHOWN), MUTED),
            ]
        )
        for one in found.followed
    ]
    header = ["problem", "kind", *found.names, "cases"]
    nothing = Sentence(plain("None: no answer fails or has a tag. Tag some with poncif rate."))
    table = Table(header, lines, range(2, len(header) - 1)) if lines else nothing
    trusts = {one.trust.judge: one.trust for one in found.followed if one.trust}
    checked: list[Block] = [Sentence(plain(f"{n}: {t.sentence}")) for n, t in trusts.items()]
    proposed: list[Block] = [
        Sentence(plain(f"#{find.name}  {find.description} ({', '.join(find.ids)})"))
        for find in finds
    ]
    sections = [Section("", [table])]
    if checked:
        sections.append(Section("Judges", checked))
    if finds:
        proposed.append(Sentence(plain("A find counts once you pass --accept NAME.", MUTED)))
        sections.append(Section(f"Found by {finds[0].model} ({MODEL_LABELLED})", proposed))
    title = f"Problems of {found.sheet.project.name} {found.sheet.version.name}"
    show(Printed(Outline(title, sections)))
