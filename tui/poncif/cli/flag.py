"""`poncif flag`"""

from pathlib import Path

import click

from poncif.cli.options import json_option, prompt_argument
from poncif.errors import PoncifError, suggest


@click.command("flag")
@prompt_argument()
@click.argument("pattern")
@click.option("--remove", is_flag=True, help="Forget the pattern, flagged or dismissed.")
@click.option("--dismiss", is_flag=True, help="It is no cliché: never propose it again.")
@json_option
def command(prompt: Path, pattern: str, remove: bool, dismiss: bool, as_json: bool) -> None:
    """Count a pattern in every version of a prompt, by adding it to NAME.cliches.

    In PATTERN, … or ... or [X] is a gap, and a/b an alternation:
    "not just ..., it's ..." or "[item] says/screams [X]".
    """
    from poncif.cli.console import print_json
    from poncif.text import one_line

    if remove and dismiss:
        raise click.UsageError("Give --remove or --dismiss, not both.")
    if not prompt.is_file() or prompt.suffix == ".cliches":
        raise PoncifError("There is no such prompt file.", hint="Name its .md file.", path=prompt)
    path = prompt.with_suffix(".cliches")
    action = "removed" if remove else "dismissed" if dismiss else "flagged"
    changed = _record(path, pattern, action)
    stored = None if remove else _stored_matches(prompt, pattern)
    if as_json:
        version, ids, total = stored or (None, [], 0)
        done = {"pattern": pattern, "action": action, "changed": changed, "file": str(path)}
        print_json({**done, "version": version, "ids": ids, "answers": total})
        return
    verb = action.capitalize() if changed else f"Already {action}"
    click.echo(one_line(f"{verb} {'from' if remove else 'in'} {path}: {pattern}"))
    if stored:
        version, ids, total = stored
        where = f"v{version}" if version else "the last run"
        click.echo(f"It matches {len(ids):,} of the {total:,} valid answers of {where}.")


def _record(path: Path, pattern: str, action: str) -> bool:
    from poncif.project import flags

    if action != "removed":
        return (flags.add_flag if action == "flagged" else flags.dismiss)(path, pattern)
    if flags.remove_flag(path, pattern):
        return True
    known = flags.read_flags(path)
    hint = suggest(pattern, [*known.flagged, *known.dismissed])
    raise PoncifError(f"The pattern '{pattern}' is not in this file.", hint=hint, path=path)


def _stored_matches(prompt: Path, pattern: str) -> tuple[int | None, list[str], int] | None:
    """The shown version's number, the ids of its answers that match, and how many it has."""
    from poncif.analysis.cliches import Pattern
    from poncif.analysis.run_cliches import count_pattern
    from poncif.cli.session import reading
    from poncif.project.project import Overrides
    from poncif.scoring.fields import fields_of, text_fields

    try:
        with reading(prompt, Overrides(), browsing=True) as workspace:
            sheet = workspace.sheet(workspace.version())
    except PoncifError:
        return None  # never run, or broken for now: the flag holds all the same
    results = sheet.results()
    fields = text_fields(fields_of(results, sheet.project.fields))
    counted = count_pattern(Pattern.parse(pattern), results, fields)
    ids = [result.case.id for result in counted.members]
    return (sheet.version.number, ids, counted.total) if counted.total else None
