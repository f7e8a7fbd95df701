"""What the review screen shows of a case, its answer and its scores."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from poncif.display.answers import field_texts, outcome_mark, score_lines
from poncif.display.cliches import highlighted
from poncif.display.paragraphs import (
    BLANK,
    Paragraph,
    markdown_paragraphs,
    plain_paragraphs,
    split_paragraphs,
)
from poncif.display.picture import picture
from poncif.display.requests import conversation_lines, request_lines
from poncif.display.review import review_line
from poncif.display.style import ACCENT, MUTED, WARN, dotted, line, plain
from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.reading.reasoning import split_reasoning
from poncif.records import Case, Image
from poncif.scoring.result import Result
from poncif.turns import part_text
from poncif.ui.answer_text import clipped
from poncif.units import dollars

_SHORT_VALUE = 32
_HEADING = f"bold {ACCENT}"


def case_paragraphs(sheet: Sheet, row: Row, room: tuple[int, int]) -> Iterator[Paragraph]:
    """Every column, sent or not: the short ones, the input, then the other long ones."""
    case = row.case
    unseen = {"id", case.conversation, *case.images, *case.files}
    cells = {name: _cell_text(cell) for name, cell in case.row.items() if name not in unseen}
    is_input = cells.get(case.header.main) == case.text
    main = cells.pop(case.header.main) if is_input else ""
    short = {n: text for n, text in cells.items() if len(text) <= _SHORT_VALUE and "\n" not in text}
    facts = (Text.assemble(line(n, MUTED), "  ", line(text)) for n, text in short.items() if text)
    blocks = [
        map(Paragraph, facts),
        *_pictures(sheet, case, room),
        split_paragraphs(conversation_lines(case, clipped)),
        plain_paragraphs(main) if main else (),
        *(
            _titled(f"{name}: {Path(file.source).name}", plain_paragraphs(file.text))
            for name, file in case.files.items()
        ),
        *(_titled(n, plain_paragraphs(text)) for n, text in cells.items() if n not in short),
    ]
    return spaced(blocks)


def request_paragraphs(sheet: Sheet, row: Row, room: tuple[int, int]) -> Iterator[Paragraph]:
    try:
        request = sheet.request(row)
        lines = list(request_lines(request, lambda image: _picture(image, room), clipped))
    except (PoncifError, OSError) as error:
        lines = [plain(str(error), WARN)]
    return split_paragraphs(lines)


def answer_paragraphs(result: Result, patterns: Sequence[str] = ()) -> Iterator[Paragraph]:
    """Its fields or its Markdown, then its reasoning."""
    fields = list(field_texts(result))
    blocks: list[Iterable[Paragraph]] = [_field(name, text, patterns) for name, text in fields]
    if fields and result.answer.tool_calls and (words := split_reasoning(result.answer.text)[0]):
        blocks.insert(0, _marked(markdown_paragraphs(words), patterns))
    if not fields:
        is_data = result.answer.tool_calls or result.text.lstrip().startswith(("{", "[{", '["'))
        read = plain_paragraphs if is_data else markdown_paragraphs
        blocks.append(_marked(read(result.text.strip("\n")), patterns))
    if result.reasoning:
        blocks.append(_titled("reasoning", plain_paragraphs(result.reasoning, MUTED)))
    return spaced(blocks)


def raw_paragraphs(result: Result, patterns: Sequence[str]) -> Iterator[Paragraph]:
    answer = result.answer
    tokens = f"{answer.tokens_in} tokens in, {answer.tokens_out} out" if answer.tokens_in else ""
    cost = dollars(answer.cost) if answer.cost else ""
    facts = (line(fact, MUTED) for fact in (answer.model, f"{answer.duration:.2f} s", tokens, cost))
    blocks = [
        _marked(plain_paragraphs(answer.text), patterns) if answer.text else (),
        *(plain_paragraphs(part_text(call)) for call in answer.tool_calls),
    ]
    if answer.reasoning:
        blocks.append(_titled("reasoning", plain_paragraphs(answer.reasoning, MUTED)))
    return spaced([*blocks, [Paragraph(dotted(facts))]])


def verdict_lines(result: Result) -> Iterator[Text]:
    """Each score with its reason, the failed ones first, and how a label was read."""
    if result.status != "ok":
        yield Text.assemble(outcome_mark(result), " ", line(result.fault, "bold"))
    if result.answer.detail and result.answer.detail != result.cause:
        yield line(result.answer.detail, WARN)
    scored = zip(result.scores.values(), score_lines(result), strict=True)
    for _, words in sorted(scored, key=lambda pair: pair[0].passed is not False):
        yield from words.split()
    if result.reading:
        yield line(f"read as {result.label or 'no label'} ({result.reading.how})", MUTED)
    if result.in_prompt:
        yield Text("The prompt quotes this case, so it is left out of the score.", WARN)


def said_of(sheet: Sheet, row: Row) -> Text:
    """The rating, tags and note; then a colleague's rating, and what a replaced sample had."""
    if (result := row.result) is None:
        return Text()
    others = [
        line(f"a colleague: {'▲' if rating.up else '▼'} {rating.note}", MUTED)
        for rating in sheet.other_ratings.get(result.answer_id, ())
    ]
    if any(old.rating or old.note or old.tags for old in row.earlier):
        others.append(Text("an earlier sample was reviewed", MUTED))
    return dotted([review_line(result), *others])


def spaced(blocks: Iterable[Iterable[Paragraph]]) -> Iterator[Paragraph]:
    """With a blank line between the blocks that hold anything."""
    started = False
    for block in blocks:
        for at, paragraph in enumerate(block):
            if started and not at:
                yield BLANK
            started = True
            yield paragraph


def _field(name: str, text: str, patterns: Sequence[str]) -> Iterator[Paragraph]:
    if len(text) <= _SHORT_VALUE and "\n" not in text:
        value = highlighted(line(text), patterns)
        yield Paragraph(Text.assemble(line(name, _HEADING), "  ", value), 2)
    else:
        yield from _titled(name, _marked(markdown_paragraphs(text), patterns))


def _titled(title: str, paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    yield Paragraph(line(title, _HEADING))
    yield from paragraphs


def _marked(paragraphs: Iterable[Paragraph], patterns: Sequence[str]) -> Iterator[Paragraph]:
    for text, hang in paragraphs:
        yield Paragraph(highlighted(text, patterns) if text else text, hang)


def _cell_text(cell: object) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    indent = 1 if isinstance(cell, dict) else None
    return json.dumps(cell, ensure_ascii=False, indent=indent, default=str)


def _pictures(sheet: Sheet, case: Case, room: tuple[int, int]) -> Iterator[Iterable[Paragraph]]:
    for source in case.images.values():
        drawn = line(source, MUTED)
        with suppress(PoncifError, OSError):  # the answer can be read without the picture
            drawn = _picture(
                sheet.images.get(source, sheet.version.recipe.generation.image_size), room
            )
        yield split_paragraphs([drawn])


def _picture(image: Image, room: tuple[int, int]) -> Text:
    return picture(image.path, *room).append(line(image.source.rpartition("/")[2], MUTED))
