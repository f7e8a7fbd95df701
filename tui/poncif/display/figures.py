"""Numbers and marks, written the same way everywhere."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.text import one_line, printable

if TYPE_CHECKING:
    from poncif.analysis.metrics import Metric
    from poncif.analysis.result import Result

# Named colours, so that the terminal's or the app's theme decides the shade.
GOOD, BAD, WARN, ACCENT, MUTED = "green", "red", "yellow", "cyan", "dim"

_SPARKS = "▁▂▃▄▅▆▇"
_SMALLEST_SPAN = 0.2  # of the values' size, so that a wobble is not drawn as a leap
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MARKS = {"unparsed": ("?", WARN), "refused": ("⊘", "magenta"), "error": ("!", f"bold {BAD}")}


def plain(text: str, style: str = "") -> Text:
    """Text that a user or a model wrote: never markup, never an escape sequence."""
    return Text(printable(text), style)


def line(text: str, style: str = "", width: int = 400) -> Text:
    """The same on one line, cut with an ellipsis where it does not fit."""
    return Text(one_line(text, width), style, no_wrap=True, overflow="ellipsis")


def dotted(parts: Iterable[Text]) -> Text:
    """The parts that are not empty, with a faint dot between them."""
    return Text.assemble((" · ", MUTED)).join(filter(None, parts))


def number(value: float | None) -> str:
    if value is None:
        return "–"
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    if abs(value) >= 100 or value == round(value):
        return f"{value + 0.0:,.0f}"
    if abs(value) < 0.01:
        return f"{value:.2g}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


def percent(rate: float | None) -> str:
    if rate is None:
        return "–"
    # A decimal near the ends, so that one failure in a thousand is not shown as none.
    near_an_end = 0 < abs(rate) < 0.095 or 0.99 < rate < 1
    return f"{rate:.1%}" if near_an_end else f"{rate:.0%}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return f"${amount:.4f}" if 0 < abs(amount) < 0.01 else f"${amount:,.2f}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def in_units(metric: Metric, value: float | None) -> str:
    """`value` in the metric's unit."""
    if metric.kind == "rate" or metric.name == "majority_baseline":
        return percent(value)
    if metric.name == "cost":
        return dollars(value)
    if metric.name == "duration.mean" and value is not None:
        return f"{value:.2f} s"
    return number(value)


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


def outcome_mark(result: Result) -> Text:
    """One sign for each outcome, so that none rests on colour."""
    if result.status != "ok":
        return Text(*_MARKS[result.status])
    if result.case.expected and result.correct is None:
        return Text("·", MUTED)
    return tick(result.correct is not False)
