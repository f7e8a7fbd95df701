"""Where commands write, and how they exit."""

import os
from typing import TYPE_CHECKING

import click

from poncif.errors import PoncifError
from poncif.text import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

DONE, TARGET_MISSED, BAD_INPUT, CALLS_FAILED, INTERRUPTED = 0, 1, 2, 3, 130

_PIPED_WIDTH = 100


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup or emoji codes in plain strings."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _PIPED_WIDTH)
    return made


def show(renderable: "RenderableType") -> None:
    console().print(renderable)


def print_json(document: object) -> None:
    import json

    # Escaped to ASCII, so that it is safe on any terminal and in any locale.
    click.echo(json.dumps(document, allow_nan=False))


def say(message: str) -> None:
    """Progress and notices go to standard error, which leaves the output clean."""
    click.echo(printable(message), err=True)


def warn(message: str) -> None:
    """A notice that `--json` repeats."""
    say(f"Note: {message}")
    warnings().append(message)


def warnings() -> list[str]:
    """Those of this command so far."""
    said: list[str] = click.get_current_context().meta.setdefault("warnings", [])
    return said


def say_error(error: PoncifError | str) -> None:
    heading = click.style("Error:", fg=None if os.environ.get("NO_COLOR") else "red", bold=True)
    click.echo(f"{heading} {printable(str(error))}", err=True)
