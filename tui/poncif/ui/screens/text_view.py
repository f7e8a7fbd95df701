"""A box of long text that wraps only as far as it is read, and in which words can be selected."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from poncif.display.paragraphs import Paragraph
from poncif.display.style import line

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # each character of Chinese and Japanese is a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")


class _Line(NamedTuple):
    paragraph: int
    start: int
    end: int
    indent: int


class _Word(NamedTuple):
    line: int
    start: int
    end: int


class TextView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "line(1)"),
        Binding("up,k", "line(-1)"),
        Binding("pagedown,space,ctrl+d", "page(1)"),
        Binding("pageup,ctrl+u", "page(-1)"),
        Binding("home,g", "scroll_home"),
        Binding("end,G", "end"),
    ]

    def __init__(self, id: str, title: str = "") -> None:
        super().__init__(id=id, classes="box")
        self.border_title = line(title)
        self._source: Iterator[Paragraph] = iter(())
        self._paragraphs: list[Paragraph] = []
        self._lines: list[_Line] = []
        self._wrapping: Iterator[_Line] = iter(())
        self._strips: dict[int, Strip] = {}
        self._width = self._length = 0
        self._style = Style()
        self._pressed_at: Offset | None = None
        self._selection: tuple[_Word, _Word] | None = None
        """Where it began, and where it ends now."""

    def show(
        self, paragraphs: Iterable[Paragraph], title: str | None = None, length: int = 0
    ) -> None:
        """`length`, in characters, sizes the scrollbar until the end has been read."""
        if title is not None and self.border_title != (heading := line(title)).plain:
            self.border_title = heading
        self._source, self._paragraphs, self._length = iter(paragraphs), [], length
        self._wrap_anew()
        if self.scroll_y:
            self.scroll_to(y=0, animate=False, immediate=True)

    @property
    def is_selecting(self) -> bool:
        return self._selection is not None

    @property
    def selected_text(self) -> str:
        if self._selection is None:
            return ""
        first, last = sorted(self._selection)
        numbers = self._lines[first.line].paragraph, self._lines[last.line].paragraph + 1
        texts = [paragraph.text.plain for paragraph in self._paragraphs[slice(*numbers)]]
        texts[-1] = texts[-1][: last.end]
        return " ".join(" ".join(texts)[first.start :].split())

    def move_selection(self, step: int, *, extend: bool = False) -> None:
        """By one word. With nothing selected, it starts on the first word in sight."""
        if self._selection is None:
            found = next(self._words_from(self.scroll_offset.y, 1), None)
        else:
            head = self._selection[1]
            words = self._words_from(head.line, step)
            found = next((w for w in words if (w > head if step > 0 else w < head)), None)
        if found:
            self._select(found, extend=extend)

    def clear_selection(self) -> None:
        self._selection = None
        self._repaint()

    def action_line(self, step: int) -> None:
        if self._selection is None:
            self._scroll(self.scroll_offset.y + step)
        elif beyond := next(self._words_from(self._selection[1].line + step, step), None):
            head = self._selection[1]
            self._select(self._word_at(beyond.line, self._column_of(head)) or beyond)

    def action_page(self, step: int) -> None:
        self._scroll(self.scroll_offset.y + step * max(1, self.size.height - 1))

    def action_end(self) -> None:
        self._lines += self._wrapping
        self._scroll(len(self._lines) + 1)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For a box whose height is `auto`. Only what fits the screen needs counting."""
        if width > 0 and not self._width:
            self._wrap_anew(width)
        return len(self._lines)

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._wrap_anew()
        self._wrap_to(self.scroll_offset.y)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.clear_selection()
        self._pressed_at = event.get_content_offset(self)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and (place := event.get_content_offset(self)) is not None:
            if self._selection is None and self._pressed_at is not None:
                self._selection_at(self._pressed_at)
            self._selection_at(place)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and (place := event.get_content_offset(self)) is not None:
            self._selection_at(place)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._wrap_to(round(new_value))

    def render_lines(self, crop: Region) -> list[Strip]:
        if (style := self.rich_style) != self._style:
            self._style, self._strips = style, {}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at = y + self.scroll_offset.y
        if at >= len(self._lines):
            return Strip.blank(self._width, self._style)
        if at not in self._strips:
            self._strips[at] = self._draw(at)
        return self._strips[at]

    def _draw(self, at: int) -> Strip:
        number, start, end, indent = self._lines[at]
        text = Text.assemble(self._paragraphs[number].text[start:end])
        if self._selection:
            first, last = sorted(self._selection)
            if first.line <= at <= last.line:
                begins = first.start - start if at == first.line else 0
                text.stylize("reverse", begins, last.end - start if at == last.line else None)
        whole = Text.assemble(" " * indent, text, end="")
        whole.truncate(self._width, overflow="crop", pad=True)
        return Strip(whole.render(self.app.console)).apply_style(self._style)

    def _repaint(self) -> None:
        self._strips = {}
        self.refresh()

    def _scroll(self, y: int) -> None:
        self._wrap_to(y)
        self.scroll_to(y=y, animate=False, immediate=True)

    def _wrap_anew(self, width: int = 0) -> None:
        """A hidden box has no width, and keeps its last."""
        self._width = width or self.scrollable_content_region.width or self._width
        self._lines, self._selection = [], None
        self._wrapping = self._wrapped(self._width) if self._width else iter(())
        self._wrap_to(0)
        self._repaint()

    def _wrap_to(self, y: int) -> None:
        wanted = y + self.app.size.height
        self._lines += islice(self._wrapping, max(0, wanted - len(self._lines)))
        has_more = len(self._lines) >= wanted
        expected = self._length // self._width if has_more else 0
        self.virtual_size = Size(0, max(len(self._lines), expected))

    def _wrapped(self, width: int) -> Iterator[_Line]:
        number = 0
        while True:
            if number == len(self._paragraphs):
                if (following := next(self._source, None)) is None:
                    return
                self._paragraphs.append(following)
            text, hang = self._paragraphs[number]
            for start, end, indent in _breaks(text.plain, width, min(hang, width // 2)):
                yield _Line(number, start, end, indent)
            number += 1

    def _words_on(self, at: int) -> list[_Word]:
        number, start, end, _ = self._lines[at]
        found = _WORD.finditer(self._paragraphs[number].text.plain, start, end)
        return [_Word(at, *match.span()) for match in found]

    def _words_from(self, at: int, step: int) -> Iterator[_Word]:
        while 0 <= at < len(self._lines):
            yield from self._words_on(at)[::step]
            at += step

    def _column_of(self, word: _Word) -> int:
        number, start, _, indent = self._lines[word.line]
        return indent + cell_len(self._paragraphs[number].text.plain[start : word.start])

    def _word_at(self, at: int, column: int) -> _Word | None:
        words = self._words_on(at) if 0 <= at < len(self._lines) else []
        before = [word for word in words if self._column_of(word) <= column]
        return before[-1] if before else next(iter(words), None)

    def _selection_at(self, place: Offset) -> None:
        if word := self._word_at(place.y + self.scroll_offset.y, place.x):
            self._select(word, extend=True)

    def _select(self, word: _Word, *, extend: bool = False) -> None:
        self._selection = (self._selection[0] if extend and self._selection else word, word)
        self._scroll(min(word.line, max(self.scroll_offset.y, word.line + 1 - self.size.height)))
        self._repaint()


def _breaks(text: str, width: int, hang: int) -> Iterator[tuple[int, int, int]]:
    """Where each line starts and ends, and its indent. Only a word wider than a line is cut."""
    start = indent = 0
    while True:
        room = width - indent
        piece = text[start : start + 2 * room + 2]  # marks take no room
        fits = room if piece.isascii() else len(chop_cells(piece, room)[0]) or 1
        end = start + fits
        if end >= len(text):
            yield start, len(text), indent
            return
        if (space := text.rfind(" ", start + (0 if start else hang), end + 1)) > start:
            end = space + 1
        yield start, end, indent
        if end == len(text):
            return
        start, indent = end, hang
