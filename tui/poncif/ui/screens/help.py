"""Every key, and what the signs mean."""

from collections.abc import Mapping

from rich.columns import Columns
from rich.console import Group
from rich.table import Table
from rich.text import Text

from poncif.ui.commands import COMMANDS, GROUP_TITLES, keys_of
from poncif.ui.screens.base import Reader

_IN_LISTS = {
    "j k ↑ ↓": "Move; g and G go to the ends",
    "h l ← →": "Move across the matrix",
    "enter": "Review a case, or list a figure's cases",
}
_SIGNS = {
    "✓ ✗": "Passes; fails a score, or target missed",
    "? ⊘ !": "Unparsed; refused; no answer after retries",
    "▲ ▼": "Rated up; rated down",
    "⚑": "A pattern that you flagged",
    "★ ◆": "The best version; the marked one",
}


def help_page(keymap: Mapping[str, str]) -> Reader:
    sections = {
        title: {
            " ".join(keys_of(command.id, keymap)): command.help
            for command in COMMANDS.values()
            if command.group == group
        }
        for group, title in GROUP_TITLES.items()
    }
    sections |= {"In any list": _IN_LISTS, "Signs": _SIGNS}
    tables = [_section(title, rows) for title, rows in sections.items()]
    return Reader("Help: keys (^ is ctrl)", Columns(tables, padding=(1, 6)))


def _section(title: str, rows: Mapping[str, str]) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(width=9, style="bold yellow")
    table.add_column(width=56)
    for keys, words in rows.items():
        table.add_row(Text(keys), Text(words))
    return Group(Text(title, "bold cyan"), table)
