"""Inline SVG charts. Their colours come from the stylesheet, so they follow the theme."""

import math
from collections.abc import Sequence

import htpy as h

from poncif.report.blocks import Bars, Span

_WIDTH, _HEIGHT = 480, 170
_TOP, _BOTTOM = 18, 22
_CHARACTER_WIDTH = 6.5
_WIDEST_BAR = 56
_STRIP_WIDTH, _STRIP_HEIGHT = 120, 12


def columns(bars: Bars, links: Sequence[str | None]) -> h.Element:
    """With two series, the earlier version's bars stand first, in grey."""
    labels, series = bars.labels, bars.series
    slot, floor = _WIDTH / len(labels), _HEIGHT - _BOTTOM
    width = min(_WIDEST_BAR, slot * 0.8 / len(series))
    tallest = max(map(max, series)) or 1
    shapes = [h.line(".axis", _at(x1=0, x2=_WIDTH, y1=floor, y2=floor))]
    for place, counts in enumerate(series):
        kind = ".now" if place == len(series) - 1 else ".before"
        for at, count in filter(lambda entry: entry[1], enumerate(counts)):
            left = slot * (at + 0.5) + width * (place - len(series) / 2)
            top = floor - max(2, count / tallest * (floor - _TOP))
            bar = h.a(href=links[at] if links else None)[
                h.title[f"{labels[at]}: {count:,}"],
                h.rect(kind, _at(x=left + 0.5, y=top, width=width - 1, height=floor - top, rx=2)),
                h.text(".count", _at(x=left + width / 2, y=top - 5))[f"{count:,}"],
            ]
            shapes.append(bar)
    every = math.ceil((max(map(len, labels)) + 1) * _CHARACTER_WIDTH / slot)
    for at in range(every // 2, len(labels), every):
        shapes.append(h.text(".tick", _at(x=slot * (at + 0.5), y=_HEIGHT - 5))[labels[at]])
    return h.svg(".chart", {"viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}, role="img")[shapes]


def strip(span: Span, tone: str) -> h.Element:
    """A share as a bar with a whisker, or a change against zero, which stands in the middle."""
    if span.around_zero:
        middle = _STRIP_WIDTH / 2
        scale = (middle - 4) / (max(abs(span.low), abs(span.high)) or 1)
        ends = _at(x1=middle + span.low * scale, x2=middle + span.high * scale, y1=6, y2=6)
        shapes = [
            h.line(ends, class_=["span", tone or "before"]),
            h.line(".whisker", _at(x1=middle, x2=middle, y1=0, y2=_STRIP_HEIGHT)),
        ]
    else:
        shapes = [
            h.rect(".track", _at(y=2, width=_STRIP_WIDTH, height=8, rx=4)),
            h.rect(".now", _at(y=2, width=span.value * _STRIP_WIDTH, height=8, rx=4)),
        ]
        if span.low < span.high:
            low, high = (round(end * (_STRIP_WIDTH - 2) + 1, 1) for end in (span.low, span.high))
            shapes.append(h.path(".whisker", d=f"M{low} 0v12M{low} 6H{high}M{high} 0v12"))
    return h.svg(".strip", _at(width=_STRIP_WIDTH, height=_STRIP_HEIGHT), aria_hidden="true")[
        shapes
    ]


def _at(**numbers: float) -> dict[str, str]:
    return {name: f"{round(value, 2):g}" for name, value in numbers.items()}
