"""`poncif prune`"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from poncif.cli.console import print_json, say
from poncif.cli.options import json_option, prompt_argument, reading_options
from poncif.errors import PoncifError
from poncif.text import printable

if TYPE_CHECKING:
    from poncif.engine.workspace import Workspace
    from poncif.project.project import Overrides


@dataclass(frozen=True, slots=True)
class _Flags:
    keep: int | None
    batches: bool
    dry_run: bool
    yes: bool
    as_json: bool


@click.command("prune")
@prompt_argument(required=False)
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="N",
    help="Also remove numbered versions, but for the last N and those with a note or a rating.",
)
@click.option("--batches", is_flag=True, help="Also give up the batches that are not collected.")
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
@click.option("--yes", "-y", is_flag=True, help="Remove it without asking.")
@reading_options
@json_option
def command(prompt: Path | None, overrides: "Overrides", **options: Any) -> None:
    """Free space in the store, after saying what goes.

    Drafts, replaced samples, old failures and caches go. Ratings, picks and notes always stay.
    With no PROMPT, each prompt of the store in ./runs is pruned in turn.
    """
    from poncif.cli.session import reading

    flags, entries = _Flags(**options), []
    for path in [prompt] if prompt else _stored_prompts():
        with reading(path, overrides, browsing=True) as workspace:
            entries.append(_prune(workspace, flags))
    if flags.as_json:
        print_json({"prompts": entries})


def _stored_prompts() -> list[Path]:
    from poncif.store.pruning import prompts_in

    stored = [Path(name) for name in prompts_in(Path("runs"))]
    for gone in (path for path in stored if not path.is_file()):
        say(f"Note: {gone} no longer exists, and its history is left as it is.")
    if not stored:
        raise PoncifError("Nothing is stored in ./runs.", hint="Name one: poncif prune PROMPT")
    return [path for path in stored if path.is_file()]


def _prune(workspace: "Workspace", flags: _Flags) -> dict[str, object]:
    from poncif.engine.prune import PrunePlan

    plan = PrunePlan(workspace, keep=flags.keep, batches=flags.batches)
    name = workspace.project.name
    lines = [f"  {item.words}" + f" ({_size(item.size)})" * bool(item.size) for item in plan.items]
    heading = f"{name}: pruning removes" if lines else f"{name}: nothing to prune."
    click.echo(printable("\n".join([heading, *lines])), err=flags.as_json)
    removed, freed = bool(lines) and _agreed(flags), 0
    if removed:
        before = _size_of(workspace.project.runs)
        plan.carry_out()
        freed = max(0, before - _size_of(workspace.project.runs))
        click.echo(f"Freed {_size(freed)}.", err=flags.as_json)
    elif lines:
        click.echo("Nothing was removed." + " Pass --yes to prune." * (not flags.dry_run), err=True)
    counts = {item.name: item.count for item in plan.items}
    return {"prompt": name, "spare": counts, "removed": removed, "freed_bytes": freed}


def _agreed(flags: _Flags) -> bool:
    if flags.dry_run or flags.yes:
        return not flags.dry_run
    from poncif.cli.session import is_interactive

    return is_interactive() and click.confirm("Remove all this?", err=True)


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{-(-count // 1000)} kB"
