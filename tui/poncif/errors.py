"""The one error that users see."""

from collections.abc import Iterable
from pathlib import Path


class PoncifError(Exception):
    """Something that the user can fix: shown as one plain message, never as a traceback."""

    def __init__(
        self, message: str, *, hint: str = "", path: Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        place += [f"line {self.line}"] if self.line else []
        prefix = f"{', '.join(place)}: " if place else ""
        return f"{prefix}{self.message} {self.hint}".rstrip()


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that looks most like `word`, if any looks like it at all."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.4)
    return by_folded[close[0]] if close else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for a name that is not known: the nearest one, or else the choices."""
    names = list(known)
    if close := nearest(word, names):
        return f"Did you mean '{close}'?"
    return f"Choose from: {', '.join(names[:20])}{', …' * (len(names) > 20)}." if names else ""
