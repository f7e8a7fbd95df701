"""Two answers to a case, with nothing to say whose they are."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import ClassVar, Literal

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from poncif.display.picture import picture
from poncif.display.style import line, plain
from poncif.engine.comparing import BlindPair, Winner
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.records import Case
from poncif.text import printable
from poncif.ui.answer_text import answer_text, clipped
from poncif.ui.screens.base import Page, Scroll


class BlindPage(Page[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1,h,left", "pick('left')", priority=True),
        Binding("2,l,right", "pick('right')", priority=True),
        Binding("3,equals_sign", "pick('tie')"),
        Binding("s", "step(1)"),
        Binding("u,backspace", "step(-1)"),
    ]
    hints = (
        ("1", "left is better", "pick('left')"),
        ("2", "right is better", "pick('right')"),
        ("3", "tie", "pick('tie')"),
        ("s", "skip", "step(1)"),
        ("u", "back", "step(-1)"),
    )
    AUTO_FOCUS = "#case"

    def __init__(
        self, sheet: Sheet, pairs: Sequence[BlindPair], record: Callable[[str, Winner], None]
    ) -> None:
        super().__init__()
        self._sheet, self._pairs, self._record = sheet, pairs, record
        self._at = 0
        self._case, self._left, self._right = Scroll("Case"), Scroll("1"), Scroll("2")
        self._case.id = "case"

    def compose(self) -> ComposeResult:
        yield self._case
        yield Horizontal(self._left, self._right, classes="columns")
        yield self.key_bar()

    def on_mount(self) -> None:
        self.action_step(0)

    def action_pick(self, side: Literal["left", "right", "tie"]) -> None:
        if self._at == len(self._pairs):
            return
        pair = self._pairs[self._at]
        try:
            self._record(pair.case.key, pair.winner(side))
        except PoncifError as error:
            self.notify(printable(str(error)), severity="warning", markup=False)
        else:
            self.action_step(1)

    def action_step(self, step: int) -> None:
        self._at = max(0, min(self._at + step, len(self._pairs)))
        self.query_one(".columns").display = self._at < len(self._pairs)
        if self._at == len(self._pairs):
            self._case.show(Text("That was the last pair. Press esc for the result."), "Done")
            return
        pair = self._pairs[self._at]
        title = f"Which is better? · {pair.case.id} · {self._at + 1:,} of {len(self._pairs):,}"
        self._case.show(Group(*self._inputs(pair.case)), title)
        self._left.show(answer_text(pair.left, graded=False))
        self._right.show(answer_text(pair.right, graded=False))

    def _inputs(self, case: Case) -> Iterator[Text]:
        for name, value in case.inputs.items():
            if name not in case.images and name != "id":
                yield Text.assemble(line(name, "dim"), "  ", plain(clipped(str(value))))
        row = next(row for row in self._sheet.rows if row.case.key == case.key)
        width, height = self.app.size
        with suppress(PoncifError, OSError):  # the answers can be judged without the picture
            for image in self._sheet.request(row).images:
                yield picture(image.path, width - 6, height // 2 - 5)
