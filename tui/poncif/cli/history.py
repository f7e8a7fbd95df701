"""`poncif history`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import print_json, say, show
from poncif.cli.options import json_option, prompt_argument, reading_options

if TYPE_CHECKING:
    from poncif.analysis.versions.ceiling import Ceiling
    from poncif.engine.history import LoadedHistory, Timeline
    from poncif.engine.workspace import Workspace
    from poncif.project.project import Overrides
    from poncif.store.versions import Version


@click.command("history")
@prompt_argument()
@click.argument("version", required=False, metavar="[vN]")
@click.option("--note", metavar="TEXT", help="Set the version's note; '' clears it.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Add a tag to the version.")
@click.option("--untag", "untags", multiple=True, metavar="TAG", help="Take a tag off it.")
@reading_options
@json_option
def command(
    prompt: Path,
    version: str | None,
    note: str | None,
    tags: tuple[str, ...],
    untags: tuple[str, ...],
    overrides: "Overrides",
    as_json: bool,
) -> None:
    """List the versions, with the best one, plateaus, ceilings and clichés. No model call.

    vN is the version to annotate (by default the current one), or the one whose ceiling is
    shown (by default the best) and whose model the star follows.
    """
    from poncif.cli.session import reading
    from poncif.engine.comparing import ceiling_of
    from poncif.engine.history import Histories, cliche_timeline
    from poncif.engine.lineage import line_of
    from poncif.export.versions import history_json

    with reading(prompt, overrides, browsing=True) as workspace:
        if note is not None or tags or untags:
            _annotate(workspace, workspace.version(version), note, tags, untags)
            if not as_json:
                return
        chosen = workspace.version(version) if version else None
        loaded = Histories(workspace, line_of(chosen.recipe) if chosen else None).load()
        if chosen is None and loaded.summary.best:
            chosen = workspace.version(loaded.summary.best)
        ceiling = ceiling_of(workspace, workspace.sheet(chosen)) if chosen else None
        timeline = cliche_timeline(workspace)
        if as_json:
            print_json(history_json(workspace.project.name, loaded, ceiling, timeline))
        else:
            _show(prompt, loaded, ceiling, timeline)


def _annotate(
    workspace: "Workspace",
    version: "Version",
    note: str | None,
    added: tuple[str, ...],
    removed: tuple[str, ...],
) -> None:
    from poncif.errors import PoncifError, suggest

    wanted, unwanted = ([_tag(word) for word in words] for words in (added, removed))
    for tag in unwanted:
        if tag not in version.tags:
            raise PoncifError(
                f"{version.name} has no tag '{tag}'.", hint=suggest(tag, version.tags)
            )
    tags = [tag for tag in dict.fromkeys((*version.tags, *wanted)) if tag not in unwanted]
    saved = workspace.store.versions.annotate(
        version, version.note if note is None else note.strip(), tags
    )
    remarks = " ".join([*(f"#{tag}" for tag in saved.tags), saved.note]).strip()
    say(f"{saved.name}: {remarks or 'no note and no tag'}")


def _tag(word: str) -> str:
    if not (tag := "-".join(word.strip().lstrip("#").split())):
        raise click.UsageError("A tag cannot be empty.")
    return tag


def _show(
    prompt: Path, loaded: "LoadedHistory", ceiling: "Ceiling | None", timeline: "Timeline"
) -> None:
    from shlex import quote

    from rich.console import Group

    from poncif.display.ceiling import CeilingReport
    from poncif.display.history import HistoryReport, TimelineTable
    from poncif.display.sections import Section, stacked

    sections: list[Section] = [(f"History of {prompt.stem}", HistoryReport(loaded))]
    if ceiling and (ceiling.verdicts or ceiling.splits or ceiling.unstable):
        path = quote(str(prompt))
        offer = (
            "Try a second cases file, such as real users' inputs:\n"
            f"poncif run {path} --cases FILE\nponcif compare {path} --against FILE"
        )
        sections.append((f"Ceiling of {ceiling.name}", CeilingReport(ceiling, offer=offer)))
    if timeline.traces:
        sections.append(("Clichés", TimelineTable(timeline)))
    show(Group(*stacked(sections)))
