"""The clichés, each with where it comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.cliches import cliche_line, count_width, matching
from poncif.display.style import ACCENT, BAD, GOOD, MUTED, WARN, dotted, line
from poncif.scoring.fields import text_fields
from poncif.ui.panes.line_list import LineList
from poncif.units import percent

if TYPE_CHECKING:
    from poncif.analysis.run_cliches import Cliche
    from poncif.display.entry import Selection
    from poncif.ui.view import View


class ClichesPane(LineList):
    row_height = 2

    def __init__(self) -> None:
        super().__init__("cliches")
        self.border_title = Text("Clichés")
        self.empty = "Repeated wording shows here as answers arrive."
        self._cliches: list[Cliche] = []
        self._view: View | None = None
        self._field = ""

    @property
    def cliche(self) -> Cliche | None:
        return self._cliches[self.cursor] if self._cliches else None

    @property
    def selection(self) -> Selection | None:
        return matching(self.cliche) if self.cliche else None

    def follow(self, field: str) -> None:
        """Lists the clichés of the field that the cases show."""
        if field != self._field:
            self._field, self._cliches = field, []
            if self._view:
                self.show(self._view, streaming=False)

    def show(self, view: View, *, streaming: bool) -> None:
        same_version = self._view is not None and self._view.sheet is view.sheet
        chosen = self.cliche
        cliches = [
            cliche
            for cliche in view.report.cliches
            if self._field in ("", cliche.field) or cliche.flagged or cliche.banned
        ]
        if streaming and same_version and self.has_focus:
            cliches = _in_place(self._cliches, cliches)
        self._view, self._cliches = view, cliches
        if view.report.count("ok"):
            found = "None found. To watch a pattern of your own, press F."
            self.empty = found if view.report.searched else "Searching…"
        else:
            self.empty = "Repeated wording shows here as answers arrive."
        place = _position_of(chosen, cliches) if same_version and self.has_focus else 0
        self.set_count(len(cliches), place)
        self.reveal_cursor()
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        advice = self.cliche.advice if self.cliche else ""
        title, report = Text("Clichés"), self._view.report if self._view else None
        if report and self._field and len(text_fields(report.fields)) > 1:
            title.append(" in ").append(line(self._field))
            if (others := len(report.cliches) - len(self._cliches)) > 0:
                title.append(f" · {others} in other fields", MUTED)
        self.set_titles(title, Text(advice, WARN))

    @property
    def shows_cursor(self) -> bool:
        return True  # ban and dismiss act on this row from any pane

    def line(self, index: int, part: int) -> Text:
        cliche = self._cliches[index]
        if part == 0 or self._view is None:
            return cliche_line(cliche)
        remarks = [Text(percent(cliche.share), MUTED)] if cliche.members else [Text("gone", GOOD)]
        if cliche.field not in (self._field, "text") and cliche.members:
            remarks.append(line(cliche.field, MUTED))
        if cliche.home:
            remarks.append(line(cliche.home, MUTED))
        if cliche.pattern in self._view.new_cliches:
            remarks.append(Text("new", f"bold {ACCENT}"))
        if cliche.origin:
            remarks.append(Text(cliche.origin, BAD if cliche.banned else WARN))
        return Text.assemble(" " * (count_width(cliche) + 1), dotted(remarks))


def _position_of(known: Cliche | None, cliches: list[Cliche]) -> int | None:
    """Where a cliché is now. Its wording may have been refined, but it has the same answers."""
    if known is None:
        return None
    members = set(map(id, known.members))

    def likeness(at: int) -> float:
        other = cliches[at]
        if other.field != known.field:
            return 0
        shared = len(members.intersection(map(id, other.members)))
        return (other.pattern == known.pattern) + shared / max(len(members), len(other.members), 1)

    best = max(range(len(cliches)), key=likeness, default=None)
    return best if best is not None and likeness(best) > 0.5 else None


def _in_place(shown: list[Cliche], ranked: list[Cliche]) -> list[Cliche]:
    """Rows keep their places while the user is among them; newcomers go to the end."""
    kept, rest = [], list(ranked)
    for known in shown:
        position = _position_of(known, rest)
        kept.append(known if position is None else rest.pop(position))
    return kept + rest
