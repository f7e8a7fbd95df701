"""The titled sections that the longer reports are made of."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from poncif.display.style import MUTED, line

Section = tuple[str, RenderableType]


def stacked(sections: Iterable[Section]) -> Iterator[RenderableType]:
    """One under the other, with a blank line between. An empty title takes no line."""
    for position, (title, content) in enumerate(sections):
        if position:
            yield Text()
        if title:
            yield line(title, "bold")
        yield content


def open_table() -> Table:
    """A table with a header and no rules."""
    return Table(box=None, padding=(0, 1), pad_edge=False, header_style=MUTED)


def marked(mark: Text, *lines: Text) -> Table:
    """Lines that wrap to the right of their mark."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(mark, Text("\n").join(lines))
    return grid


def on_two_lines(name: str) -> str:
    """A metric's name, broken after the dot, underscore or space that is nearest its middle."""
    cuts = [at + 1 for at, letter in enumerate(name[:-1]) if letter in "._ "]
    cut = min(cuts, key=lambda at: abs(2 * at - len(name)), default=0)
    return f"{name[:cut]}\n{name[cut:]}" if cut else name
