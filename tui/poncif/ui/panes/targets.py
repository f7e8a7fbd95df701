"""The targets, each with its trend and its change, then the main figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.entry import Entry
from poncif.display.style import ACCENT, BAD, GOOD, MUTED, WARN, dotted, sparkline
from poncif.display.summary import LABEL_WIDTH, cliche_entry, target_entries
from poncif.ui.panes.entry_list import EntryList
from poncif.units import signed

if TYPE_CHECKING:
    from poncif.analysis.targets import TargetStatus
    from poncif.analysis.versions.history import History
    from poncif.ui.view import View

_SPARKS = 8
_OUTCOME_STYLES: Mapping[str | None, str] = {"better": GOOD, "worse": BAD}


class TargetsPane(EntryList):
    def __init__(self) -> None:
        super().__init__("targets")
        self.empty = "Figures appear here as answers arrive."
        self.with_top_cliche = False
        """For when the cliché pane is out of sight."""
        self._view: View | None = None
        self._history: History | None = None

    def show(self, view: View, history: History | None) -> None:
        self._view, self._history = view, history
        report = view.report
        total = len(report.results) + report.missing
        partial = f"partial: {len(report.results):,} of {total:,}" if report.missing else ""
        title = Text("Targets" if report.targets else "Figures")
        against = f"changes since {view.previous}" if view.changes else ""
        remarks = dotted([Text(against, MUTED), Text(partial, WARN)])
        self.set_titles(title, remarks if report.results else None)
        self.redraw()

    def lay_out(self) -> list[Entry]:
        if (view := self._view) is None:
            return []
        statuses = view.report.targets
        caveats: Sequence[str] = view.caveats or [""] * len(statuses)
        entries = target_entries(view.report)
        for entry, status, caveat in zip(entries, statuses, caveats, strict=True):
            if status.metric and status.metric.spec.score in view.doubted:
                entry.text.append("  disagrees with you", WARN)
            for remark in self._trend(view, status):
                entry.text.append("  ").append(remark)
            fits = entry.text.cell_len + 2 + len(caveat) <= self.width
            entry.text.append(f"  {caveat if fits else caveat.partition(':')[0]}".rstrip(), MUTED)
        top = view.report.top_cliche if self.with_top_cliche else None
        figures = [*view.reviews, *([cliche_entry(top)] if top else []), *view.figures]
        return [*entries, *(part for entry in figures for part in self._wrapped(entry))]

    @property
    def command(self) -> str:
        return self.entries[self.cursor].command if self.entries else ""

    def _wrapped(self, entry: Entry) -> list[Entry]:
        """A judge's agreement, or a sentence with no topic, makes no sense without its end."""
        indent = LABEL_WIDTH + 1
        topic, words = entry.text[:indent], entry.text[indent:]
        is_sentence = topic.plain.isspace() and not entry.selection
        if not (is_sentence or entry.command == "disputed") or self.width < 2 * indent:
            return [entry]
        first, *rest = words.wrap(self.app.console, self.width - indent)
        lines = [topic + first, *(Text.assemble(" " * indent, more) for more in rest)]
        return [Entry(text, command=entry.command) for text in lines]

    def _trend(self, view: View, status: TargetStatus) -> list[Text]:
        if (metric := status.metric) is None:
            return []
        remarks = []
        if self._history and len(series := self._history.series(metric.name)) > 1:
            remarks.append(Text(sparkline(series[-_SPARKS:]), ACCENT))
        if (change := view.changes.get(metric.name)) and change.b != change.a:
            words = f"{signed(metric.spec.unit, change.delta)} {change.outcome or change.verdict}"
            if view.report.missing:
                words += " so far"
            remarks.append(Text(words, _OUTCOME_STYLES.get(change.outcome, MUTED)))
        if self._history and any(p.metric == metric.name for p in self._history.plateaus):
            remarks.append(Text("plateau", WARN))
        return remarks
