"""`poncif new`"""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import BAD_INPUT, say, say_error
from poncif.errors import PoncifError
from poncif.text import listed, plural, printable

if TYPE_CHECKING:
    from poncif.project.project import Overrides, Project

_PLACEHOLDER_CASES = """\
text
"My order arrived damaged. What should I do?"
"How do I change the address on my account?"
"I was charged twice this month."
"""


@click.command("new")
@click.argument("name")
@click.option(
    "--cases",
    type=click.Path(path_type=Path),
    help="A file of cases or a folder of images. By default cases/NAME.csv, written if missing.",
)
@click.option("--model", metavar="MODEL", help="By default, the first that works on this machine.")
@click.option(
    "--task",
    type=click.Choice(["classify", "multilabel", "match", "generate"]),
    help="By default, what the cases' columns suggest.",
)
def command(name: str, cases: Path | None, model: str | None, task: str | None) -> None:
    """Write prompts/NAME.md, ready to run on your cases. It never replaces a file."""
    path = _write(_path_for(name), cases, model, task)
    click.echo(
        printable(f"\nNext, say what you want in its text:  poncif {shlex.quote(str(path))}")
    )


def offer_to_write(missing: Path, overrides: "Overrides") -> tuple[Path, "Overrides"]:
    """For a prompt that was opened and does not exist. Exits when the user says no."""
    from poncif.project.files import missing_file_hint

    path = missing if missing.suffix else _path_for(str(missing))
    say_error(PoncifError("No such file.", hint=missing_file_hint(path), path=path))
    if not click.confirm("Write it as a new prompt?", err=True):
        raise click.exceptions.Exit(BAD_INPUT)
    cases = overrides.cases
    if cases is None and _own_cases(path) is None:
        question = "Its cases: a file or a folder of images, or nothing for now"
        typed = click.prompt(question, default="", show_default=False, err=True).strip("'\" ")
        cases = Path(typed).expanduser() if typed else None
    return _write(path, cases, overrides.model, None), replace(overrides, cases=None)


def _path_for(name: str) -> Path:
    """`support` and `support.md` are in prompts/; a path with a folder stays as it is."""
    path = Path(name if name.endswith(".md") else f"{name}.md")
    if not path.stem.strip(". ") or path.name == ".md":
        raise PoncifError(f"'{name}' cannot name a prompt.", hint="Try: poncif new support")
    in_place = path.parent != Path() or Path.cwd().name == "prompts"
    return path if in_place else "prompts" / path


def _own_cases(path: Path) -> Path | None:
    from poncif.project.case_finder import NoCasesError, find_cases

    try:
        return find_cases(path, None)[0]
    except NoCasesError:
        return None


def _write(path: Path, cases: Path | None, model: str | None, task: str | None) -> Path:
    from poncif.project.files import write_text
    from poncif.project.locations import project_folder
    from poncif.project.new_prompt import draft_prompt

    if path.exists() or path.is_symlink():
        raise PoncifError("This file exists already.", hint="Choose another name.", path=path)
    cases = cases or _own_cases(path)
    if is_placeholder := cases is None:
        cases = project_folder(path) / "cases" / f"{path.stem}.csv"
        if cases.is_relative_to(Path.cwd()):
            cases = cases.relative_to(Path.cwd())
        write_text(cases, _PLACEHOLDER_CASES)
    assert cases
    try:
        project = draft_prompt(path, cases, model, task)
    except PoncifError:
        if is_placeholder:
            cases.unlink()
        raise
    write_text(path, project.source)
    if is_placeholder:
        click.echo(printable(f"wrote {cases}: replace its rows with your own"))
    click.echo(printable(f"wrote {path}: {_summary(project)}"))
    for notice in project.notices:
        say(f"Note: {notice}")
    return path


def _summary(project: "Project") -> str:
    labels = f", {plural(len(project.labels), 'label')}" if project.labels else ""
    model = project.generation.model if project.generation else "no model yet"
    columns = [name for name in project.cases[0].row if name.lower() != "id"]
    sent = [name for name in columns if name in project.sent_columns]
    unsent = [name for name in columns if name not in project.sent_columns]
    words = f"{project.task}, {plural(len(project.cases), 'case')}{labels}, {model}"
    words += f"\nsent to the model: {listed(sent)}"
    return f"{words}\nnot sent: {listed(unsent)}" if unsent else words
