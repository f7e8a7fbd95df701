"""Draws reports as Markdown for a pull request: details folded, and short enough to post."""

import difflib
import html
import re
from collections.abc import Iterator, Sequence

from rich.text import Text

from poncif.display.answers import input_of, outcome_mark, remarks_on
from poncif.display.histogram import bar_lines
from poncif.display.matrix import MatrixLayout
from poncif.records import Case
from poncif.report.blocks import (
    AnswerCell,
    Bars,
    Block,
    Cell,
    Diff,
    Matrix,
    Outline,
    Section,
    Span,
    Table,
)
from poncif.text import plural, visible

_MOST_ROWS = 20
_MOST_FOLDED_ROWS = 60
_LONGEST_CELL = 200
_LONGEST_BLOCK = 8000
_LONGEST_COMMENT = 65_000  # GitHub refuses a comment of more than 65,536 characters
_DRAWING_WIDTH = 50
_MATRIX_WIDTH = 100
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# An underscore inside a word, and a lone `<` or `>` between spaces, mean nothing as they are.
_ACTIVE = re.compile(r"[\\`*\[\]|~$&#]|(?<![^\W_])_|_(?![^\W_])|<(?![ =])|(?<! )>")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= )")
_WORD_JOINER = "&#8288;"


def markdown(documents: Sequence[Outline]) -> str:
    parts = []
    for document in documents:
        parts.append(f"## {escape(document.title)}")
        parts += (_section(section) for section in document.sections if not section.is_empty)
    return "\n\n".join(parts) + "\n"


def markdown_within(documents: Sequence[Outline]) -> str:
    """The same, less the last documents where they would not fit in a comment."""
    page = ""
    for at, document in enumerate(documents):
        part = markdown([document])
        if page and len(page) + len(part) > _LONGEST_COMMENT:
            return f"{page}Left out for length: {plural(len(documents) - at, 'report')}.\n"
        page += f"{part}\n"
    return page


def escape(text: str) -> str:
    """On one line, with nothing that Markdown obeys, and no @mention that would notify."""
    line = " ".join(visible(text).split())
    line = _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), line)
    return _LIST_MARKER.sub(r"\1\\\2", line).replace("@", f"@{_WORD_JOINER}")


def _section(section: Section) -> str:
    most = _MOST_FOLDED_ROWS if section.folded else _MOST_ROWS
    body = "\n\n".join(part for block in section.blocks for part in _block(block, most))
    if section.folded or any(map(_is_bulky, section.blocks)):
        title = html.escape(visible(section.title)).replace("@", f"@{_WORD_JOINER}")
        return f"<details><summary>{' '.join(title.split())}</summary>\n\n{body}\n\n</details>"
    return f"**{escape(section.title)}**\n\n{body}" if section.title else body


def _is_bulky(block: Block) -> bool:
    if isinstance(block, Table):
        return any(isinstance(cell, AnswerCell) for line in block.lines[:1] for cell in line.cells)
    return isinstance(block, Bars | Matrix | Diff)


def _block(block: Block, most: int) -> Iterator[str]:
    if isinstance(block, Table):
        yield from _table(block, most) if block.lines else ()
    elif isinstance(block, Bars):
        for name, counts in zip(block.names or [""], block.series, strict=True):
            bars = bar_lines(block.labels, counts, _DRAWING_WIDTH)
            yield _fenced("\n".join(filter(None, [name, *(bar.plain for bar in bars)])))
    elif isinstance(block, Matrix):
        matrix = MatrixLayout(block.figures, _MATRIX_WIDTH)
        rows = map(matrix.row, range(min(len(matrix.rows), matrix.columns_shown)))
        yield _fenced("\n".join(row.plain for row in (matrix.header(), *rows)))
    elif isinstance(block, Diff):
        before, after = (
            "".join(piece.text for piece in block.pieces if piece.kind != other)
            for other in ("added", "removed")
        )
        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))
        yield _fenced("\n".join(lines[2:]), "diff") if lines else _fenced(after)
    else:
        yield escape(block.words.plain)


def _table(table: Table, most: int) -> Iterator[str]:
    kept = [at for at in table.filled_columns() if not isinstance(table.lines[0].cells[at], Span)]
    rows = [
        [escape(table.header[at]) if table.header else "" for at in kept],
        ["--:" if at in table.numeric else "---" for at in kept],
        *([_cell(line.cells[at]) for at in kept] for line in table.lines[:most]),
    ]
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if len(table.lines) > most:
        yield f"… and {len(table.lines) - most:,} more."


def _cell(content: Cell) -> str:
    parts = []
    if isinstance(content, AnswerCell):
        for result in content.results[:1]:
            parts.append(f"{outcome_mark(result).plain} {result.text}")
            parts += (words.plain for words in remarks_on(result))
    elif isinstance(content, Case):
        parts.append(input_of(content))
    else:
        parts += content.plain.split("\n") if isinstance(content, Text) else [str(content)]
    return "<br>".join(escape(_cut(part, _LONGEST_CELL)) for part in parts)


def _fenced(text: str, language: str = "text") -> str:
    content = visible(_cut(text, _LONGEST_BLOCK))
    fence = "`" * max(3, max(map(len, re.findall("`+", content)), default=0) + 1)
    return content and f"{fence}{language}\n{content}\n{fence}"


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
