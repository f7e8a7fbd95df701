"""`poncif init`"""

import shlex
from pathlib import Path

import click

from poncif.text import printable

_STARTERS = Path(__file__).parents[1] / "starters"
_FIRST = "taglines.md"


@click.command("init")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
def command(folder: Path) -> None:
    """Write starter prompts and cases. All but the photos run on the embedded model."""
    from importlib.util import find_spec

    from poncif.project.files import write_bytes

    # The first prompt is written last, since a bare `poncif` opens the newest.
    files = (path for path in _STARTERS.rglob("*") if path.is_file())
    for source in sorted(files, key=lambda path: (path.name == _FIRST, path)):
        target = folder / source.relative_to(_STARTERS)
        exists = target.exists()
        if not exists:
            write_bytes(target, source.read_bytes())
        click.echo(printable(f"{'kept ' if exists else 'wrote'} {target}"))
    names = (_FIRST, "tickets.md", "photos.md")
    prompts = [shlex.quote(str(folder / "prompts" / name)) for name in names]
    click.echo(printable(f"\nNext, to tune generated text:  poncif {prompts[0]}"))
    click.echo(printable(f"Or a classifier:               poncif {prompts[1]}"))
    click.echo(printable(f"Or photos, on Claude:          poncif {prompts[2]}"))
    click.echo("Or a job of your own:          poncif new NAME --cases FILE")
    if not find_spec("ctranslate2"):
        click.echo(
            "\nThe embedded model is not installed. Install poncif with its 'local' extra,"
            " or add --model claude:sonnet."
        )
