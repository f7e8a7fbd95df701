"""The columns of the cases table."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.answers import input_of, outcome_mark
from poncif.display.cliches import highlighted
from poncif.display.entry import cell, shortened, widest
from poncif.display.style import ACCENT, BAD, GOOD, MUTED, WARN, line
from poncif.scoring.fields import number_of, text_of
from poncif.scoring.result import LABEL
from poncif.text import one_line
from poncif.units import number

if TYPE_CHECKING:
    from poncif.analysis.report import Report
    from poncif.engine.rows import Row
    from poncif.engine.sheet import Sheet
    from poncif.scoring.result import Result

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_MEASURED_ROWS = 200
_MOST_NUMBERS = 2
_REMEMBERED_LINES = 500


class CaseLines:
    def __init__(self, sheet: Sheet, report: Report | None, field: str, width: int) -> None:
        self._repeats = sheet.version.samples > 1
        self._classify = sheet.project.task == "classify"
        self._field = field
        found = report.cliches if report else []
        self._patterns = [c.pattern for c in found if c.members and (c.flagged or c.field == field)]
        specs = report.fields if report else sheet.project.fields
        self._numbers = [spec.name for spec in specs if spec.kind == "number"][:_MOST_NUMBERS]
        self._judges = [judge.name for judge in sheet.project.judges]
        some = [*sheet.rows[:_MEASURED_ROWS], *sheet.rows[-1:]]
        self._id_width = max(2, widest([self._id(row) for row in some], 16))
        self._label_width = max(10, widest(list(sheet.project.labels), width // 5))
        inputs = [one_line(input_of(row.case)) for row in some]
        self._input_width = widest(inputs, width // 5) if width >= 70 else 0
        self._width = width
        self._drawn: dict[Row, tuple[object, Text]] = {}
        self._in_json = re.compile(rf'"{re.escape(field.rpartition(".")[2])}"\s*:\s*"([^"]*)')

    def header(self) -> Text:
        cells = [cell("id", self._id_width), Text("  ")]
        if self._classify:
            cells += [cell("expected", self._label_width), cell("answered", self._label_width)]
            return Text(" ", MUTED).join([*cells, Text("input")])
        cells += [cell(name, 5, right=True) for name in self._numbers + self._judges]
        cells += [cell("input", self._input_width + 1)] * bool(self._input_width)
        name = line("answer" if self._field == "text" else self._field)
        return Text(" ", MUTED).join([*cells, name])

    def line(self, row: Row) -> Text:
        if (result := row.result) is None:
            return self._line(row)
        state = (result, result.rating, result.scores)
        if (drawn := self._drawn.get(row)) is None or drawn[0] != state:
            if len(self._drawn) > _REMEMBERED_LINES:
                self._drawn.clear()
            drawn = self._drawn[row] = (state, self._line(row))
        return drawn[1]

    def _line(self, row: Row) -> Text:
        cells = [cell(self._id(row), self._id_width, MUTED), _marks(row)]
        cells += self._verdict(row) if self._classify else self._figures(row)
        used = sum(text.cell_len + 1 for text in cells)
        room = max(8, self._width - used)
        last = line(input_of(row.case), width=room) if self._classify else self._answer(row, room)
        if self._classify and row.result:
            last = Text.assemble(_failed_scores(row.result), last)
        return Text(" ").join([*cells, last])

    def _id(self, row: Row) -> str:
        return f"{row.case.id}·{row.slot.sample + 1}" if self._repeats else row.case.id

    def _verdict(self, row: Row) -> list[Text]:
        result, width = row.result, self._label_width
        expected = cell(shortened("|".join(row.case.expected) or "–", width), width)
        if result is None:
            return [expected, cell(one_line((row.preview or "")[-width:]), width, MUTED)]
        if result.in_prompt:
            return [expected, cell("(in prompt)", width, MUTED)]
        if result.label is None:
            return [
                expected,
                cell(
                    "(no label)" if result.status == "unparsed" else f"({result.status})",
                    width,
                    WARN,
                ),
            ]
        return [
            expected,
            cell(shortened(result.label, width), width, BAD if result.correct is False else ""),
        ]

    def _figures(self, row: Row) -> list[Text]:
        result = row.result
        values = [number_of(result, name) if result else None for name in self._numbers]
        scores = (result.scores.get(name) if result else None for name in self._judges)
        values += [score.value if score else None for score in scores]
        cells = [cell("" if v is None else number(v), 5, "bold", right=True) for v in values]
        return cells + [cell(input_of(row.case), self._input_width, MUTED) + " "] * bool(
            self._input_width
        )

    def _answer(self, row: Row, room: int) -> Text:
        if row.result is None:
            return self._streaming(row.preview, room) if row.preview else Text()
        if row.result.status != "ok":
            return _fallback(row.result, room)
        text = text_of(row.result, self._field)
        shown = line(row.result.text if text is None else text, width=max(room, 400))
        return Text.assemble(_failed_scores(row.result), highlighted(shown, self._patterns))

    def _streaming(self, preview: str, room: int) -> Text:
        """The field as it is written; past the edge, the newest words."""
        in_field = self._in_json.search(preview)
        words = one_line((in_field[1] if in_field else preview)[-2 * room :])
        return Text.assemble(words[-(room - 2) :], ("▌", ACCENT))


def _marks(row: Row) -> Text:
    if row.result is None:
        frame = _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]
        return Text("· ", MUTED) if row.preview is None else Text(f"{frame} ", ACCENT)
    rating = row.result.rating
    thumb = Text(" ") if rating is None else Text("▲", GOOD) if rating.up else Text("▼", BAD)
    return Text.assemble(outcome_mark(row.result), thumb)


def _failed_scores(result: Result) -> Text:
    """Their names. A wrong label has columns of its own."""
    names = [name for name, s in result.scores.items() if s.passed is False and name != LABEL]
    return line(" ".join(names), BAD, 40).append("  ") if names else Text()


def _fallback(result: Result, room: int) -> Text:
    heading = line(result.fault, BAD if result.status == "error" else WARN)
    return Text.assemble(heading, "  ", line(result.text, MUTED, room))
