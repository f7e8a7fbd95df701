"""Small questions: some text, a choice, a yes or no."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static, TextArea

from poncif.display.style import MUTED, line, plain
from poncif.text import fold, printable
from poncif.ui.screens.base import Overlay

T = TypeVar("T")


class Dialog(Overlay[T]):
    def __init__(self, title: str, message: str = "") -> None:
        super().__init__()
        self._title = title
        self._message = message

    def controls(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = line(self._title)
            if self._message:
                yield Static(plain(self._message))
            yield from self.controls()
            yield self.key_bar()


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "yes"), Binding("n", "close")]
    hints = (("y", "yes", "yes"), ("n", "no", "close"))

    def action_yes(self) -> None:
        self.dismiss(True)


class Ask(Dialog[str]):
    """`preview` says what the text typed so far would do."""

    hints = (("enter", "save", "submit"),)

    def __init__(
        self,
        title: str,
        message: str = "",
        value: str = "",
        preview: Callable[[str], Text] | None = None,
    ) -> None:
        super().__init__(title, message)
        self._input = Input(printable(value), compact=True, select_on_focus=False)
        self._preview = preview
        self._previewed = Static()

    def controls(self) -> Iterable[Widget]:
        return [self._input, self._previewed] if self._preview else [self._input]

    def on_mount(self) -> None:
        self._input.cursor_position = len(self._input.value)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._preview:
            self.run_worker(self._show_preview(self._preview), group="preview", exclusive=True)

    async def _show_preview(self, preview: Callable[[str], Text]) -> None:
        self._previewed.update(await asyncio.to_thread(preview, self._input.value))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.dismiss(self._input.value.strip())


class Choose(Dialog[str]):
    """Typing narrows the choices; with `open_ended`, what is typed can be the answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]
    hints = (("↑↓", "move", ""), ("enter", "choose", "submit"))

    def __init__(
        self, title: str, choices: Mapping[str, str], message: str = "", *, open_ended: str = ""
    ) -> None:
        super().__init__(title, message)
        self._choices = choices
        self._open_ended = open_ended
        self._input = Input(placeholder=open_ended or "type to narrow", compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._shown: list[str] = []

    def controls(self) -> Iterable[Widget]:
        return [self._input, self._list]

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self._input.value.strip()
        matching = [name for name in self._choices if fold(typed) in fold(name)]
        self._shown = sorted(matching, key=lambda name: fold(name) != fold(typed))
        self._shown += [typed] * bool(self._open_ended and typed and typed not in self._shown)
        self._list.set_options(
            Text.assemble(line(name), "  ", line(self._choices.get(name, ""), MUTED))
            for name in self._shown
        )
        self._list.highlighted = 0 if self._shown else None

    def action_move(self, step: int) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted = (self._list.highlighted + step) % len(self._shown)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._shown[event.option_index])

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if self._list.highlighted is not None:
            self.dismiss(self._shown[self._list.highlighted])


class Write(Dialog[str]):
    """Text of several lines."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit", id="save")]
    hints = (("^s", "save", "submit"),)

    def __init__(self, title: str, message: str, value: str) -> None:
        super().__init__(title, message)
        self._area = TextArea(printable(value), compact=True, highlight_cursor_line=False)
        self._area.cursor_blink = self._area.match_cursor_bracket = False

    def controls(self) -> Iterable[Widget]:
        return [self._area]

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)

    def action_submit(self) -> None:
        self.dismiss(self._area.text.strip())
