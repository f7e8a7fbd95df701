"""What a report is made of. Its words are Rich texts, whose colours a renderer may keep or drop."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich.text import Text

from poncif.analysis.classification.figures import Classification
from poncif.analysis.versions.prompt_diff import Piece
from poncif.display.entry import Selection
from poncif.records import Case
from poncif.scoring.result import Result


@dataclass(frozen=True, slots=True)
class Span:
    """A figure with its interval, as a small drawing. Markdown leaves it out."""

    low: float
    value: float
    high: float
    style: str = ""
    around_zero: bool = False
    """A change, on a scale of its own; otherwise a share, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class AnswerCell:
    """One case's samples, each with its mark and its scores."""

    results: Sequence[Result]
    patterns: Sequence[str] = ()
    """The clichés to underline."""


Cell = str | Text | Span | Case | AnswerCell
"""A string is never read as markup."""


@dataclass(frozen=True, slots=True)
class Line:
    cells: Sequence[Cell]
    selection: Selection | None = None
    """The answers that it is about."""


@dataclass(frozen=True, slots=True)
class Table:
    header: Sequence[str]
    """Empty for a table whose lines speak for themselves."""
    lines: Sequence[Line]
    numeric: Collection[int] = ()
    """The columns to align on the right."""
    optional: Sequence[int] = ()
    """The columns that give way in a narrow terminal, the first first."""
    most: int | None = None
    """How many lines a terminal shows; a page may show more."""

    def filled_columns(self) -> list[int]:
        width = len(self.lines[0].cells) if self.lines else 0
        return [at for at in range(width) if any(line.cells[at] for line in self.lines)]


@dataclass(frozen=True, slots=True)
class Bars:
    """A histogram of one version, or of two with the earlier first."""

    labels: Sequence[str]
    series: Sequence[Sequence[int]]
    names: Sequence[str] = ()
    selections: Sequence[Selection] = ()


@dataclass(frozen=True, slots=True)
class Matrix:
    figures: Classification


@dataclass(frozen=True, slots=True)
class Sentence:
    words: Text


@dataclass(frozen=True, slots=True)
class Diff:
    """A prompt's text, with what was removed and added."""

    pieces: Sequence[Piece]


Block = Table | Bars | Matrix | Sentence | Diff


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[Block]
    folded: bool = False
    """A page shows it on a click, and a terminal only on request."""

    @property
    def is_empty(self) -> bool:
        return all(isinstance(block, Table) and not block.lines for block in self.blocks)


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    sections: Sequence[Section]
    results: Sequence[Result] = ()
    """The answers that its selections choose among."""
