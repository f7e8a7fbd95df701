"""What the label reader makes of an answer."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reading:
    """How a classifier's answer was turned into a label."""

    label: str | None
    """In its declared spelling; None when no single label is stated."""
    how: str
    """In words for the detail view: `the final answer`, `two labels, neither chosen`, …"""
    span: tuple[int, int] | None = None
    """Where the label stands in the answer."""
    reasoning: str = ""
    stray: str = ""
    """A category that the answer names and that is not a label."""
