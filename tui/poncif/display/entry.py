"""A line of the report, with the cases that it leads to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from poncif.display.style import line
from poncif.text import one_line

if TYPE_CHECKING:
    from poncif.scoring.result import Result

_NARROWEST_WITH_TWO_ENDS = 7


@dataclass(frozen=True, slots=True)
class Selection:
    title: str
    holds: Callable[[Result], bool]


@dataclass(frozen=True, slots=True)
class Entry:
    text: Text
    selection: Selection | None = None
    command: str = ""
    """In the app, what it leads to in place of a selection."""


def cell(content: str | Text, width: int, style: str = "", *, right: bool = False) -> Text:
    """Exactly `width` terminal cells, however wide the characters are."""
    text = line(content, style, width * 2 + 2) if isinstance(content, str) else content.copy()
    if width < 1:
        return Text()
    if right:
        text.pad_left(max(0, width - text.cell_len))
    text.truncate(width, overflow="ellipsis", pad=True)
    # Assembled, so that the style stays on this cell when more text is appended.
    return Text.assemble(text)


def shortened(label: str, width: int) -> str:
    """Cut in the middle, since long labels often differ only at their ends."""
    label = one_line(label)
    if cell_len(label) <= width or width < _NARROWEST_WITH_TWO_ENDS:
        return label
    head = set_cell_size(label, (width - 1) // 3).rstrip()
    return f"{head}…{set_cell_size(label[::-1], width - 1 - cell_len(head)).rstrip()[::-1]}"


def widest(names: list[str], most: int) -> int:
    return min(most, max(map(cell_len, names), default=0))
