"""What changed in a prompt, word by word."""

from collections.abc import Sequence

from rich.text import Text

from poncif.analysis.versions.prompt_diff import Piece
from poncif.display.style import BAD, GOOD, MUTED
from poncif.text import plural, printable

_CONTEXT_LINES = 2


def prompt_diff(pieces: Sequence[Piece]) -> Text:
    """`[-removed-]{+added+}`, with long unchanged stretches folded."""
    text = Text(overflow="fold")
    for position, piece in enumerate(pieces):
        words = printable(piece.text)
        if piece.kind == "same":
            text.append(_folded(words, first=not position, last=position == len(pieces) - 1))
            continue
        opening, closing, style = ("{+", "+}", GOOD) if piece.kind == "added" else ("[-", "-]", BAD)
        core = words.strip("\n") or "↵" * len(words)
        text.append("\n" * (words != words.lstrip("\n") and bool(words.strip("\n"))))
        text.append(f"{opening}{core}{closing}", style).append("\n" * words.endswith("\n"))
    text.rstrip()
    return text


def _folded(words: str, *, first: bool, last: bool) -> Text:
    lines = (words.rstrip("\n") if last else words).split("\n")
    head, tail = (0 if at_end else _CONTEXT_LINES + 1 for at_end in (first, last))
    if (hidden := len(lines) - head - tail) < 2:
        return Text(words)
    fold = Text(f"⋯ {plural(hidden, 'line')} unchanged", MUTED)
    return Text("\n").join([*map(Text, lines[:head]), fold, *map(Text, lines[head + hidden :])])
