"""What every screen over the main one shares: a way out, and its keys in a bar."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from poncif.display.style import line
from poncif.ui.panes.bars import Bar, key_hint

T = TypeVar("T")


class Overlay(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]
    hints: Iterable[tuple[str, str, str]] = ()
    """Key, label and action, for the bar."""
    _dismissed = False

    def key_bar(self) -> Bar:
        bar = Bar("keys")
        bar.show([key_hint(*hint) for hint in self.hints], [key_hint("esc", "close", "close")])
        return bar

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        # Keys that arrive together may each ask, and a second time would close the screen below.
        if self._dismissed:
            return AwaitComplete()
        self._dismissed = True
        return super().dismiss(result)

    def action_close(self) -> None:
        self.dismiss(None)

    async def on_bar_clicked(self, event: Bar.Clicked) -> None:
        event.stop()
        await self.run_action(event.command)


class Page(Overlay[T]):
    """Takes the whole terminal."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close")]


class Scroll(VerticalScroll):
    """A titled box of Rich content that scrolls with j and k."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        Binding("space", "page_down"),
    ]

    def __init__(self, title: str, content: RenderableType | None = None) -> None:
        self._content = Static(content or Text(), markup=False)
        super().__init__(self._content, classes="box")
        self.border_title = line(title)

    def show(self, content: RenderableType, title: str | None = None) -> None:
        self._content.update(content)
        self.scroll_home(animate=False)
        if title is not None:
            self.border_title = line(title)


class Reader(Page[str]):
    """A page to read. `offers` maps keys to what they stand for; the one pressed is its result."""

    def __init__(
        self, title: str, content: RenderableType, offers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self._scroll = Scroll(title, content)
        self._offers = offers or {}
        hints = [(key, label, f"take({key!r})") for key, label in self._offers.items()]
        self.hints = [*hints, ("j k", "scroll", "")]

    def on_key(self, event: events.Key) -> None:
        if event.key in self._offers:
            event.stop()
            self.action_take(event.key)

    def action_take(self, key: str) -> None:
        self.dismiss(self._offers[key])

    def compose(self) -> ComposeResult:
        yield self._scroll
        yield self.key_bar()
