"""A pane of report lines, each of which leads to its cases."""

from rich.text import Text

from poncif.display.entry import Entry, Selection
from poncif.ui.panes.line_list import LineList


class EntryList(LineList):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.entries: list[Entry] = []

    def lay_out(self) -> list[Entry]:
        """The entries for the pane's present width."""
        raise NotImplementedError

    def redraw(self) -> None:
        self.entries = self.lay_out()
        self.set_count(len(self.entries))

    def on_resize(self) -> None:
        self.redraw()

    def line(self, index: int, part: int) -> Text:
        return self.entries[index].text

    @property
    def selection(self) -> Selection | None:
        return self.entries[self.cursor].selection if self.entries else None
