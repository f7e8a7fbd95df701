"""Writes the generated ends of docs/commands.md and docs/keys.md. A test keeps them current."""

from collections.abc import Iterator
from pathlib import Path

import click

from poncif.cli import main as poncif
from poncif.ui.commands import COMMANDS, GROUP_TITLES, keys_of

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- What follows is written by scripts/write_reference.py. -->\n"


def commands() -> Iterator[str]:
    root = click.Context(poncif, info_name="poncif", terminal_width=96, **poncif.context_settings)
    for name in poncif.list_commands(root):
        command = poncif.get_command(root, name)
        words = command.get_help(click.Context(command, root, name))
        yield f"\n## {name}\n\n```\n{words}\n```\n"


def keys() -> Iterator[str]:
    for group, title in GROUP_TITLES.items():
        yield f"\n## {title}\n\n| Keys | Does | Name in `config.toml` |\n|---|---|---|\n"
        for command in COMMANDS.values():
            if command.group == group:
                shown = " ".join(f"`{key}`" for key in keys_of(command.id, {}))
                yield f"| {shown} | {command.help} | `{command.id}` |\n"


def pages() -> dict[Path, str]:
    ends = {DOCS / "commands.md": commands(), DOCS / "keys.md": keys()}
    return {
        path: path.read_text("utf-8").partition(MARK)[0] + MARK + "".join(end)
        for path, end in ends.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")
