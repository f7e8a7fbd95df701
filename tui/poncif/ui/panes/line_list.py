"""A list that draws only its visible lines, so that 100,000 rows cost no more than 20."""

from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

GUTTER = 1
_REMEMBERED_LINES = 300


class LineList(ScrollView, can_focus=True):
    """Subclasses give `line`, and call `set_count` when their rows change."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"line-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown,ctrl+d", "page(1)"),
        Binding("pageup,ctrl+u", "page(-1)"),
        Binding("home,g", "jump(0)"),
        Binding("end,G", "jump(-1)"),
        Binding("enter", "choose"),
    ]
    row_height = 1
    chooses_on_click = True

    class Moved(Message):
        """The user moved the cursor."""

        def __init__(self, pane: "LineList", step: int) -> None:
            super().__init__()
            self.pane, self.step = pane, step

        @property
        def control(self) -> "LineList":
            return self.pane

    class Chosen(Message):
        """Enter, or a click."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.border_title = Text(id.capitalize())
        self.count = 0
        self.cursor = 0
        self.header: list[Text] = []
        self.empty = ""
        """What to say when there are no rows."""
        self._titles: tuple[Text, Text] | None = None
        self._width = 0
        self._look = (Style(), 0, False)
        self._strips: LRUCache[object, Strip] = LRUCache(_REMEMBERED_LINES)

    def line(self, index: int, part: int) -> Text:
        """Line `part` of row `index`."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        """A hidden pane has no size, and gets no resize when it comes back: it keeps its last."""
        self._width = self.scrollable_content_region.width or self._width
        return max(1, self._width - GUTTER)

    @property
    def _top(self) -> int:
        return len(self.header)

    def set_count(self, count: int, cursor: int | None = None) -> None:
        self.count = count
        self.virtual_size = Size(0, max(1, count * self.row_height + self._top))
        self.cursor = max(0, min(self.cursor if cursor is None else cursor, count - 1))
        self.refresh()

    def set_titles(self, title: Text, subtitle: Text | None = None) -> None:
        # Setting a title repaints the whole border, so only a change is set.
        titles = (Text.assemble(title), Text.assemble(subtitle or ""))
        if titles != self._titles:
            self._titles = titles
            self._draw_titles()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw_titles())

    def _draw_titles(self) -> None:
        """Named colours take the theme's shades when a title is set, not when it is painted."""
        if self._titles:
            self.border_title, self.border_subtitle = self._titles[0], self._titles[1] or None

    def render_lines(self, crop: Region) -> list[Strip]:
        if (look := (self.rich_style, self.width, self.has_focus)) != self._look:
            self._look = look
            self._strips.clear()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if not self.count:
            wrapped = Text(self.empty, "dim").wrap(self.app.console, self.width)
            return self._strip(wrapped[y] if y < len(wrapped) else Text())
        if y < self._top:
            return self._strip(self.header[y])
        index, part = divmod(y - self._top + self.scroll_offset.y, self.row_height)
        if index >= self.count:
            return self._strip(Text())
        return self._strip(self.line(index, part), at_cursor=index == self.cursor)

    def _strip(self, text: Text, *, at_cursor: bool = False) -> Strip:
        key = (text.plain, text.style, *text.spans, at_cursor and self.shows_cursor)
        if (strip := self._strips.get(key)) is None:
            strip = self._strips[key] = self._draw(text, at_cursor=at_cursor and self.shows_cursor)
        return strip

    def _draw(self, text: Text, *, at_cursor: bool) -> Strip:
        style = self._look[0]
        mark = Text(" ")
        if at_cursor:
            mark = Text("▌", "cyan" if self.has_focus else "dim")
            if self.has_focus:
                style += self.get_component_rich_style("line-list--cursor")
        whole = Text.assemble(mark, text, end="")
        whole.truncate(self._look[1] + GUTTER, overflow="ellipsis", pad=True)
        return Strip(whole.render(self.app.console)).apply_style(style)

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus

    def reveal_cursor(self) -> None:
        top = self.cursor * self.row_height
        room = self.scrollable_content_region.height - self._top
        lowest = top + self.row_height - room
        target = min(top, max(self.scroll_offset.y, lowest))
        if room > 0 and target != self.scroll_offset.y:
            self.scroll_to(y=target, animate=False, immediate=True)

    def refresh_row(self, index: int) -> None:
        self.refresh_lines(self._top + index * self.row_height, self.row_height)

    def move_to(self, index: int) -> None:
        index = max(0, min(index, self.count - 1))
        if step := index - self.cursor:
            self.refresh_row(self.cursor)
            self.cursor = index
            self.reveal_cursor()
            self.refresh_row(index)
            self.post_message(self.Moved(self, step))

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(1, (self.size.height - self._top) // self.row_height))

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, self.count))

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._top:
            return
        index = (offset.y - self._top + self.scroll_offset.y) // self.row_height
        if index < self.count:
            again = index == self.cursor
            self.clicked_at(offset.x - GUTTER)
            self.move_to(index)
            if self.chooses_on_click or again:
                self.action_choose()

    def clicked_at(self, x: int) -> None:
        """For lists whose rows have cells."""

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
