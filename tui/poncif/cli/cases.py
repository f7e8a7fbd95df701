"""`poncif cases`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import print_json, say
from poncif.cli.improve import writer_option
from poncif.cli.options import calling_options, json_option, prompt_argument
from poncif.errors import PoncifError
from poncif.text import one_line, plural, printable

if TYPE_CHECKING:
    from poncif.engine.workspace import Workspace
    from poncif.improve.new_cases import NewCase
    from poncif.project.project import Overrides, Project


@click.command("cases")
@prompt_argument()
@click.option("--generate", type=click.IntRange(1, 1000), metavar="N", help="Draft N new cases.")
@click.option("--accept", is_flag=True, help="Add the drafts that wait, as they now stand.")
@click.option("--discard", is_flag=True, help="Delete the drafts that wait.")
@writer_option
@calling_options
@json_option
def command(
    prompt: Path,
    overrides: "Overrides",
    generate: int | None,
    accept: bool,
    discard: bool,
    writer: str | None,
    as_json: bool,
) -> None:
    """Have a model draft more cases, and review them."""
    from poncif.cli.session import calling, is_interactive, reading
    from poncif.improve.waiting_cases import read_waiting, waiting_path, write_waiting

    if bool(generate) + accept + discard > 1:
        raise click.UsageError("Choose one of --generate, --accept and --discard.")
    if generate:
        project = calling(prompt, overrides, lambda opened: _generate(opened, generate, writer))
    else:
        with reading(prompt, overrides) as workspace:
            project = workspace.project
    if not waiting_path(project).exists():
        raise PoncifError("No draft waits for a review.", hint="Draft some with --generate N.")
    added = 0
    if discard:
        write_waiting(project, [])
    elif accept:
        added = _add(project, read_waiting(project), [])
    elif is_interactive() and not as_json:
        added = _review(project, read_waiting(project))
    _report(project, added, read_waiting(project), as_json=as_json)


async def _generate(workspace: "Workspace", count: int, writer: str | None) -> "Project":
    from poncif.cli.rounds import Log
    from poncif.improve.new_cases import write_new_cases
    from poncif.improve.waiting_cases import read_waiting, write_waiting

    waiting = read_waiting(workspace.project)
    drafts = await write_new_cases(workspace, count, writer, Log(), waiting)
    write_waiting(workspace.project, waiting + drafts)
    return workspace.project


def _add(project: "Project", accepted: list["NewCase"], left: list["NewCase"]) -> int:
    from poncif.improve.waiting_cases import write_waiting
    from poncif.project.case_edits import append_cases

    append_cases(project, accepted)
    write_waiting(project, left)
    return len(accepted)


def _review(project: "Project", drafts: list["NewCase"]) -> int:
    """Each decision is written at once, so that Ctrl+C loses none."""
    added = 0
    for place, draft in enumerate(drafts):
        say(f"\nDraft {place + 1} of {len(drafts)}")
        for name, text in draft.items():
            say(f"  {name}: {text}")
        keys = click.Choice(["y", "n", "e", "q"], case_sensitive=False)
        choice = click.prompt("Add it? (yes, no, edit, quit)", type=keys, err=True)
        if choice == "q":
            break
        accepted = {"y": [draft], "n": []}[choice] if choice != "e" else [_edited(project, draft)]
        added += _add(project, accepted, drafts[place + 1 :])
    return added


def _edited(project: "Project", draft: "NewCase") -> "NewCase":
    from poncif.project.case_edits import input_columns

    edited = dict(draft)
    for name in filter(draft.__contains__, input_columns(project)):
        edited[name] = click.prompt(printable(name), printable(draft[name]), err=True)
    if "expected" in draft and project.labels:
        labels = click.Choice(project.labels, case_sensitive=False)
        edited["expected"] = click.prompt("expected", draft["expected"], type=labels, err=True)
    return edited


def _report(project: "Project", added: int, waiting: list["NewCase"], *, as_json: bool) -> None:
    import shlex

    from poncif.improve.waiting_cases import waiting_path

    path = waiting_path(project)
    if as_json:
        print_json({"added": added, "drafts": waiting, "file": str(path) if waiting else None})
        return
    for draft in waiting:
        click.echo(" | ".join(one_line(text) for text in draft.values()))
    say(f"{plural(added, 'case')} added to {project.cases_path}.")
    if waiting:
        words = ["poncif", "cases", str(project.path), "--accept"]
        say(f"{plural(len(waiting), 'draft')} in {path}. Edit or delete its lines, then run:")
        say(f"  {shlex.join([*words, '--cases', str(project.cases_path)])}")
