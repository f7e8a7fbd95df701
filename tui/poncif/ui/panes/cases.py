"""The cases table: one row a sample, streaming."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.style import ACCENT, MUTED, line
from poncif.scoring.fields import text_fields
from poncif.ui.case_lines import CaseLines
from poncif.ui.column_filter import ColumnFilter, split_filter
from poncif.ui.panes.line_list import LineList
from poncif.ui.row_order import Arranger, Order, orders_for

if TYPE_CHECKING:
    from poncif.analysis.report import Report
    from poncif.display.entry import Selection
    from poncif.engine.rows import Row
    from poncif.engine.sheet import Sheet

_MANY_ROWS = 10_000


class CasesPane(LineList):
    chooses_on_click = False

    def __init__(self) -> None:
        super().__init__("cases")
        self.empty = "Loading…"
        self.rows: Sequence[Row] = []
        self.words = ""
        self.by_column = ColumnFilter()
        self.selection: Selection | None = None
        self._order: Order | None = None
        self._field: str | None = None
        self._sheet: Sheet | None = None
        self._report: Report | None = None
        self._arranger = Arranger(())
        self._frame: dict[Row, object] = {}
        self._lines: CaseLines | None = None

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def is_narrowed(self) -> bool:
        return bool(self.words or self.selection)

    @property
    def shows_cursor(self) -> bool:
        return True

    def show(self, sheet: Sheet, report: Report | None) -> None:
        if sheet is not self._sheet:
            self.selection = None  # it was made of the other version's figures
            self._arranger = Arranger(sheet.rows)
        if report and report.searched and not report.missing and len(sheet.rows) > _MANY_ROWS:
            self.run_worker(self._arranger.prepare, group="search", thread=True)
        self._sheet, self._report = sheet, report
        self._rearrange()

    def narrow(self, words: str, selection: Selection | None) -> None:
        self.words, self.selection = words, selection
        self._rearrange(from_the_top=bool(words or selection))

    def turn_order(self) -> None:
        orders = [None, *orders_for(self._report.fields if self._report else (), self.field)]
        titles = [order and order.title for order in orders]
        now = self._order and self._order.title
        self._order = orders[(titles.index(now) + 1) % len(orders) if now in titles else 0]
        self._rearrange(from_the_top=True)

    def turn_field(self, step: int) -> None:
        fields = self._fields()
        self._field = fields[(fields.index(self.field) + step) % len(fields)]
        self._rearrange()

    def show_field(self, field: str) -> None:
        self._field = field

    @property
    def field(self) -> str:
        fields = self._fields()
        return self._field if self._field and self._field in fields else fields[0]

    def line(self, index: int, part: int) -> Text:
        assert self._lines
        return self._lines.line(self.rows[index])

    def next_frame(self) -> None:
        """Repaint the rows in sight that are streaming, or have just stopped."""
        first = self.scroll_offset.y
        in_sight = self.rows[first : first + self.size.height]
        before, self._frame = self._frame, {row: row.result for row in in_sight}
        for index, row in enumerate(in_sight, first):
            if row.preview is not None or before.get(row, row) is not row.result:
                self.refresh_row(index)

    def on_resize(self) -> None:
        self._lay_out_columns()

    def _fields(self) -> list[str]:
        declared = self._sheet.project.fields if self._sheet else ()
        return text_fields(self._report.fields if self._report else declared) or ["text"]

    def _lay_out_columns(self) -> None:
        if self._sheet:
            self._lines = CaseLines(self._sheet, self._report, self.field, self.width)
            self.header = [self._lines.header()]

    def _rearrange(self, *, from_the_top: bool = False) -> None:
        if (sheet := self._sheet) is None:
            return
        chosen, before = self.row, self.rows
        self.by_column, words = split_filter(self.words, sheet.project.cases)
        self.rows = self._arranger.arrange(words, self.selection, self._order)
        if self.by_column.terms:
            self.rows = [row for row in self.rows if self.by_column.holds(row.case)]
        self._lay_out_columns()
        self.empty = str(sheet.problem or "No case matches. Press esc to see them all.")
        self.set_count(len(self.rows), 0 if from_the_top else None)
        if self.rows is not before:
            if chosen and not from_the_top and self.row is not chosen and chosen in self.rows:
                self.cursor = self.rows.index(chosen)
            self.reveal_cursor()
        self._retitle(sheet)

    def _retitle(self, sheet: Sheet) -> None:
        filters = [self.selection.title if self.selection else "", self.words and f"/{self.words}"]
        narrowed = " ".join(filter(None, filters))
        title = Text.assemble("Cases", " · " * bool(narrowed), line(narrowed, ACCENT, 60))
        count = f"{len(self.rows):,} of {len(sheet.rows):,}" if narrowed else f"{len(self.rows):,}"
        order = f"{self._order.title} · " if self._order else ""
        self.set_titles(title, line(order + count, MUTED))
