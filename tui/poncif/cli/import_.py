"""`poncif import`"""

import os
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import click

from poncif.cli.console import print_json
from poncif.cli.options import json_option, prompt_argument
from poncif.errors import PoncifError
from poncif.text import listed, plural, printable

if TYPE_CHECKING:
    from poncif.store.bundle.merging import Merge

_NOUNS = {
    "versions": "version",
    "answers": "answer",
    "ratings": "rating",
    "notes": "note",
    "tags": "tag",
    "picks": "pick",
    "differing_ratings": "differing rating",
    "differing_picks": "differing pick",
}


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@prompt_argument(required=False)
@json_option
def command(file: Path, prompt: Path | None, as_json: bool) -> None:
    """Merge a bundle into a prompt's history. Nothing in it is run.

    By default PROMPT is the file of the same name, in the current project.
    """
    from poncif.engine.moving import open_store
    from poncif.store.bundle.format import read_header
    from poncif.store.bundle.merging import Bundle, Merge

    name = read_header(file).prompt
    bundle = Bundle(file)
    prompt = prompt or _namesake(name)
    if not os.path.isfile(prompt):  # noqa: PTH113
        hint = f"Name the prompt that takes this history: poncif import {file} PROMPT"
        raise PoncifError(f"There is no prompt {prompt} here.", hint=hint)
    with closing(open_store(prompt)) as store:
        merge = Merge(store)
        merge.take(bundle)
    if as_json:
        versions = [
            {"content_id": ours.content_id, "theirs": theirs.number, "version": ours.number}
            for theirs, ours in merge.versions.values()
        ]
        added = {name: merge.added[name] for name in _NOUNS}
        print_json({"prompt": prompt.stem, "added": added, "versions": versions})
    else:
        click.echo(printable(_summary(prompt, merge)))


def _namesake(name: str) -> Path:
    """Never outside the current folder, whatever the bundle says."""
    path = PurePosixPath(name.replace("\\", "/").replace("\0", ""))
    places = [Path("prompts", path.name), Path(path.name)]
    if not (path.is_absolute() or ".." in path.parts or ":" in name):
        places.insert(0, Path(path))
    return next((place for place in places if os.path.isfile(place)), places[0])  # noqa: PTH113


def _summary(prompt: Path, merge: "Merge") -> str:
    added = [plural(merge.added[name], noun) for name, noun in _NOUNS.items() if merge.added[name]]
    lines = [
        f"{prompt}: added {listed(added, len(added))}." if added else f"{prompt}: nothing new."
    ]
    lines += [
        f"  their v{theirs.number} is your {ours.name}  {ours.content_id}"
        for theirs, ours in merge.versions.values()
        if theirs.number
    ]
    if merge.added["differing_ratings"] or merge.added["differing_picks"]:
        lines.append("Where you differ, yours counts, and theirs is kept beside it.")
    return "\n".join(lines)
