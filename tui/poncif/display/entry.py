"""A line of the report, with the cases that it leads to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from poncif.display.figures import line

if TYPE_CHECKING:
    from poncif.analysis.result import Result


@dataclass(frozen=True, slots=True)
class Selection:
    title: str
    holds: Callable[[Result], bool]


@dataclass(frozen=True, slots=True)
class Entry:
    text: Text
    selection: Selection | None = None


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


def widest(names: list[str], most: int) -> int:
    return min(most, max(map(cell_len, names), default=0))
