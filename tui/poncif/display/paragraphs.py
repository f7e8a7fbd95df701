"""Long text as styled paragraphs, plain or read as Markdown, each made only when asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from poncif.display.style import ACCENT, MUTED
from poncif.text import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LONGEST_LINE = 4_000
_STRETCH = 3_000
_INLINE_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "a": "underline"}
_CODE = "green"
_WIDEST_CELL = 30


class Paragraph(NamedTuple):
    text: Text
    """With no line break."""
    hang: int = 0
    """How far the lines after the first are indented, when it is wrapped."""


BLANK = Paragraph(Text())


@cache
def markdown_reader() -> MarkdownIt:
    """HTML, images and link definitions stay text, so that nothing is hidden, run or fetched."""
    from markdown_it import MarkdownIt

    reader = MarkdownIt("commonmark", {"html": False, "breaks": True})
    return reader.enable(["table", "strikethrough"]).disable(["image", "reference", "lheading"])


def plain_paragraphs(text: str, style: str = "") -> Iterator[Paragraph]:
    for line in _lines(printable(text)):
        yield Paragraph(Text(line, style))


def split_paragraphs(texts: Iterable[Text]) -> Iterator[Paragraph]:
    for text in texts:
        text.expand_tabs(4)
        yield from map(Paragraph, text.split(allow_blank=True))


def markdown_paragraphs(text: str) -> Iterator[Paragraph]:
    for number, block in enumerate(_blocks_in_turn(printable(text))):
        if number:
            yield BLANK
        yield from _block(block)


def _blocks_in_turn(text: str) -> Iterator[list[Token]]:
    """A stretch at a time, so that a long text's first screen comes as fast as any."""
    start, size = 0, _STRETCH
    while start + size < len(text):
        stretch = text[start : start + size]
        blocks = _top_blocks(stretch)
        if len(blocks) < 3:
            size *= 4
            continue
        yield from blocks[:-2]  # the cut may have changed the last two
        lines_read = (blocks[-2][0].map or [0])[0]
        start += sum(len(line) + 1 for line in stretch.split("\n")[:lines_read])
        size = _STRETCH
    yield from _top_blocks(text[start:])


def _lines(text: str) -> Iterator[str]:
    """A very long one comes in pieces, which bounds the work of styling any of them."""
    for line in text.expandtabs(4).split("\n"):
        start = 0
        while len(line) - start > _LONGEST_LINE:
            limit = start + _LONGEST_LINE
            end = line.rfind(" ", start, limit) + 1 or limit
            yield line[start:end]
            start = end
        yield line[start:]


def _top_blocks(text: str) -> list[list[Token]]:
    """The tokens of each outermost block, with the words inside them not yet read."""
    reader = markdown_reader()
    tokens: list[Token] = []
    reader.block.parse(text, reader, {}, tokens)
    if any(token.level >= reader.options["maxNesting"] - 1 for token in tokens):
        from markdown_it.token import Token

        return [[Token("code_block", "code", 0, content=text)]]  # the parser drops what is deeper
    blocks: list[list[Token]] = []
    for token in tokens:
        if token.level == 0 and token.nesting >= 0:
            blocks.append([])
        blocks[-1].append(token)
    return blocks


def _block(tokens: Sequence[Token]) -> Iterator[Paragraph]:
    margins: list[str] = []
    """What each open list item and quote puts before the next line."""
    style = ""
    rest = iter(tokens)
    for token in rest:
        lines: Iterator[Text] = iter(())
        match token.type:
            case "list_item_open":
                margins.append(f"{token.info}{token.markup} " if token.info else "• ")
            case "blockquote_open":
                margins.append("▎ ")
            case "list_item_close" | "blockquote_close":
                if (unused := margins.pop()) not in ("▎ ", " " * len(unused)):
                    yield Paragraph(Text("".join(margins) + unused, MUTED))  # an empty item
            case "heading_open" | "paragraph_open":
                style = f"bold {ACCENT}" if token.type == "heading_open" else ""
            case "inline":
                lines = (_inline(line, style) for line in _lines(token.content))
            case "fence" | "code_block":
                lines = (Text(line, _CODE) for line in _lines(token.content.removesuffix("\n")))
            case "hr":
                lines = iter([Text("─" * 12, MUTED)])
            case "table_open":
                lines = _table(rest)
        for line in lines:
            margin = "".join(margins)
            yield Paragraph(Text.assemble((margin, MUTED), line), len(margin))
            margins[:] = [mark if mark == "▎ " else " " * len(mark) for mark in margins]


def _table(tokens: Iterator[Token]) -> Iterator[Text]:
    rows: list[list[Text]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_inline(token.content, "bold" if len(rows) == 1 else ""))
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        for cell, width in zip(row[:-1], widths, strict=False):
            cell.pad_right(max(0, min(width, _WIDEST_CELL) - cell.cell_len))
        yield Text.assemble((" │ ", MUTED)).join(row)


def _inline(source: str, style: str) -> Text:
    text, styles, address = Text(), [style], ""
    for token in markdown_reader().parseInline(source)[0].children or ():
        if token.nesting == 1:
            styles.append(_INLINE_STYLES.get(token.tag, ""))
            if token.type == "link_open" and token.markup != "autolink":
                address = str(token.attrs["href"])
        elif token.nesting == -1:
            styles.pop()
            if token.type == "link_close" and address:
                text.append(f" ({address})", MUTED)
                address = ""
        else:
            own = _CODE if token.type == "code_inline" else ""
            # An entity such as &#10; decodes to a character that the source did not hold.
            words = printable(token.content).replace("\n", " ").replace("\t", " ")
            text.append(words, " ".join([*styles, own]).strip())
    return text
