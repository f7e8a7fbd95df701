"""Figures inside sentences."""

from poncif.analysis.metrics import Kind


def figure(value: float, kind: Kind = "mean") -> str:
    if kind == "rate":
        return f"{value:.1%}" if 0 < value < 0.095 or 0.99 < value < 1 else f"{value:.0%}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"
