"""A table's cells: coloured words, a case with its pictures, answers with their scores."""

import base64
import functools
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import htpy as h
from rich.text import Text

from poncif.display.answers import field_texts, input_of, outcome_mark, remarks_on
from poncif.display.style import BAD, GOOD, MUTED, WARN
from poncif.records import Case, Image
from poncif.report.blocks import AnswerCell, Cell, Span
from poncif.report.html.charts import strip
from poncif.report.html.prose import as_typed, is_markdown, rendered
from poncif.scoring.result import Result

Pictures = Callable[[Case], Sequence[Image]]

_TONES = {GOOD: "good", BAD: "bad", WARN: "warn", MUTED: "muted", "bold": "bold"}
_PICTURE_PIXELS = 192


def cell_of(content: Cell, pictures: Pictures) -> h.Node:
    if isinstance(content, Text):
        return coloured(content)
    if isinstance(content, Span):
        return strip(content, _tone(content.style.removeprefix("bold")))
    if isinstance(content, Case):
        images = [h.img(src=_thumbnail(image.path), alt="") for image in pictures(content)]
        return [images, as_typed(input_of(content))]
    if isinstance(content, AnswerCell):
        return [h.div(".answer")[list(_answer(result))] for result in content.results]
    return content


def coloured(text: Text) -> h.Node:
    cuts = sorted({edge for span in text.spans for edge in span[:2]} - {0, len(text)})
    pieces = []
    for piece in text.divide(cuts):
        tone = _tone(
            " ".join(str(style) for style in (text.style, *(s.style for s in piece.spans)))
        )
        pieces.append(h.span(class_=tone)[piece.plain] if tone else piece.plain)
    return pieces


def _tone(style: str) -> str:
    return " ".join(_TONES[word] for word in style.split() if word in _TONES)


def _answer(result: Result) -> Iterator[h.Node]:
    yield h.b(".mark")[coloured(outcome_mark(result))]
    if fields := list(field_texts(result)):
        yield h.dl[[(h.dt[name], h.dd[rendered(text)]) for name, text in fields]]
    else:
        yield rendered(result.text) if result.status == "ok" else as_typed(result.text)
    if fields or result.text != result.answer.text or is_markdown(result.text):
        yield h.details[h.summary["raw answer"], as_typed(result.answer.text)]
    yield [h.p[coloured(words)] for words in remarks_on(result)]
    remarks = []
    if result.label is not None and result.label != result.text.strip():
        remarks.append(f"read as {result.label}")
    if result.in_prompt:
        remarks.append("quoted in the prompt, so not counted")
    if rating := result.rating:
        remarks.append(f"rated {'up' if rating.up else 'down'}")
    remarks += [f"#{tag}" for tag in result.tags]
    if result.note:
        remarks.append(result.note)
    if remarks:
        yield h.p(".muted")[" · ".join(remarks)]


@functools.lru_cache(maxsize=300)
def _thumbnail(path: Path) -> str:
    from PIL import Image

    with Image.open(path) as picture:
        picture.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
        data = io.BytesIO()
        picture.convert("RGBA").save(data, "WEBP", quality=70)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"
