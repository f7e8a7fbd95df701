"""The one-line bars around the panes: the header, the tabs and the keys."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget


class Bar(Widget):
    """A line of items, some of which run a command when clicked. It needs no layout to change."""

    class Clicked(Message):
        def __init__(self, command: str) -> None:
            super().__init__()
            self.command = command

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._left: Sequence[tuple[Text, str]] = ()
        self._right: Sequence[tuple[Text, str]] = ()

    def show(
        self, left: Sequence[tuple[Text, str]], right: Sequence[tuple[Text, str]] = ()
    ) -> None:
        """Each item is its text and its command. Left items give way from the end."""
        # Texts that differ only in their own style are equal; assembled ones are not.
        left, right = ([(Text.assemble(text), do) for text, do in side] for side in (left, right))
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def render_line(self, y: int) -> Strip:
        text = Text.assemble(*(text for text, _ in self._items()), end="")
        return Strip(text.render(self.app.console)).apply_style(self.rich_style)

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for text, command in self._items():
            edge += text.cell_len
            if event.x < edge:
                if command:
                    self.post_message(self.Clicked(command))
                return

    def _items(self) -> list[tuple[Text, str]]:
        room = self.size.width - sum(text.cell_len for text, _ in self._right)
        items = []
        for text, command in self._left:
            if text.cell_len > room:
                if not command and room > 1:
                    text = text.copy()
                    text.truncate(room, overflow="ellipsis")
                else:
                    break
            items.append((text, command))
            room -= text.cell_len
        return [*items, (Text(" " * room), ""), *self._right]


def key_hint(key: str, label: str, command: str) -> tuple[Text, str]:
    return Text.assemble(" ", (key, "bold yellow"), f" {label} "), command
