"""Two versions: their figures, and their answers to each case side by side."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Pair
from poncif.display.answers import input_of
from poncif.display.entry import cell, widest
from poncif.display.style import BAD, GOOD, MUTED, line
from poncif.report.comparison import comparison_document
from poncif.report.terminal import Printed
from poncif.scoring.result import Result
from poncif.ui.answer_text import answer_text
from poncif.ui.panes.line_list import LineList
from poncif.ui.screens.base import Page, Scroll

_SHIFTS = {"broken": ("✗ broken", BAD), "fixed": ("✓ fixed", GOOD), None: ("", "")}


class _Pairs(LineList):
    """The broken cases first, then the fixed ones."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        super().__init__("pairs")
        order = list(_SHIFTS)
        self.pairs = sorted(pairs, key=lambda pair: order.index(pair.shift))
        self.empty = "These versions have answered no case in common."
        self._id_width = widest([pair.case.id for pair in pairs], 16)
        self._shift_width = 9 if self.pairs and self.pairs[0].shift else 0
        self.set_titles(Text("Cases"), Text(f"{len(pairs):,} in both", MUTED))

    def on_mount(self) -> None:
        self.set_count(len(self.pairs))

    def line(self, index: int, part: int) -> Text:
        pair = self.pairs[index]
        words, style = _SHIFTS[pair.shift]
        expected = "|".join(pair.case.expected)
        return Text.assemble(
            cell(pair.case.id, self._id_width, MUTED),
            " ",
            cell(words, self._shift_width, style),
            line(expected, "bold"),
            " " * bool(expected),
            line(input_of(pair.case)),
        )


class ComparePage(Page[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a,enter", "turn"),
        Binding("B", "dismiss('blind')"),
    ]
    hints = (
        ("a", "answers or figures", "turn"),
        ("B", "pick blind", "dismiss('blind')"),
        ("j k", "move", ""),
    )
    AUTO_FOCUS = "Scroll"

    def __init__(self, comparison: Comparison) -> None:
        super().__init__()
        self._figures = Scroll("Comparison", Printed(comparison_document(comparison)))
        self._list = _Pairs(comparison.pairs)
        self._sides = [Scroll(name) for name in comparison.names]
        self._answers = Vertical(self._list, Horizontal(*self._sides, classes="columns"))
        self._answers.display = False
        self._patterns = [change.pattern for change in comparison.cliches]

    def compose(self) -> ComposeResult:
        yield from (self._figures, self._answers, self.key_bar())

    def action_turn(self) -> None:
        self._figures.display, self._answers.display = self._answers.display, self._figures.display
        self.set_focus(self._figures if self._figures.display else self._list)
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        if self._list.pairs:
            pair = self._list.pairs[self._list.cursor]
            for side, results in zip(self._sides, (pair.a, pair.b), strict=True):
                side.show(self._samples(results))

    def _samples(self, results: Sequence[Result]) -> Text:
        return Text("\n\n").join(answer_text(result, self._patterns) for result in results)
