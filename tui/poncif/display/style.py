"""Colours, marks and small drawings, and the way in for text that others wrote."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rich.text import Text

from poncif.text import one_line, printable

# Named colours, so that the terminal's or the app's theme decides the shade.
GOOD, BAD, WARN, ACCENT, MUTED = "green", "red", "yellow", "cyan", "dim"

_SPARKS = "▁▂▃▄▅▆▇"
_SMALLEST_SPAN = 0.2  # of the values' size, so that a wobble is not drawn as a leap
_EIGHTHS = " ▏▎▍▌▋▊▉"


def plain(text: str, style: str = "") -> Text:
    """Text that a user or a model wrote: never markup, never an escape sequence."""
    return Text(printable(text), style)


def line(text: str, style: str = "", width: int = 400) -> Text:
    """The same on one line, cut with an ellipsis where it does not fit."""
    return Text(one_line(text, width), style, no_wrap=True, overflow="ellipsis")


def dotted(parts: Iterable[Text]) -> Text:
    """The parts that are not empty, with a faint dot between them."""
    return Text.assemble((" · ", MUTED)).join(filter(None, parts))


def sparkline(values: Sequence[float | None]) -> str:
    known = [value for value in values if value is not None]
    low, high = min(known, default=0), max(known, default=0)
    span = max(high - low, _SMALLEST_SPAN * max(abs(low), abs(high)))
    steps = (len(_SPARKS) - 1) / span if span else 0
    return "".join("·" if v is None else _SPARKS[round((v - low) * steps)] for v in values)


def bar(share: float, width: int) -> str:
    """Up to `width` cells; anything above zero shows."""
    whole, part = divmod(max(round(share * width * 8), share > 0), 8)
    return "█" * whole + _EIGHTHS[part].strip()


def tick(good: bool) -> Text:
    return Text("✓", GOOD) if good else Text("✗", BAD)
