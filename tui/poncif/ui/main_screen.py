"""The main screen: it lays out the panes, keeps them up to date and hands keys to commands."""

import importlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, Static

from poncif.errors import PoncifError
from poncif.text import printable
from poncif.ui.commands import COMMANDS, FOOTERS, MAIN_COMMANDS, keys_of
from poncif.ui.launch import Launch
from poncif.ui.layout import SMALLEST_WIDE, Layout
from poncif.ui.lull import Lull
from poncif.ui.panes.bars import Bar, key_hint
from poncif.ui.panes.line_list import LineList
from poncif.ui.panes.panes import Panes

if TYPE_CHECKING:
    from poncif.ui.live import Live
    from poncif.ui.measuring import Part

_FRAME_SECONDS = 0.1
# These act before the focused pane sees the key, so that keys typed ahead follow the focus.
_HEARD_FIRST = {"save", "edit", "filter", "back", "next_pane", "previous_pane"}
_HEARD_FIRST |= {name for name in COMMANDS if name.startswith("show_")}


@dataclass(frozen=True, slots=True)
class Undo:
    what: str
    """Completes "Undone: …"."""
    text_then: str
    """The editor's text after the step. Later edits are undone first."""
    revert: Callable[[], Awaitable[None]]


class MainScreen(Screen[None]):
    AUTO_FOCUS = "#cases"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(c.keys, f"do('{c.id}')", c.label, id=c.id, priority=c.id in _HEARD_FIRST)
        for c in MAIN_COMMANDS.values()
    ]

    live: "Live"

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.launch = launch
        self.panes = Panes(launch.prompt)
        self.arrangement = Layout()
        self.pane = "cases"
        """The name of the pane that has the focus."""
        self.came_from = ""
        """The pane whose figure chose the cases on show."""
        self.undos: list[Undo] = []
        self.refused: set[str] = set()
        """The fingerprints of what the user would not allow."""
        self.lull = Lull()
        self.loaded = False
        self._starting = True
        self._bars = {name: Bar(name) for name in ("header", "tabs", "keys")}
        self._banner = Static(id="banner")
        self._banner_text: Text | None = None
        self._dirty: set[Part] = set()
        self._frames: Timer | None = None

    def compose(self) -> ComposeResult:
        panes = self.panes
        yield from (self._bars["header"], self._bars["tabs"], self._banner)
        with Container(id="body"):
            yield Vertical(panes.prompt, panes.history, id="left")
            with Vertical(id="right"):
                yield panes.targets
                middle = (panes.histogram, panes.cliches, panes.matrix, panes.classes)
                yield Horizontal(*middle, panes.grades, id="middle")
                yield from (panes.advice, panes.cases, panes.filter)
        yield self._bars["keys"]

    def on_mount(self) -> None:
        self._banner.display = False
        self._bars["header"].show([(Text(" poncif ", "bold cyan"), "")])
        self._frames = self.set_interval(_FRAME_SECONDS, self._next_frame, pause=True)
        self.lay_out()
        # Through the app's queue: while it starts, a refresh counts as done but paints nothing.
        self.app.call_later(self.call_after_refresh, self._go_live)

    def _go_live(self) -> None:
        """After the first paint, which then waits for neither pydantic nor the analysis."""
        if self._starting:
            from poncif.ui.live import Live

            self.live = Live(self.launch, self.changed, self.lull)
            self._starting, self.loaded = False, True
            self.run_worker(self._open_files(), group="live")

    async def _open_files(self) -> None:
        await self.live.reload(self.launch.start, fresh=self.launch.fresh)
        self.do("welcome")
        await self.live.crashed

    async def shut_down(self) -> None:
        self._starting = False
        self.panes.prompt.leave()
        if self.loaded:
            self.loaded = False
            self.workers.cancel_node(self)
            await self.live.close()

    def changed(self, part: "Part") -> None:
        """Changes are gathered, and drawn together."""
        if not self._dirty:
            self.call_later(self._redraw)
        self._dirty.add(part)

    @property
    def typing(self) -> bool:
        return self.focused in (self.panes.prompt.editor, self.panes.filter)

    def key(self, command: str) -> str:
        return keys_of(command, self.launch.keys)[0]

    def tell(self, message: str, *, warning: bool = False) -> None:
        words = printable(message)
        self.notify(words, severity="warning" if warning else "information", markup=False)

    def focus_pane(self, name: str) -> None:
        self.pane = name
        self.lay_out()
        self.set_focus(self.panes.focusable(name), scroll_visible=False)

    def lay_out(self) -> None:
        layout, (width, height) = self.arrangement, self.app.size
        layout.compact = width < SMALLEST_WIDE[0] or height < SMALLEST_WIDE[1]
        if self.pane not in layout.order:
            return self.focus_pane("cases")
        visible = layout.visible(self.pane)
        for name, pane in self.panes.by_name.items():
            pane.display = name in visible
        for name in ("middle", "left", "right"):
            group = self.get_widget_by_id(name)
            group.display = any(child.display for child in group.children)
        self._bars["tabs"].display = layout.compact
        self.panes.targets.with_top_cliche = "cliches" not in visible
        self.panes.targets.redraw()
        self.set_class(layout.compact, "compact")
        self.set_class(layout.zoomed, "zoomed")
        self.set_class(layout.task != "generate", "classify")
        self.set_class(layout.compact and layout.tab in ("prompt", "history"), "stacked")
        return self._draw_bars()

    def action_do(self, name: str) -> None:
        self.do(name)

    def do(self, name: str) -> None:
        """Run a command by its name."""
        if name != "quit":
            self._go_live()  # for a key that was typed ahead
            if not self.loaded:
                return
        group = COMMANDS[name].group if name in COMMANDS else "reactions"
        started = getattr(importlib.import_module(f"poncif.ui.actions.{group}"), name)
        try:
            pending = started(self)
        except PoncifError as error:
            self.tell(str(error), warning=True)
        else:
            # Quick commands are plain functions, so that the next key finds them done.
            if pending is not None:
                self.start(pending, name)

    def start(self, pending: Awaitable[None], name: str) -> None:
        """Go on with a command in the background."""
        self.run_worker(self._finish(pending), group=name)

    async def _finish(self, pending: Awaitable[None]) -> None:
        try:
            await pending
        except PoncifError as error:
            self.tell(str(error), warning=True)

    def on_resize(self) -> None:
        self.lay_out()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        holders = (node.id for node in event.widget.ancestors_with_self if isinstance(node, Widget))
        if self.loaded and event.widget is self.panes.history:
            self.live.read_ahead(self.panes.history.version_beyond(1))
        if event.widget.has_focus:
            self.pane = next((name for name in holders if name in self.panes.by_name), self.pane)
        self._draw_bars()

    def on_bar_clicked(self, event: Bar.Clicked) -> None:
        self.do(event.command)

    def on_line_list_chosen(self) -> None:
        self.do("choose")

    @on(LineList.Moved, "#history")
    def _version_moved(self, event: LineList.Moved) -> None:
        if self.loaded:
            self.live.look_at(self.panes.history.version)
            self.live.read_ahead(self.panes.history.version_beyond(event.step))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self.panes.cases.words:
            self.panes.cases.narrow(event.value, self.panes.cases.selection)
        if self.panes.cases.by_column != self.panes.filtered_by:
            self.changed("view")

    def on_input_submitted(self) -> None:
        self.panes.filter.display = False
        self.focus_pane("cases")

    def _next_frame(self) -> None:
        if self.loaded:
            self.panes.cases.next_frame()
            self._draw_status()

    def _redraw(self) -> None:
        dirty, self._dirty = self._dirty, set()
        if not self.loaded:
            return
        live = self.live
        if live.sheet and live.sheet.project.task != self.arrangement.task:
            self.arrangement.task = live.sheet.project.task
            self.lay_out()
        self.panes.redraw(live, dirty)
        if self._frames:
            (self._frames.resume if live.run else self._frames.pause)()
        self._draw_bars()

    def _draw_bars(self) -> None:
        self._draw_keys()
        layout = self.arrangement
        titles = {
            "figures": {"classify": "Matrix", "generate": "Clichés"}.get(layout.task, "Errors")
        }
        self._bars["tabs"].show(
            [
                (
                    Text(
                        f" {self.key(f'show_{tab}')} {titles.get(tab, tab.capitalize())} ",
                        "bold reverse cyan" if tab == layout.tab else "",
                    ),
                    f"show_{tab}",
                )
                for tab in layout.tabs
            ]
        )
        if self.loaded:
            self._draw_status()

    def _draw_status(self) -> None:
        from poncif.ui.status import banner, header

        self._bars["header"].show(*header(self.live, self.size.width))
        text = banner(self.live, self.key, conflict=self.panes.prompt.in_conflict)
        if text != self._banner_text:
            self._banner_text = text
            self._banner.update(text)
            self._banner.display = bool(text)

    def _draw_keys(self) -> None:
        context = self.pane + "-classify" * (self.pane == "cases" and self.has_class("classify"))
        context = "filter" if self.focused is self.panes.filter else context
        context = "viewer" if self.focused is self.panes.prompt.viewer else context

        def hint(name: str) -> tuple[Text, str]:
            if name.startswith("choose:"):
                return key_hint("enter", name.removeprefix("choose:"), "choose")
            keys = keys_of(name, self.launch.keys)
            usable = [key for key in keys if len(key) > 1] if self.typing else keys
            return key_hint((usable or keys)[0], COMMANDS[name].label, name)

        self._bars["keys"].show(
            [hint(name) for name in FOOTERS[context]], [hint("help"), hint("quit")]
        )
