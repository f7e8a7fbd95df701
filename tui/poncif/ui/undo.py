"""A step that the undo key takes back, beyond the editor's own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Undo:
    what: str
    """Completes "Undone: …"."""
    text_then: str
    """The editor's text after the step. Later edits are undone first."""
    revert: Callable[[], Awaitable[None]]
