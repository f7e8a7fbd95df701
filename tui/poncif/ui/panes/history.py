"""The versions, newest first. Once a text has run on several models, those go across."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from poncif.display.edits import edit_summary
from poncif.display.entry import cell
from poncif.display.style import ACCENT, MUTED, WARN, dotted, line, sparkline
from poncif.text import plural
from poncif.ui.panes.line_list import LineList

if TYPE_CHECKING:
    from poncif.engine.history import LoadedHistory
    from poncif.engine.lineage import Line
    from poncif.store.versions import Version

_NAME_WIDTH = 8
_COLUMN_WIDTHS = range(9, 21)


class HistoryPane(LineList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "across(-1)"),
        Binding("right,l", "across(1)"),
    ]
    row_height = 2

    def __init__(self) -> None:
        super().__init__("history")
        self.empty = "Each text that you run becomes a version here."
        self.marked: Version | None = None
        self.with_drafts = False
        self._history: LoadedHistory | None = None
        self._edits: list[dict[Line, Version]] = []
        self._models: dict[Line, str] = {}
        """Empty while each row is one version."""
        self._line: Line | None = None
        """The model under the cursor."""
        self._current: Version | None = None
        self._current_label = ("", "")
        self._columns: list[tuple[Line | None, str]] = []
        self._column_width = 0

    @property
    def version(self) -> Version | None:
        return self._version_in(self.cursor, self._line)

    def version_beyond(self, step: int) -> Version | None:
        """Next to the cursor, in the direction of `step`."""
        return self._version_in(self.cursor + (1 if step > 0 else -1), self._line)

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
        self._arrange(versions)
        places = {v.id: (at, on) for at, edit in enumerate(self._edits) for on, v in edit.items()}
        row, self._line = places.get(under_cursor.id if under_cursor else -1, (0, None))
        self._lay_out_columns()
        self.set_count(len(self._edits), row)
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
        version = self._version_in(index, self._line if index == self.cursor else None)
        assert version
        return self._figures(index, version) if part == 0 else self._remarks(version)

    def action_across(self, step: int) -> None:
        edit = self._edits[self.cursor] if self._edits else {}
        models = [model for model in self._models if model in edit]
        at = models.index(self._line) if self._line in models else 0
        if 0 <= at + step < len(models):
            self._line = models[at + step]
            self.on_resize()
            self.post_message(self.Moved(self, 1))

    def _arrange(self, versions: list[Version]) -> None:
        self._edits, self._models = [], {}
        if not versions:
            return
        from poncif.engine.lineage import line_of, lines_of  # not needed for the first paint

        lines = lines_of(versions, self._history.lines.followed if self._history else None)
        if any(len(edit) > 1 for edit in lines.edits):
            self._edits, self._models = lines.edits[::-1], lines.names
        else:
            self._edits = [{line_of(version.recipe): version} for version in reversed(versions)]

    def _version_in(self, index: int, model: Line | None) -> Version | None:
        """On that model, or else on the first that ran this edit."""
        if not 0 <= index < len(self._edits):
            return None
        edit = self._edits[index]
        return next(edit[on] for on in (model, *self._models, *edit) if on and on in edit)

    def _is_current(self, version: Version) -> bool:
        return self._current is not None and version.id == self._current.id

    def _lay_out_columns(self) -> None:
        """The followed model's metrics, then the first metric on each other model."""
        summary = self._history.summary if self._history else None
        names = summary.headline if summary else ()
        room = self.width - _NAME_WIDTH
        fit = max(1, room // _COLUMN_WIDTHS[0])
        own, others = next(iter(self._models), None), list(self._models)[1:]
        most = max(1, fit - 1)
        first = max(0, others.index(self._line) + 1 - most) if self._line in others else 0
        others = others[first : first + most] if names else []
        self._columns = [(own, name) for name in names[: max(1, fit - len(others))]]
        self._columns += [(model, names[0]) for model in others]
        self._column_width = min(_COLUMN_WIDTHS[-1], room // max(1, len(self._columns)))
        width = self._column_width - 1
        titles = [line(_shortened(name, width), MUTED) for _, name in self._columns]
        self.header = [self._row("", titles)] if titles else []
        if others:
            models = [_tail(self._models[model], width) for model, _ in self._columns if model]
            self.header.insert(0, self._row("", [line(model, ACCENT) for model in models]))
        if summary and titles and len(summary.series(names[0])) > 1:
            series = (
                summary.series(name)[-width:] for model, name in self._columns if model == own
            )
            self.header.append(self._row("", [Text(sparkline(s), ACCENT) for s in series]))

    def _row(self, name: Text | str, cells: list[Text]) -> Text:
        width = self._column_width - 1
        figures = (Text.assemble(" ", cell(text, width, right=True)) for text in cells)
        return Text.assemble(cell(name, _NAME_WIDTH), *figures)

    def _figures(self, index: int, version: Version) -> Text:
        history, current, edit = self._history, self._is_current(version), self._edits[index]
        best = bool(history and version.number and version.number == history.summary.best)
        name = Text.assemble(
            (self._current_label[0], "bold") if current else version.name,
            (" ★" * best, WARN),
            (" ◆" * bool(self.marked and self.marked.id == version.id), "magenta"),
        )
        cells = []
        for model, metric in self._columns:
            shown = edit.get(model) if model else version
            report = history.figures(shown) if history and shown else None
            if report is None or not any(found.size for found in report.metrics.values()):
                cells.append(Text())
                continue
            figure = report.metrics[metric].written if metric in report.metrics else "–"
            is_chosen = len(edit) > 1 and shown is version and index == self.cursor
            cells.append(Text.assemble((figure, "bold underline" if is_chosen else "")))
        return self._row(name, cells) if any(cells) else name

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
    return version.model


def _last_words(draft: Version) -> str:
    """Something to tell drafts apart by."""
    return "" if draft.reason else draft.recipe.template.strip().rpartition("\n")[2]


def _shortened(name: str, width: int) -> str:
    """`standard.length.mean` as `standard.len`, and then as `length`."""
    short = name.removesuffix("_rate").removesuffix("_share").replace(".length.mean", ".length")
    shorter = short.replace(".length", ".len").replace(".variance", ".var")
    forms = (name, short, shorter, short.partition(".")[2] or short)
    return next((form for form in forms if len(form) <= width), shorter)


def _tail(model: str, width: int) -> str:
    """A model's name differs from its siblings' at the end."""
    name = model.partition(":")[2] or model
    return name if len(name) <= width else f"…{name[1 - width :]}"
