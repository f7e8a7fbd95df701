"""One field's histogram."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.histogram import histogram_entries
from poncif.display.style import line
from poncif.ui.panes.entry_list import EntryList

if TYPE_CHECKING:
    from poncif.analysis.histograms import Histogram
    from poncif.display.entry import Entry


class HistogramPane(EntryList):
    def __init__(self) -> None:
        super().__init__("histogram")
        self.empty = "No valid answer yet."
        self._histograms: list[Histogram] = []
        self._chosen = 0

    def show(self, histograms: list[Histogram]) -> None:
        self._histograms = histograms
        self.redraw()

    def turn(self, step: int) -> None:
        self._chosen += step
        self.redraw()

    def lay_out(self) -> list[Entry]:
        if not self._histograms:
            return []
        histogram = self._histograms[self._chosen % len(self._histograms)]
        place = f"{self._chosen % len(self._histograms) + 1} of {len(self._histograms)}"
        self.set_titles(line(histogram.name), Text(place) if len(self._histograms) > 1 else None)
        declared = histogram.spec.low is not None
        return histogram_entries(histogram, self.width) if declared or any(histogram.counts) else []
