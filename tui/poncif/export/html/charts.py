"""Inline SVG charts. Their colours come from the stylesheet, so they follow the theme."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.export.html.markup import Markup, tag

_WIDTH, _HEIGHT = 480, 170
_TOP, _BOTTOM = 18, 22
_CHARACTER_WIDTH = 6.5
_WIDEST_BAR = 56
_STRIP_WIDTH, _STRIP_HEIGHT = 120, 12


@dataclass(frozen=True, slots=True)
class Bar:
    count: int
    link: str | None = None


def columns(title: str, labels: Sequence[str], *series: Sequence[Bar]) -> Markup:
    """A histogram. With two series, the earlier version's bars stand first, in grey."""
    slot = _WIDTH / len(labels)
    width = min(_WIDEST_BAR, slot * 0.8 / len(series))
    tallest = max(bar.count for bars in series for bar in bars) or 1
    floor = _HEIGHT - _BOTTOM
    shapes = [tag("line.axis", x1=0, x2=_WIDTH, y1=floor, y2=floor)]
    for place, bars in enumerate(series):
        kind = "now" if place == len(series) - 1 else "before"
        for at, bar in enumerate(bars):
            left = slot * (at + 0.5) + width * (place - len(series) / 2)
            if bar.count:
                shapes.append(_column(bar, labels[at], kind, left, width, bar.count / tallest))
    every = math.ceil((max(map(len, labels)) + 1) * _CHARACTER_WIDTH / slot)
    shapes += [
        tag("text.tick", labels[at], x=slot * (at + 0.5), y=_HEIGHT - 5)
        for at in range(every // 2, len(labels), every)
    ]
    return tag("svg.chart", shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title)


def share_strip(share: float, interval: tuple[float, float] | None = None) -> Markup:
    """A rate from 0 to 1, with a whisker for its interval."""
    shapes = [
        tag("rect.track", y=2, width=_STRIP_WIDTH, height=8, rx=4),
        tag("rect.now", y=2, width=share * _STRIP_WIDTH, height=8, rx=4),
    ]
    if interval:
        low, high = (round(end * (_STRIP_WIDTH - 2) + 1, 1) for end in interval)
        shapes.append(tag("path.whisker", d=f"M{low} 0v12M{low} 6H{high}M{high} 0v12"))
    return _strip(shapes)


def change_strip(low: float, high: float, tone: str) -> Markup:
    """An interval against zero, which stands in the middle."""
    middle = _STRIP_WIDTH / 2
    scale = (middle - 4) / (max(abs(low), abs(high)) or 1)
    span = tag(f"line.span.{tone}", x1=middle + low * scale, x2=middle + high * scale, y1=6, y2=6)
    return _strip([span, tag("line.whisker", x1=middle, x2=middle, y1=0, y2=_STRIP_HEIGHT)])


def _strip(shapes: list[Markup]) -> Markup:
    return tag("svg.strip", shapes, width=_STRIP_WIDTH, height=_STRIP_HEIGHT, aria_hidden="true")


def _column(bar: Bar, label: str, kind: str, left: float, width: float, share: float) -> Markup:
    height = max(2, share * (_HEIGHT - _TOP - _BOTTOM))
    top = _HEIGHT - _BOTTOM - height
    return tag(
        "a",
        tag("title", f"{label}: {bar.count:,}"),
        tag(f"rect.{kind}", x=left + 0.5, y=top, width=width - 1, height=height, rx=2),
        tag("text.count", f"{bar.count:,}", x=left + width / 2, y=top - 5),
        href=bar.link,
    )
