"""The columns of the cases table."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.answers import input_of, outcome_mark
from poncif.display.cliches import highlighted
from poncif.display.entry import cell, shortened, widest
from poncif.display.grades import wanted_and_got
from poncif.display.review import remarks, thumb
from poncif.display.style import ACCENT, BAD, MUTED, WARN, line
from poncif.scoring.fields import number_of, text_of
from poncif.scoring.result import LABEL, LABELS, MATCH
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
_ROOM_FOR_INPUT = 56
_SHORTEST_OPENING = 12  # characters
_FEWEST_SHARING = 3
_SHARE_OF_OPENINGS = 0.8


class CaseLines:
    def __init__(self, sheet: Sheet, report: Report | None, field: str, width: int) -> None:
        self._repeats = sheet.version.samples > 1
        self._task = sheet.project.task
        self._classify = self._task != "generate"
        self._field = field
        found = report.cliches if report else []
        self._patterns = [c.pattern for c in found if c.members and (c.flagged or c.field == field)]
        specs = report.fields if report else sheet.project.fields
        self._numbers = [spec.name for spec in specs if spec.kind == "number"][:_MOST_NUMBERS]
        self._judges = [judge.name for judge in sheet.project.judges if judge.scale]
        some = [*sheet.rows[:_MEASURED_ROWS], *sheet.rows[-1:]]
        self._id_width = max(2, widest([self._id(row) for row in some], 16))
        self._label_width = max(10, widest(list(sheet.project.labels), width // 5))
        if self._task in ("match", "multilabel"):
            texts = [text for row in some for text in self._wanted_and_got(row)]
            self._label_width = max(10, widest(texts, width // 4))
        inputs = [one_line(input_of(row.case)) for row in some]
        self._input_width = widest(inputs, width // 4) if width >= _ROOM_FOR_INPUT else 0
        self._opening = "" if self._classify else _shared_opening(some, field)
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
        if self._opening:
            name.append(f", after “{self._opening.rstrip()}”")
        return Text(" ", MUTED).join([*cells, name])

    def line(self, row: Row) -> Text:
        if (result := row.result) is None:
            return self._line(row)
        state = (result, result.rating, result.note, result.tags, result.scores)
        if (drawn := self._drawn.get(row)) is None or drawn[0] != state:
            if len(self._drawn) > _REMEMBERED_LINES:
                self._drawn.clear()
            drawn = self._drawn[row] = (state, self._line(row))
        return drawn[1]

    def _line(self, row: Row) -> Text:
        cells = [cell(shortened(self._id(row), self._id_width), self._id_width, MUTED), _marks(row)]
        cells += self._verdict(row) if self._classify else self._figures(row)
        used = sum(text.cell_len + 1 for text in cells)
        room = max(8, self._width - used)
        last = line(input_of(row.case), width=room) if self._classify else self._answer(row, room)
        if self._classify and row.result:
            last = Text.assemble(_failed_scores(row.result), last)
        if row.result and (said := remarks(row.result)):
            last = Text.assemble(said, "  ", last)
        return Text(" ").join([*cells, last])

    def _id(self, row: Row) -> str:
        return f"{row.case.id}·{row.slot.sample + 1}" if self._repeats else row.case.id

    def _wanted_and_got(self, row: Row) -> tuple[str, str]:
        if self._task != "classify":
            return wanted_and_got(row.case, row.result, several=self._task == "multilabel")
        return "|".join(row.case.expected) or "–", (row.result and row.result.label) or ""

    def _verdict(self, row: Row) -> list[Text]:
        result, width = row.result, self._label_width
        wanted, got = self._wanted_and_got(row)
        if self._task != "multilabel":  # cut in its middle, a list would read as one odd label
            wanted, got = shortened(wanted, width), shortened(got, width)
        expected = cell(wanted, width)
        if result is None:
            return [expected, cell(one_line((row.preview or "")[-width:]), width, MUTED)]
        if result.in_prompt:
            return [expected, cell("(in prompt)", width, MUTED)]
        if not got or (result.status != "ok" and self._task != "classify"):
            return [
                expected,
                cell(
                    "(no label)"
                    if result.status == "unparsed" and not got
                    else f"({result.status})",
                    width,
                    WARN,
                ),
            ]
        return [
            expected,
            cell(got, width, BAD if result.correct is False else ""),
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
        words = _first_words(row.result, self._field, len(self._opening) + max(room, 400))
        shown = highlighted(Text(words), self._patterns)
        if self._opening and words.startswith(self._opening):
            shown = Text.assemble(("…", MUTED), shown[len(self._opening) :])
        return Text.assemble(_failed_scores(row.result), shown)

    def _streaming(self, preview: str, room: int) -> Text:
        """The field as it is written; past the edge, the newest words."""
        in_field = self._in_json.search(preview)
        words = one_line((in_field[1] if in_field else preview)[-2 * room :])
        return Text.assemble(words[-(room - 2) :], ("▌", ACCENT))


def _first_words(result: Result, field: str, width: int = 400) -> str:
    text = text_of(result, field)
    return one_line(result.text if text is None else text, width)


def _shared_opening(rows: Sequence[Row], field: str) -> str:
    """The words, and a space, that nearly all the answers start with and then go on from."""
    valid = (row.result for row in rows if row.result and row.result.status == "ok")
    sharing = [_first_words(result, field).split()[:-1] for result in valid]
    fewest = max(_FEWEST_SHARING, _SHARE_OF_OPENINGS * len(sharing))
    if len({tuple(words) for words in sharing}) < 2:
        return ""  # answers that are all the same are best seen whole
    opening = ""
    for at in count():
        following = Counter(words[at] for words in sharing if at < len(words)).most_common(1)
        if not following or following[0][1] < fewest:
            break
        opening += f"{following[0][0]} "
        sharing = [words for words in sharing if words[at : at + 1] == [following[0][0]]]
    return opening if len(opening) >= _SHORTEST_OPENING else ""


def _marks(row: Row) -> Text:
    if row.result is None:
        frame = _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]
        return Text("· ", MUTED) if row.preview is None else Text(f"{frame} ", ACCENT)
    return Text.assemble(outcome_mark(row.result), thumb(row.result) or " ")


def _failed_scores(result: Result) -> Text:
    """Their names. A wrong label has columns of its own."""
    names = [name for name, s in result.scores.items() if s.passed is False]
    names = [name for name in names if name not in (LABEL, LABELS, MATCH)]
    if MATCH in result.scores:  # its wrong fields have columns of their own
        names = [name for name in names if not name.startswith(f"{MATCH}.")]
    names = [name.removeprefix("judge.") for name in names]
    return line(" ".join(names), BAD, 40).append("  ") if names else Text()


def _fallback(result: Result, room: int) -> Text:
    heading = line(result.fault, BAD if result.status == "error" else WARN)
    return Text.assemble(heading, "  ", line(result.text, MUTED, room))
