"""What the label reader makes of an answer."""

from dataclasses import dataclass

NO_CHOICE = "several labels, none chosen"
NO_LABEL = "no label stated"
NOT_A_LABEL = "names a category that is not a label"


@dataclass(frozen=True, slots=True)
class Reading:
    """How a classifier's answer was turned into a label."""

    label: str | None
    """In its declared spelling; None when no single label is stated."""
    how: str
    """In words for the detail view: `the final answer`, `several labels, none chosen`, …"""
    stray: str = ""
    """A category that the answer names and that is not a label."""
    from_prose: bool = False
    """The label was read in sentences: not alone, in JSON, in a tag or by `extract`."""
    exact: bool = False
    """The label is not read in the text at all: it is the tool that was called."""
