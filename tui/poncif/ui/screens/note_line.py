"""The line of the review screen that shows an answer's rating, tags and note, and takes them."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester
from textual.widgets import Input, Static

from poncif.text import printable

Editing = Literal["note", "tags"]


class _LastWord(Suggester):
    """Completes the tag that is being typed."""

    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._tags = tags

    def completed(self, value: str) -> str | None:
        """With nothing typed yet, it offers the latest tag."""
        before, space, word = value.rpartition(" ")
        given, start = before.split(), word.lstrip("#").lower()
        tag = next((t for t in self._tags if t.startswith(start) and t not in given), None)
        return f"{before}{space}{tag}" if tag else None

    async def get_suggestion(self, value: str) -> str | None:
        return self.completed(value)


class NoteLine(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.editing: Editing | None = None
        self.offered: Sequence[str] = ()
        self.input = Input(compact=True, select_on_focus=False)
        self.input.display = self.input.cursor_blink = False
        self._said = Static()
        self._shown = Text()

    def compose(self) -> ComposeResult:
        yield self._said
        yield self.input

    def show(self, said: Text) -> None:
        if said != self._shown:
            self._shown = said
            self._said.update(said)

    def begin(self, editing: Editing, value: str, tags: Sequence[str] = ()) -> None:
        self.editing, self.offered = editing, tags
        self.show(Text.assemble((f"{editing}: ", "bold yellow")))
        self.input.suggester = _LastWord(tags) if tags else None
        self.input.value = printable(value)
        self.input.cursor_position = len(self.input.value)
        self.input.display = True
        self.set_class(True, "editing")
        self.screen.set_focus(self.input, scroll_visible=False)

    def end(self) -> None:
        self.editing, self.input.display = None, False
        self.set_class(False, "editing")

    async def typed(self) -> str:
        """The text, once the keys that came before have reached it."""
        caught_up = asyncio.Event()
        if self.input.call_later(caught_up.set):
            await caught_up.wait()
        return self.input.value

    async def complete(self) -> None:
        words = self.input.suggester
        if isinstance(words, _LastWord) and (whole := words.completed(await self.typed())):
            self.input.value = f"{whole} "
            self.input.cursor_position = len(self.input.value)
