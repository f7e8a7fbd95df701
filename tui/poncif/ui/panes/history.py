"""The versions, newest first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.edits import edit_summary
from poncif.display.entry import cell
from poncif.display.style import ACCENT, MUTED, WARN, dotted, line, sparkline
from poncif.text import plural
from poncif.ui.panes.line_list import LineList

if TYPE_CHECKING:
    from poncif.engine.history import LoadedHistory
    from poncif.store.versions import Version

_NAME_WIDTH = 8
_COLUMN_WIDTHS = range(9, 21)


class HistoryPane(LineList):
    row_height = 2

    def __init__(self) -> None:
        super().__init__("history")
        self.empty = "Each text that you run becomes a version here."
        self.marked: Version | None = None
        self.with_drafts = False
        self._history: LoadedHistory | None = None
        self._versions: list[Version] = []
        self._current: Version | None = None
        self._current_label = ("", "")
        self._columns: list[str] = []
        self._column_width = 0

    @property
    def version(self) -> Version | None:
        return self._versions[self.cursor] if self._versions else None

    def version_beyond(self, step: int) -> Version | None:
        """Next to the cursor, in the direction of `step`."""
        at = self.cursor + (1 if step > 0 else -1)
        return self._versions[at] if 0 <= at < len(self._versions) else None

    @property
    def shows_cursor(self) -> bool:
        return True

    def show(
        self,
        history: LoadedHistory | None,
        current: Version | None,
        label: tuple[str, str],
        shown: Version | None,
    ) -> None:
        """`label` is the current version's name and state, which it has before it has a number."""
        self._history, self._current, self._current_label = history, current, label
        drafts = [v for v in history.drafts if not self._is_current(v)] if history else []
        versions = [*(history.versions if history else ()), *(drafts if self.with_drafts else ())]
        if current and not any(map(self._is_current, versions)):
            versions.append(current)
        under_cursor = self.version if self.has_focus else shown
        self._versions = versions[::-1]
        ids = [version.id for version in self._versions]
        wanted = under_cursor.id if under_cursor else None
        self._lay_out_columns()
        self.set_count(len(versions), ids.index(wanted) if wanted in ids else 0)
        self.reveal_cursor()
        plateaus = history.summary.plateaus if history else []
        remarks = [Text(plural(len(drafts), "draft") if drafts else "", MUTED)]
        if plateaus:
            keep, metric = plateaus[0].keep, plateaus[0].metric
            remarks.insert(
                0, line(f"plateau: keep v{keep}" if keep else f"plateau: {metric}", WARN)
            )
        self.set_titles(Text("History"), dotted(remarks))

    def on_resize(self) -> None:
        self._lay_out_columns()
        self.set_count(self.count)

    def line(self, index: int, part: int) -> Text:
        version = self._versions[index]
        return self._figures(version) if part == 0 else self._remarks(version)

    def _is_current(self, version: Version) -> bool:
        return self._current is not None and version.id == self._current.id

    def _lay_out_columns(self) -> None:
        summary = self._history.summary if self._history else None
        names = summary.headline if summary else ()
        room = self.width - _NAME_WIDTH
        self._columns = list(names[: max(1, room // _COLUMN_WIDTHS[0])])
        self._column_width = min(_COLUMN_WIDTHS[-1], room // max(1, len(self._columns)))
        titles = [line(_shortened(name, self._column_width - 1), MUTED) for name in self._columns]
        self.header = [self._row("", titles)] if titles else []
        if summary and len(summary.rows) > 1:
            series = (summary.series(name)[1 - self._column_width :] for name in self._columns)
            self.header.append(self._row("", [Text(sparkline(s), ACCENT) for s in series]))

    def _row(self, name: Text | str, cells: list[Text]) -> Text:
        width = self._column_width - 1
        figures = (Text.assemble(" ", cell(text, width, right=True)) for text in cells)
        return Text.assemble(cell(name, _NAME_WIDTH), *figures)

    def _figures(self, version: Version) -> Text:
        history, current = self._history, self._is_current(version)
        best = bool(history and version.number and version.number == history.summary.best)
        name = Text.assemble(
            (self._current_label[0], "bold") if current else version.name,
            (" ★" * best, WARN),
            (" ◆" * bool(self.marked and self.marked.id == version.id), "magenta"),
        )
        report = history.figures(version) if history else None
        if report is None or not any(metric.size for metric in report.metrics.values()):
            return name
        metrics = [report.metrics.get(column) for column in self._columns]
        return self._row(name, [Text(m.written if m else "–") for m in metrics])

    def _remarks(self, version: Version) -> Text:
        rows = self._history.summary.rows if self._history else []
        row = next((row for row in rows if row.number == version.number), None)
        model = _model_of(version)
        remarks = [
            Text(self._current_label[1] * self._is_current(version), ACCENT),
            line(" ".join(f"#{tag}" for tag in version.tags), "magenta"),
            line(model if self._current and model != _model_of(self._current) else "", ACCENT),
            line(version.note, "italic"),
            line(version.reason, "italic"),
            Text("not ranked" if row and row.unranked and not row.missing else "", WARN),
            self._edit(version),
            line(row.problem if row else "" if version.number else _last_words(version), MUTED),
        ]
        return Text.assemble("  ", dotted(remarks))

    def _edit(self, version: Version) -> Text:
        """What it changed in the version that it was made from, unless a reason says so."""
        from poncif.engine.lineage import version_before  # not needed for the first paint

        known = self._history.versions if self._history and not version.reason else []
        if (parent := version_before(version, known)) is None:
            return Text()
        follows = (parent.number or 0) + 1 == (version.number or (known[-1].number or 0) + 1)
        since = "" if follows else f"{parent.name} "
        return Text.assemble((since, MUTED), edit_summary(parent.recipe, version.recipe))


def _model_of(version: Version) -> str:
    return version.recipe.generation.model


def _last_words(draft: Version) -> str:
    """Something to tell drafts apart by."""
    return "" if draft.reason else draft.recipe.template.strip().rpartition("\n")[2]


def _shortened(name: str, width: int) -> str:
    """`standard.length.mean` as `standard.len`, and then as `length`."""
    short = name.removesuffix("_rate").removesuffix("_share").replace(".length.mean", ".length")
    shorter = short.replace(".length", ".len").replace(".variance", ".var")
    forms = (name, short, shorter, short.partition(".")[2] or short)
    return next((form for form in forms if len(form) <= width), shorter)
