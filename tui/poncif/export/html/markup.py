"""Builds HTML so that a plain string is always text."""

import html
from collections.abc import Iterable

from poncif.export.subject import visible
from poncif.export.tables import Table

_VOID = frozenset({"img", "meta"})
_FEW_WORDS = 24  # characters


class Markup(str):
    """Already HTML."""


Child = str | Iterable[str] | None


def join(*children: Child) -> Markup:
    pieces: list[str] = []
    for child in filter(None, children):
        pieces += map(_escaped, [child] if isinstance(child, str) else child)
    return Markup("".join(pieces))


def tag(name: str, /, *children: Child, **attributes: str | float | None) -> Markup:
    """`tag("td.number", …)` has a class; `aria_label=` is `aria-label`; None leaves one out."""
    element, *classes = name.split(".")
    written = {"class": " ".join(filter(None, classes)) or None} | attributes
    pairs = "".join(
        f' {key.replace("_", "-")}="{_value(value)}"'
        for key, value in written.items()
        if value is not None
    )
    closing = "" if element in _VOID else f"{join(*children)}</{element}>"
    return Markup(f"<{element}{pairs}>{closing}")


def card(title: str, *children: Child, wide: bool = False) -> Markup:
    return tag("section.card.wide" if wide else "section.card", tag("h3", title), *children)


def folded(title: str, content: Markup) -> Markup:
    return tag("details.card.wide", tag("summary", title), content)


def table(source: Table) -> Markup:
    source = source.trimmed()
    kinds = ["number" if at in source.numeric else "" for at in range(len(source.header))]
    head = (tag(f"th.{kind}", name) for kind, name in zip(kinds, source.header, strict=True))
    rows = (
        tag("tr", (tag(f"td.{kind}", _styled(cell)) for kind, cell in zip(kinds, row, strict=True)))
        for row in source.rows
    )
    return tag("div.scroll", tag("table", tag("thead", tag("tr", head)), tag("tbody", rows)))


def _styled(cell: str) -> str:
    tone = {"✓": "good", "✗": "bad"}.get(cell[:1])
    if tone:
        return tag(f"span.{tone}.verdict", cell)
    is_sentence = len(cell) > _FEW_WORDS and " " in cell and not isinstance(cell, Markup)
    return tag("div.sentence", cell) if is_sentence else cell


def _escaped(text: str) -> str:
    return text if isinstance(text, Markup) else html.escape(visible(text), quote=False)


def _value(value: str | float) -> str:
    return html.escape(visible(value)) if isinstance(value, str) else f"{round(value, 2):g}"
