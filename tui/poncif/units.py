"""Numbers, written the same way everywhere."""

from typing import Literal

Unit = Literal["number", "share", "fraction", "dollars", "seconds"]
"""A share is written as a percentage; a fraction, such as F1, from 0 to 1."""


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


def in_unit(unit: Unit, value: float | None) -> str:
    if unit == "share":
        return percent(value)
    if unit == "dollars":
        return dollars(value)
    return f"{value:.2f} s" if unit == "seconds" and value is not None else number(value)


def signed(unit: Unit, value: float) -> str:
    return f"{'+' if value > 0 else '−' if value < 0 else ''}{in_unit(unit, abs(value))}"
