"""Two versions: their figures, and their answers to each case side by side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Pair
from poncif.display.answers import input_of, outcome_mark
from poncif.display.edits import unshared
from poncif.display.entry import cell, shortened, widest
from poncif.display.paragraphs import Paragraph
from poncif.display.review import review_line, thumb
from poncif.display.style import BAD, GOOD, MUTED, line
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.records import Rating
from poncif.report.comparison import comparison_document
from poncif.report.terminal import Printed
from poncif.scoring.result import Result
from poncif.text import printable
from poncif.ui.commands import COMMANDS, keys_of
from poncif.ui.panes.bars import Bar, key_hint
from poncif.ui.panes.line_list import LineList
from poncif.ui.review_text import answer_paragraphs, spaced, verdict_lines
from poncif.ui.screens.base import Page, Scroll
from poncif.ui.screens.text_view import TextView

_SHIFTS = {"broken": ("✗ broken", BAD), "fixed": ("✓ fixed", GOOD), None: ("", "")}
_COMPARED_PARAGRAPHS = 100
_ONLY_HERE = (BAD, GOOD)
"""The colour of the words that only the older answer has, and only the newer."""


class _Pairs(LineList):
    """The broken cases first, then the fixed ones."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        super().__init__("pairs")
        order = list(_SHIFTS)
        self.pairs = sorted(pairs, key=lambda pair: order.index(pair.shift))
        self.empty = "These versions have answered no case in common."
        self._id_width = widest([pair.case.id for pair in pairs], 16)
        shifts = [_shift(pair).plain for pair in self.pairs if pair.shift]
        self._shift_width = widest(shifts, 32) + 1 if shifts else 0
        self.set_titles(Text("Cases"), Text(f"{len(pairs):,} in both", MUTED))

    @property
    def shows_cursor(self) -> bool:
        return True

    def on_mount(self) -> None:
        self.set_count(len(self.pairs))

    def line(self, index: int, part: int) -> Text:
        pair = self.pairs[index]
        expected = "|".join(pair.case.expected)
        return Text.assemble(
            cell(shortened(pair.case.id, self._id_width), self._id_width, MUTED),
            " ",
            *(cell(thumb(side[0]), 1) for side in (pair.a, pair.b)),
            " ",
            cell(_shift(pair), self._shift_width),
            line(expected, "bold").append(" ") if expected else "",
            line(input_of(pair.case)),
        )


