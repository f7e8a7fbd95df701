"""The table of cases and their answers."""

import base64
import functools
import io
import json
from pathlib import Path

from poncif.analysis.result import Result
from poncif.display.figures import number, outcome_mark
from poncif.engine.sheet import Row
from poncif.export.html.filters import Filters
from poncif.export.html.markup import Markup, join, tag
from poncif.export.subject import Subject, fault_of, input_of

_MOST_ROWS = 5000
_MOST_PICTURES = 300
_PICTURE_PIXELS = 192
_FOLDED_ABOVE = 600


def cases_card(subject: Subject, filters: Filters) -> Markup:
    """Built after the figures, whose filters it shows."""
    rows = _chosen(subject.sheet.rows)
    total = len(subject.sheet.rows)
    head = tag("thead", tag("tr", (tag("th", name) for name in ("Case", "", "Input", "Answer"))))
    body = (
        _row(subject, row, filters, pictured=at < _MOST_PICTURES) for at, row in enumerate(rows)
    )
    left_out = f"{len(rows):,} of {total:,} rows, all failures first. CSV and JSONL hold them all."
    return tag(
        "section.card.wide",
        tag("h3", "Cases", id=filters.everything),
        filters.banners(),
        tag("p.muted", left_out) if len(rows) < total else None,
        tag("table.cases", head, tag("tbody", body)),
    )


def answer_cell(result: Result | None) -> Markup:
    if result is None:
        return tag("div.muted", "not run")
    text, fault = result.answer.text, fault_of(result)
    if result.status == "ok" and not result.is_plain:
        pairs = (join(tag("dt", name), tag("dd", _field(v))) for name, v in result.fields.items())
        shown = join(tag("dl", pairs), tag("details", tag("summary", "raw answer"), prose(text)))
    else:
        shown = prose(text)
    return join(shown, tag("p.fault", fault) if fault else None, _remarks(result))


def _chosen(rows: list[Row]) -> list[Row]:
    if len(rows) <= _MOST_ROWS:
        return rows
    by_interest = sorted(rows, key=lambda row: (not row.result, not _is_faulty(row.result)))
    return by_interest[:_MOST_ROWS]


def _is_faulty(result: Result | None) -> bool:
    return bool(result and fault_of(result))


def _row(subject: Subject, row: Row, filters: Filters, *, pictured: bool) -> Markup:
    images = subject.sheet.request(row).images if pictured and row.case.images else []
    pictures = (tag("img", src=_thumbnail(image.path), alt="") for image in images)
    return tag(
        f"tr.{filters.classes_of(row.result)}",
        tag("td.id", subject.title_of(row)),
        _mark(row.result),
        tag("td.input", pictures, prose(input_of(row.case))),
        tag("td", answer_cell(row.result)),
    )


def _mark(result: Result | None) -> Markup:
    if result is None:
        return tag("td.mark")
    if result.status != "ok":
        return tag(f"td.mark.{result.status}", outcome_mark(result).plain, title=result.status)
    if _is_faulty(result):
        return tag("td.mark.bad", "✗")
    return tag("td.mark.good", outcome_mark(result).plain)


def _remarks(result: Result) -> Markup | None:
    remarks = []
    if result.label is not None and result.label != result.answer.text.strip():
        remarks.append(f"read as {result.label}")
    if result.in_prompt:
        remarks.append("quoted in the prompt, so not scored")
    if result.judge is not None:
        remarks.append(f"judge {number(result.judge)}")
    if rating := result.rating:
        note = f": {rating.note}" if rating.note else ""
        remarks.append(f"rated {'up' if rating.up else 'down'}{note}")
    return tag("p.muted", " · ".join(remarks)) if remarks else None


def _field(value: object) -> Markup:
    return prose(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def prose(text: str) -> Markup:
    if len(text) <= _FOLDED_ABOVE:
        return tag("div.prose", text, dir="auto")
    opening, rest = text[: _FOLDED_ABOVE // 2], text[_FOLDED_ABOVE // 2 :]
    more = tag("details.more", tag("summary", f"… {len(rest):,} more characters"), rest)
    return tag("div.prose", opening, more, dir="auto")


@functools.lru_cache(maxsize=_MOST_PICTURES)
def _thumbnail(path: Path) -> str:
    from PIL import Image

    with Image.open(path) as picture:
        picture.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
        data = io.BytesIO()
        picture.convert("RGBA").save(data, "WEBP", quality=70)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"
