"""The worst fields or labels, or else the wrong values, each with got beside wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.ui.panes.entry_list import EntryList

if TYPE_CHECKING:
    from poncif.display.entry import Entry
    from poncif.display.grades import Grades


class GradesPane(EntryList):
    def __init__(self) -> None:
        super().__init__("grades")
        self.empty = "Nothing is wrong so far."
        self._grades: Grades | None = None

    def show(self, grades: Grades) -> None:
        self._grades = grades
        self.set_titles(Text(grades.title), None)
        self.redraw()

    def lay_out(self) -> list[Entry]:
        if self._grades is None:
            return []
        header, entries = self._grades.fitted(self.width)
        self.header = [header] if entries else []
        return entries