class ComparePage(Page[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a,enter", "turn"),
        Binding(COMMANDS["blind"].keys, "dismiss('blind')", id="blind"),
        Binding(COMMANDS["settle"].keys, "dismiss('settle')", id="settle"),
        Binding(COMMANDS["rate_up"].keys, "rate(True)", id="rate_up"),
        Binding(COMMANDS["rate_down"].keys, "rate(False)", id="rate_down"),
        Binding("left,h", "choose_side(0)", priority=True),
        Binding("right,l", "choose_side(1)", priority=True),
    ]
    AUTO_FOCUS = "Scroll"

    def __init__(
        self, comparison: Comparison, sheets: tuple[Sheet, Sheet], keymap: Mapping[str, str]
    ) -> None:
        super().__init__()
        self._names, self._sheets, self._keymap = comparison.names, sheets, keymap
        self._figures = Scroll("Comparison", Printed(comparison_document(comparison)))
        self._list = _Pairs(comparison.pairs)
        self._sides = [TextView("older"), TextView("newer")]
        self._rated = 1
        """The side that the rating keys act on."""
        self._answers = Vertical(self._list, Horizontal(*self._sides, classes="columns"))
        self._answers.display = False
        self._keys = Bar("keys")
        self._unsettled = any(change.cases_needed for change in comparison.watched)
        self._patterns = [change.pattern for change in comparison.cliches if change.state != "kept"]

    def compose(self) -> ComposeResult:
        yield from (self._figures, self._answers, self._keys)

    def on_mount(self) -> None:
        self._draw_keys()

    def action_turn(self) -> None:
        self._figures.display, self._answers.display = self._answers.display, self._figures.display
        self.set_focus(self._figures if self._figures.display else self._list)
        self.on_line_list_moved()
        self._draw_keys()

    def action_choose_side(self, side: int) -> None:
        self._rated = side
        self._draw_keys()

    def action_rate(self, up: bool) -> None:
        """The same key again clears the rating."""
        if not (self._answers.display and self._list.pairs):
            return
        pair, sheet = self._list.pairs[self._list.cursor], self._sheets[self._rated]
        result = (pair.a, pair.b)[self._rated][0]
        row = next((row for row in sheet.rows if row.result is result), None)
        try:
            if row is None:
                raise PoncifError("This answer has been replaced since. Compare again.")
            sheet.rate(row, None if result.rating and result.rating.up == up else Rating(up))
        except PoncifError as error:
            self.notify(printable(str(error)), severity="warning", markup=False)
        for twin in (*pair.a, *pair.b):  # two versions may share an answer
            if twin.answer_id == result.answer_id:
                twin.rating = result.rating
        self._list.refresh()
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        if self._list.pairs:
            pair = self._list.pairs[self._list.cursor]
            for at, (own, other) in enumerate(((pair.a, pair.b), (pair.b, pair.a))):
                answers = [self._paragraphs(result, other[0], _ONLY_HERE[at]) for result in own]
                self._sides[at].show(spaced(answers))

    def _paragraphs(self, result: Result, other: Result, colour: str) -> Iterator[Paragraph]:
        if said := review_line(result):
            yield Paragraph(said, 2)
        verdicts = list(verdict_lines(result)) or [outcome_mark(result)]
        yield from (Paragraph(words, 2) for words in verdicts)
        paragraphs = answer_paragraphs(result, self._patterns)
        start = list(islice(paragraphs, _COMPARED_PARAGRAPHS))
        theirs = islice(answer_paragraphs(other), 2 * _COMPARED_PARAGRAPHS)
        _mark(start, unshared(_joined(start), _joined(theirs)), f"bold {colour}")
        yield from chain(start, paragraphs)

    def _draw_keys(self) -> None:
        def hint(command: str, label: str, action: str) -> tuple[Text, str]:
            return key_hint(keys_of(command, self._keymap)[0], label, action)

        for at, (side, sheet) in enumerate(zip(self._sides, self._sheets, strict=True)):
            title = f"{self._names[at]} · {sheet.version.recipe.generation.model}"
            side.border_title = line(f"▸ {title}" if at == self._rated else title)
        hints = [key_hint("a", "answers" if self._figures.display else "figures", "turn")]
        if self._answers.display:
            name = self._names[self._rated]
            hints += [
                hint("rate_up", f"{name} good", "rate(True)"),
                hint("rate_down", "bad", "rate(False)"),
                key_hint("← →", "side", f"choose_side({1 - self._rated})"),
            ]
        elif self._unsettled:
            hints.append(hint("settle", "settle the noise", "dismiss('settle')"))
        hints += [hint("blind", "pick blind", "dismiss('blind')"), key_hint("j k", "move", "")]
        self._keys.show(hints, [key_hint("esc", "close", "close")])


def _shift(pair: Pair) -> Text:
    """`✗ broken: polite`, naming what fails on the side that does."""
    words, style = _SHIFTS[pair.shift]
    if pair.shift is None:
        return Text()
    failing = pair.b if pair.shift == "broken" else pair.a
    names: dict[str, None] = {r.status: None for r in failing if r.status != "ok"} or {
        name.partition(".")[2] or name: None
        for result in failing
        for name, score in result.scores.items()
        if score.passed is False
    }
    return Text.assemble((words, style), line(f": {', '.join(names)}", style))


def _joined(paragraphs: Iterable[Paragraph]) -> str:
    return "\n".join(paragraph.text.plain for paragraph in paragraphs)


def _mark(paragraphs: Sequence[Paragraph], spans: Sequence[tuple[int, int]], style: str) -> None:
    """`spans` are places in the paragraphs' joined text."""
    offset = 0
    for text, _ in paragraphs:
        for start, end in spans:
            if start < offset + len(text) and end > offset:
                text.stylize(style, max(0, start - offset), end - offset)
        offset += len(text) + 1
