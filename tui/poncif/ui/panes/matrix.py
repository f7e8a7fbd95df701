"""The confusion matrix, with a cursor that moves over its cells."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from poncif.display.matrix import MatrixLayout, in_cell, pair_entries
from poncif.display.style import MUTED, line
from poncif.ui.panes.line_list import LineList

if TYPE_CHECKING:
    from poncif.analysis.classification.figures import Classification
    from poncif.display.entry import Entry, Selection

_LEADING_PAIRS = 5


class MatrixPane(LineList):
    """A matrix too large for the pane comes after its most confused pairs, and scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "across(1)"),
        Binding("left,h", "across(-1)"),
    ]

    def __init__(self) -> None:
        super().__init__("matrix")
        self._figures: Classification | None = None
        self._matrix: MatrixLayout | None = None
        self._pairs: list[Entry] = []
        self._column = 0
        self._first = 0

    def show(self, figures: Classification) -> None:
        self._figures = figures
        self._matrix = matrix = MatrixLayout(figures, self.width)
        self._pairs = (
            [] if matrix.fits else pair_entries(figures.pairs[:_LEADING_PAIRS], self.width)
        )
        self.set_count(len(self._pairs) + len(matrix.rows))
        self.action_across(0)

    def on_resize(self) -> None:
        if self._figures:
            self.show(self._figures)

    def on_line_list_moved(self) -> None:
        self.action_across(0)

    def on_focus(self) -> None:
        self.call_later(self.action_across, 0)  # once the focus has really arrived

    @property
    def selection(self) -> Selection | None:
        row = self.cursor - len(self._pairs)
        if row < 0:
            return self._pairs[self.cursor].selection
        if not (self._matrix and self._matrix.rows):
            return None
        return in_cell(self._matrix.rows[row], self._matrix.columns[self._column])

    def line(self, index: int, part: int) -> Text:
        assert self._matrix
        row = index - len(self._pairs)
        if row < 0:
            return self._pairs[index].text
        cursor = self._column if self.has_focus and index == self.cursor else None
        return self._matrix.row(row, self._first, cursor)

    def action_across(self, step: int) -> None:
        if (matrix := self._matrix) is None:
            return
        self._column = max(0, min(self._column + step, len(matrix.columns) - 1))
        self._first = min(self._column, max(self._first, self._column - matrix.columns_shown + 1))
        self._first = min(self._first, max(0, len(matrix.columns) - matrix.columns_shown))
        among_pairs = self.cursor < len(self._pairs)
        self.header = [Text("most confused", MUTED) if among_pairs else matrix.header(self._first)]
        chosen = self.selection if self.has_focus else None
        self.set_titles(Text("Confusion"), line(chosen.title if chosen else "answered →", MUTED))
        self.refresh()

    def clicked_at(self, x: int) -> None:
        if self._matrix:
            self.action_across(self._matrix.column_at(x, self._first) - self._column)
