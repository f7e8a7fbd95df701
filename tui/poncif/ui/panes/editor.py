"""The prompt's text, with its placeholders and the lines that answers copy."""

import re
from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from poncif.text import printable

_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
_KEY = re.compile(r"^\s*[\w.-]+(?=:)")
_COMMENT = re.compile(r"(?:^|\s)#.*")


class Editor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+home", "cursor_to_end(False)"),
        Binding("ctrl+end", "cursor_to_end(True)"),
    ]

    def __init__(self, id: str, *, read_only: bool = False) -> None:
        super().__init__(id=id, read_only=read_only, show_line_numbers=True, compact=True)
        self.cursor_blink = False  # a blinking cursor would repaint an idle screen for ever
        self.match_cursor_bracket = False
        self.highlight_cursor_line = False
        self._copied: frozenset[int] = frozenset()
        self._faulty: int | None = None
        self._placed = True
        self.saved = ""
        """The file's text when the pane last agreed with it."""

    @property
    def unsaved(self) -> bool:
        return self.text != self.saved

    def rewrite(self, text: str) -> None:
        """Replace all the text, as one step that can be undone, keeping the cursor's place."""
        if text != self.text:
            cursor = self.cursor_location
            self.history.checkpoint()
            self.replace(text, (0, 0), self.document.end)
            self.history.checkpoint()
            self.move_cursor(self.clamp_visitable(cursor))

    def action_cursor_to_end(self, last: bool) -> None:
        self.move_cursor(self.document.end if last else (0, 0))

    def start_at_body(self) -> None:
        """The settings scroll out of the way where the pane is too small for all of the text."""
        self.move_cursor(self.clamp_visitable((self._front_matter_end() + 1, 0)))
        self._placed = False
        self.call_after_refresh(self._place)

    def on_show(self) -> None:
        self._place()

    def _place(self) -> None:
        if not self._placed and self.size.height:
            self._placed = True
            body = self.wrapped_document.location_to_offset(self.cursor_location)
            self.scroll_to(y=body.y, animate=False)

    def mark_lines(self, copied: Iterable[int], faulty: int | None) -> None:
        marks = (frozenset(copied), faulty)
        if marks != (self._copied, self._faulty):
            self._copied, self._faulty = marks
            self.notify_style_update()  # drops the rendered lines
            self.refresh()

    def get_line(self, line_index: int) -> Text:
        source = self.document.get_line(line_index)
        if not source.isprintable():
            # One sign for each character, so that columns still match the file's.
            source = "".join(printable(character) or "�" for character in source)
        line = Text(source, end="", no_wrap=True)
        if line_index <= self._front_matter_end():
            line.highlight_regex(_KEY, "magenta")
            line.highlight_regex(_COMMENT, "dim")
            line.stylize("dim" if source.strip() == "---" else "")
        if line_index + 1 in self._copied:
            line.stylize("underline yellow")
        line.highlight_regex(_TEMPLATE_TAG, "bold cyan")
        if line_index + 1 == self._faulty:
            line.stylize("underline red")
        return line

    def _front_matter_end(self) -> int:
        lines = self.document.lines
        if lines[0].strip() != "---":
            return -1
        return next((at for at in range(1, len(lines)) if lines[at].strip() == "---"), -1)
