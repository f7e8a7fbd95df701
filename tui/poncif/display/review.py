"""What a person said of an answer, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.style import BAD, GOOD, line

if TYPE_CHECKING:
    from poncif.scoring.result import Result

TAG = "magenta"


def thumb(result: Result) -> Text:
    if result.rating is None:
        return Text()
    return Text("▲", GOOD) if result.rating.up else Text("▼", BAD)


def remarks(result: Result) -> Text:
    """`#overpromise  we can't refund from here`"""
    parts = [line(" ".join(f"#{tag}" for tag in result.tags), TAG), line(result.note, "italic")]
    return Text("  ").join(filter(None, parts))


def review_line(result: Result) -> Text:
    """The rating, the tags and the note."""
    return Text("  ").join(filter(None, [thumb(result), remarks(result)]))
