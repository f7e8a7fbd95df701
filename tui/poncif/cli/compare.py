"""`poncif compare`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from poncif.cli.console import print_json, show
from poncif.cli.options import json_option, prompt_argument, settling_options
from poncif.errors import PoncifError

if TYPE_CHECKING:
    from poncif.analysis.versions.compare import Comparison
    from poncif.engine.sheet import Sheet
    from poncif.engine.workspace import Workspace
    from poncif.project.project import Overrides


@click.command("compare")
@prompt_argument()
@click.argument("versions", nargs=-1, metavar="[vA] [vB]")
@click.option(
    "--against",
    type=click.Path(path_type=Path),
    metavar="CASES",
    help="Compare one version on its own cases and on this second file.",
)
@click.option("--answers", is_flag=True, help="Show both answers to every case.")
@click.option("--all", "everything", is_flag=True, help="List the minor metrics too.")
@click.option(
    "--settle",
    is_flag=True,
    help="Draw more samples of both, within --budget (2,000 calls), until noise is told apart.",
)
@click.option("--yes", "-y", is_flag=True, help="Settle at a large cost without asking.")
@settling_options
@json_option
def command(
    prompt: Path,
    versions: tuple[str, ...],
    against: Path | None,
    answers: bool,
    everything: bool,
    settle: bool,
    yes: bool,
    overrides: "Overrides",
    as_json: bool,
) -> None:
    """Tell a real change from noise between two versions.

    One version is compared with the one that it was made from; with none, the current one is.
    No model is called without --settle.
    """
    from poncif.cli.session import reading
    from poncif.export.versions import comparison_json
    from poncif.report.comparison import comparison_document
    from poncif.report.terminal import Printed

    if len(versions) > (1 if against else 2):
        raise click.UsageError("Name two versions at most, or one with --against.")
    if against and answers:
        raise click.UsageError("Two cases files have no answers to set side by side.")
    if settle and against:
        raise click.UsageError("Only two versions can be settled, not two cases files.")
    if settle:
        from poncif.cli.settling import settled

        outcome = settled(prompt, overrides, lambda opened: _sheets(opened, versions), ask=not yes)
        if as_json:
            keys = ("metric", "ending", "samples", "calls", "cost")
            document = comparison_json(prompt.stem, outcome.comparison, answers=answers)
            print_json(document | {"settled": {key: getattr(outcome, key) for key in keys}})
        else:
            shown = comparison_document(outcome.comparison, answers=answers)
            show(Printed(shown, everything=everything))
        return
    if overrides.model or overrides.base_url or overrides.concurrency or overrides.budget:
        raise click.UsageError("--model, --base-url, --concurrency and --budget go with --settle.")
    with reading(prompt, overrides, browsing=True) as workspace:
        found = _sets(workspace, versions, against) if against else _versions(workspace, versions)
        if as_json:
            print_json(comparison_json(workspace.project.name, found, answers=answers))
        else:
            show(Printed(comparison_document(found, answers=answers), everything=everything))


def _versions(workspace: "Workspace", names: tuple[str, ...]) -> "Comparison":
    from poncif.engine.comparing import compare_versions

    return compare_versions(*_sheets(workspace, names))


def _sheets(workspace: "Workspace", names: tuple[str, ...]) -> tuple["Sheet", "Sheet"]:
    from poncif.cli.session import shown_version

    b = shown_version(workspace, names[-1] if names else None)
    a = workspace.version(names[0]) if len(names) == 2 else workspace.version_before(b)
    if a is None:
        hint = "Name two versions, or change the prompt and run it again."
        raise PoncifError(f"No version comes before {b.name}.", hint=hint, path=workspace.path)
    return workspace.sheet(a).usable(), workspace.sheet(b).usable()


def _sets(workspace: "Workspace", names: tuple[str, ...], path: Path) -> "Comparison":
    from shlex import quote

    from poncif.engine.comparing import compare_case_sets
    from poncif.project.loader import load_cases

    version = workspace.version(names[0] if names else None)
    own = workspace.sheet(version).usable()
    other = workspace.sheet(version, load_cases(path, workspace.project)).usable()
    if not other.results():
        run = f"poncif run {quote(str(workspace.path))} --cases {quote(str(path))}"
        hint = f"Run it first: {run}" if own.is_current else f"Restore its text, then: {run}"
        raise PoncifError(f"{version.name} has no answers on these cases.", hint=hint, path=path)
    return compare_case_sets(own, other, path.name)
