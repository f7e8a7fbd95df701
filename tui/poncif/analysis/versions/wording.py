"""Figures inside sentences."""

from collections.abc import Sequence

from poncif.analysis.metrics import Kind

_MOST_NAMED = 6


def figure(value: float, kind: Kind = "mean") -> str:
    if kind == "rate":
        return f"{value:.1%}" if 0 < value < 0.095 or 0.99 < value < 1 else f"{value:.0%}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
