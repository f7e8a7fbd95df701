"""All the panes, and what each shows of the live state."""

import asyncio
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from poncif.display.style import ACCENT, WARN, line
from poncif.ui.column_filter import ColumnFilter
from poncif.ui.panes.cases import CasesPane
from poncif.ui.panes.classes import AdvicePane, ClassesPane
from poncif.ui.panes.cliches import ClichesPane
from poncif.ui.panes.grades import GradesPane
from poncif.ui.panes.histogram import HistogramPane
from poncif.ui.panes.history import HistoryPane
from poncif.ui.panes.matrix import MatrixPane
from poncif.ui.panes.prompt import PromptPane
from poncif.ui.panes.targets import TargetsPane

if TYPE_CHECKING:
    from poncif.ui.live import Live
    from poncif.ui.measuring import Part
    from poncif.ui.view import View


class Panes:
    def __init__(self, path: Path) -> None:
        self.prompt = PromptPane(path)
        self.targets = TargetsPane()
        self.histogram = HistogramPane()
        self.cliches = ClichesPane()
        self.matrix = MatrixPane()
        self.classes = ClassesPane()
        self.grades = GradesPane()
        self.advice = AdvicePane()
        self.cases = CasesPane()
        self.history = HistoryPane()
        self.by_name: dict[str, Widget] = dict(vars(self))
        self.filter = Input(
            placeholder="words in the id, input, answer or note; #tag; column:value",
            id="filter",
            compact=True,
        )
        self.filter.display = False
        self.filtered_by = ColumnFilter()
        """What the figures on show follow."""
        self._to_filter: tuple[View, ColumnFilter] | None = None
        self._is_filtering = False

    def focusable(self, name: str) -> Widget:
        return self.prompt.shown if name == "prompt" else self.by_name[name]

    def redraw(self, live: "Live", dirty: Collection["Part"]) -> None:
        from poncif.ui.status import current_label

        sheet, past = live.sheet, live.past
        view = live.view if live.view and live.view.sheet is sheet else None
        if "file" in dirty:
            self.prompt.follow_disk()
        self.prompt.show_past(past.version.name if past else "", past.source if past else "")
        self._mark_lines(live, view)
        if sheet is None:
            self.cases.empty = "Nothing can run yet."
            self.cases.refresh()
        elif "rows" in dirty or "view" in dirty:
            self.cases.show(sheet, view.report if view else None)
        self.filtered_by = self.cases.by_column
        if view and self.filtered_by.terms:
            if "view" in dirty:
                self._filter_figures(view, live)
        else:
            self._to_filter = None
            if view and ("view" in dirty or "history" in dirty):
                self.targets.show(view, live.history.summary if live.history else None)
            if view and "view" in dirty:
                self._show_figures(view, streaming=live.run is not None)
        if set(dirty) != {"view"}:
            current = live.current.version if live.current else None
            shown = sheet.version if sheet else None
            self.history.show(live.history, current, current_label(live), shown)

    def _filter_figures(self, view: "View", live: "Live") -> None:
        """In a thread, one at a time: of the requests that come meanwhile, only the last counts."""
        from poncif.ui.view import filtered

        async def work() -> None:
            done = None
            while (wanted := self._to_filter) and wanted is not done:
                part, done = await asyncio.to_thread(filtered, *wanted), wanted
                if self._to_filter and wanted[1] == self.filtered_by:
                    self.targets.show(part, None)
                    title = Text.assemble("Figures · ", line(wanted[1].typed, ACCENT, 60))
                    size = f"{len(part.report.results):,} of {len(wanted[0].sheet.rows):,} answers"
                    self.targets.set_titles(title, Text(size, WARN))
                    self._show_figures(part, streaming=live.run is not None)
            self._is_filtering = False

        self._to_filter = (view, self.filtered_by)
        if not self._is_filtering:
            self._is_filtering = True
            self.targets.run_worker(work(), group="filter")

    def _show_figures(self, view: "View", *, streaming: bool) -> None:
        if figures := view.report.classification:
            self.matrix.show(figures)
            self.classes.show(figures)
            self.advice.show(view.advice, scored=bool(figures.scored and view.report.searched))
        elif view.grades:
            self.grades.show(view.grades)
            scored = view.report.value("accuracy") is not None
            self.advice.show(view.advice, scored=scored and view.report.searched)
        else:
            self.histogram.show(view.report.histograms)
            self.cliches.follow(self.cases.field)
            self.cliches.show(view, streaming=streaming)

    def _mark_lines(self, live: "Live", view: "View | None") -> None:
        shown, problem = self.prompt.shown, live.file_problem
        cliches = view.report.cliches if view and view.report.source == shown.text else []
        faulty = problem.line if problem and problem.path == live.path and not live.past else None
        shown.mark_lines([c.prompt_line for c in cliches if c.prompt_line and c.members], faulty)
