"""One case in full: the request as sent, the raw answer, and how it was read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static, TextArea

from poncif.display.answers import field_texts, outcome_mark, score_lines
from poncif.display.cliches import highlighted
from poncif.display.picture import picture
from poncif.display.style import ACCENT, MUTED, WARN, line, plain
from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.records import Image, Request
from poncif.scoring.result import Result
from poncif.store.versions import settings_of
from poncif.text import printable
from poncif.ui.answer_text import clipped
from poncif.ui.panes.cases import CasesPane
from poncif.ui.screens.base import Page, Scroll
from poncif.units import dollars

_ROW_COMMANDS = {
    "plus,equals_sign": "rate_up",
    "minus": "rate_down",
    "y": "copy",
}


@dataclass(frozen=True, slots=True)
class NextCommand:
    """What the user left the page to do."""

    command: str
    selected: str = ""


class _AnswerText(TextArea):
    """Read-only, so that words can be selected by keyboard as well as by mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down"),
        Binding("k", "cursor_up"),
        Binding("h", "cursor_left"),
        Binding("l", "cursor_right"),
        Binding("w", "cursor_word_right"),
        Binding("W", "cursor_word_right(True)"),
    ]
    patterns: Sequence[str] = ()
    headings: frozenset[int] = frozenset()

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        return False

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        if line_index in self.headings:
            text.stylize(f"bold {ACCENT}")
            return text
        return highlighted(text, self.patterns)


class Detail(Page[NextCommand]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right_square_bracket", "step(1)"),
        Binding("left_square_bracket", "step(-1)"),
        Binding("f", "leave('flag')"),
        Binding("a", "leave('accept_label')"),
        Binding("L", "leave('relabel')"),
        Binding("n", "leave('note')"),
        Binding("R", "leave('rerun_case')"),
        *(Binding(keys, f"on_row('{name}')") for keys, name in _ROW_COMMANDS.items()),
    ]
    AUTO_FOCUS = "TextArea"

    def __init__(
        self, sheet: Sheet, cases: CasesPane, patterns: Sequence[str], do: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._sheet, self._cases, self._do = sheet, cases, do
        self._row = cases.rows[cases.cursor]
        self._request = Scroll("Request")
        self._verdict = Static()
        self._answer = _AnswerText(read_only=True, compact=True, highlight_cursor_line=False)
        self._answer.patterns = patterns
        self._answer.cursor_blink = self._answer.match_cursor_bracket = False
        self._drawn: object = None
        own = (
            [("a", "accept", "leave('accept_label')"), ("L", "relabel", "leave('relabel')")]
            if sheet.project.task == "classify"
            else [("⇧→", "select", ""), ("f", "flag", "leave('flag')")]
        )
        self.hints = [
            *own,
            ("[", "previous", "step(-1)"),
            ("]", "next", "step(1)"),
            ("+", "good", "on_row('rate_up')"),
            ("-", "bad", "on_row('rate_down')"),
            ("y", "copy", "on_row('copy')"),
            ("n", "note", "leave('note')"),
            ("R", "rerun", "leave('rerun_case')"),
        ]

    def compose(self) -> ComposeResult:
        with Horizontal(classes="columns"):
            yield self._request
            with Vertical(classes="box", id="answer") as box:
                box.border_title = Text("Answer")
                yield self._verdict
                yield self._answer
        yield self.key_bar()

    def on_mount(self) -> None:
        self.action_step(0)
        self.set_interval(0.1, self._show_answer)

    def action_step(self, step: int) -> None:
        if not self._holds_the_cursor():
            return
        self._cases.move_to(self._cases.cursor + step)
        self._row = self._cases.row or self._row
        place = f"{self._cases.cursor + 1:,} of {len(self._cases.rows):,}"
        try:
            content = Group(*self._request_parts(self._sheet.request(self._row)))
        except (PoncifError, OSError) as error:
            content = Group(plain(str(error), WARN))
        self._request.show(content, f"Request · {self._row.case.id} · {place}")
        self._show_answer()

    def action_leave(self, command: str) -> None:
        if command == "flag" or self._holds_the_cursor():
            self.dismiss(NextCommand(command, self._answer.selected_text))

    def action_on_row(self, command: str) -> None:
        if self._holds_the_cursor():
            self._do(command)
            self._show_answer()

    def _holds_the_cursor(self) -> bool:
        """Commands act on the table's row, and the table goes on changing under this page."""
        if self._row not in self._cases.rows:
            self.notify("The table no longer lists this answer. Press esc.", severity="warning")
            return False
        self._cases.move_to(self._cases.rows.index(self._row))
        return True

    def _request_parts(self, request: Request) -> Iterator[Text]:
        settings = settings_of(request.generation).items()
        yield plain(" · ".join(f"{name} {value}" for name, value in settings), MUTED)
        if request.system:
            yield Text("\nsystem", f"bold {ACCENT}")
            yield plain(clipped(request.system))
        yield Text("\nuser", f"bold {ACCENT}")
        width, height = self.app.size
        for part in request.parts:
            if isinstance(part, str):
                yield plain(clipped(part))
            elif isinstance(part, Image):
                caption = line(part.source.rpartition("/")[2], MUTED)
                yield picture(part.path, width // 2 - 6, height // 2).append(caption)

    def _show_answer(self) -> None:
        row = self._row
        state = (
            row,
            row.result,
            row.preview,
            row.result and (row.result.rating, row.result.scores),
        )
        if state == self._drawn:
            return
        self._drawn = state
        self._verdict.update(Group(*_verdict(row), Text()))
        lines: list[str] = []
        headings = set()
        for heading, text in _sections(row):
            headings.add(len(lines))
            lines += [*printable(f"{heading}\n{clipped(text)}").splitlines(), ""]
        self._answer.headings = frozenset(headings)
        if self._answer.text != (text := "\n".join(lines)):
            self._answer.text = text
            self._answer.move_cursor((1, 0))


def _sections(row: Row) -> Iterator[tuple[str, str]]:
    if (result := row.result) is None:
        yield "so far", row.preview or ""
        return
    yield from field_texts(result)
    if result.reasoning:
        yield "answer", result.text
        yield "reasoning", result.reasoning
    yield "raw answer", result.answer.text


def _verdict(row: Row) -> Iterator[Text]:
    if (result := row.result) is None:
        yield Text("Not run yet." if row.preview is None else "Running…", MUTED)
        return
    status = result.fault if result.status != "ok" else "fails" if result.fails else "ok"
    yield Text.assemble(outcome_mark(result), " ", plain(status, "bold"))
    if result.answer.detail and result.answer.detail != result.cause:
        yield plain(result.answer.detail)
    if result.case.expected:
        yield plain(f"expected {' or '.join(result.case.expected)}")
    if result.reading:
        yield plain(f"read as {result.label or 'no label'} ({result.reading.how})")
    if result.in_prompt:
        yield Text("The prompt quotes this case, so it is left out of the score.", WARN)
    yield from _opinions(result)
    answer = result.answer
    tokens = f"{answer.tokens_in} tokens in, {answer.tokens_out} out" if answer.tokens_in else ""
    facts = (answer.model, f"{answer.duration:.2f} s", tokens, answer.cost and dollars(answer.cost))
    yield plain(" · ".join(str(fact) for fact in facts if fact), MUTED)


def _opinions(result: Result) -> Iterator[Text]:
    if rating := result.rating:
        yield plain(f"{'▲ rated up' if rating.up else '▼ rated down'}  {result.note}")
    yield from score_lines(result)
