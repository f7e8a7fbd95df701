"""Per-class figures, and what to try next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.matrix import ClassTable
from poncif.display.style import MUTED, line
from poncif.ui.panes.entry_list import EntryList
from poncif.ui.panes.line_list import LineList

if TYPE_CHECKING:
    from poncif.analysis.classification.advice import Advice
    from poncif.analysis.classification.figures import Classification
    from poncif.display.entry import Entry


class ClassesPane(EntryList):
    def __init__(self) -> None:
        super().__init__("classes")
        self.on_blur()
        self._figures: Classification | None = None

    def show(self, figures: Classification) -> None:
        self._figures = figures
        self.redraw()

    def on_focus(self) -> None:
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        """A long label is cut in its row, and whole here."""
        if self._figures and self.entries:
            self.set_titles(Text("Classes"), line(self._figures.classes[self.cursor].label))

    def on_blur(self) -> None:
        self.set_titles(Text("Classes"), Text("worst first", MUTED))

    def lay_out(self) -> list[Entry]:
        if self._figures is None:
            return []
        table = ClassTable(self._figures, self.width)
        self.header = [table.header()]
        return table.entries()


class AdvicePane(LineList):
    row_height = 2
    chooses_on_click = False

    def __init__(self) -> None:
        super().__init__("advice")
        self.set_titles(Text("Try next"), Text("cheapest first", MUTED))
        self._advice: list[Advice] = []

    @property
    def advice(self) -> Advice | None:
        return self._advice[self.cursor] if self._advice else None

    @property
    def shows_cursor(self) -> bool:
        return True  # this row's draft can be inserted from any pane

    def show(self, advice: list[Advice], *, scored: bool) -> None:
        self._advice = advice
        self.empty = "Nothing to mend." if scored else "Advice follows the first answers."
        self.set_count(len(advice))

    def line(self, index: int, part: int) -> Text:
        advice = self._advice[index]
        if part == 0:
            return Text.assemble(f"{index + 1}. ", line(advice.title))
        return Text.assemble("   ", line(advice.evidence, MUTED))
