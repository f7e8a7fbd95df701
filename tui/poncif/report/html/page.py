"""The page, its sections and their blocks."""

from collections.abc import Iterator, Sequence
from importlib import resources

import htpy as h
from markupsafe import Markup

from poncif.analysis.classification.figures import NO_LABEL, Classification
from poncif.display.matrix import in_cell
from poncif.report.blocks import (
    AnswerCell,
    Bars,
    Block,
    Diff,
    Line,
    Matrix,
    Outline,
    Section,
    Table,
)
from poncif.report.html.cells import Pictures, cell_of, coloured
from poncif.report.html.charts import columns
from poncif.report.html.filters import Filters
from poncif.text import visible
from poncif.units import percent

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_DIFF_TAGS = {"same": h.span, "removed": h.del_, "added": h.ins}
_MOST_ROWS = 5000
_MOST_PICTURED_ROWS = 300
_LARGEST_MATRIX = 25
_MOST_NARROW_COLUMNS = 5


def page(title: str, documents: Sequence[Outline], footer: str, pictures: Pictures) -> str:
    articles = [_Article(f"f{at}", document, pictures) for at, document in enumerate(documents)]
    main = [article.drawn() for article in articles]
    stylesheet = (resources.files(__package__) / "report.css").read_text(encoding="utf-8")
    rules = "".join(article.filters.rules() for article in articles)
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.title[title],
        h.style[Markup(stylesheet + rules)],
    ]
    links = [h.a(href=f"#f{at}")[document.title] for at, document in enumerate(documents)]
    header = h.header[h.h1[title], h.nav[links if len(links) > 1 else None]]
    return visible(f"{h.html(lang='en')[head, h.body[header, h.main[main], h.footer[footer]]]}\n")


class _Article:
    """Sections are drawn in order, so the cases, which come last, know every link to them."""

    def __init__(self, name: str, document: Outline, pictures: Pictures) -> None:
        self.filters = Filters(name, document.results)
        self._document, self._pictures = document, pictures

    def drawn(self) -> h.Element:
        sections = [self._section(s) for s in self._document.sections if not s.is_empty]
        return h.article(id=self.filters.prefix)[
            h.h2[self._document.title], h.div(".grid")[sections]
        ]

    def _section(self, section: Section) -> h.Element:
        content = [part for block in section.blocks for part in self._block(block)]
        if section.folded:
            return h.details(".card.wide")[h.summary[section.title], content]
        if not section.title:
            return h.div(".wide")[content]
        kind = ".card.wide" if any(map(_is_wide, section.blocks)) else ".card"
        return h.section(kind)[h.h3[section.title], content]

    def _block(self, block: Block) -> Iterator[h.Node]:
        if isinstance(block, Table):
            yield from self._table(block) if block.lines else ()
        elif isinstance(block, Bars):
            yield columns(block, [self.filters.link(selection) for selection in block.selections])
            kinds = zip((".before", ".now"), block.names, strict=False)
            yield h.p(".muted")[[(h.span(kind)[" ■ "], name) for kind, name in kinds]]
        elif isinstance(block, Matrix):
            yield h.div(".scroll")[self._matrix(block.figures)]
        elif isinstance(block, Diff):
            yield h.pre[[_DIFF_TAGS[piece.kind][piece.text] for piece in block.pieces]]
        else:
            yield h.p[coloured(block.words)]

    def _table(self, table: Table) -> Iterator[h.Node]:
        kinds = {at: "number" if at in table.numeric else None for at in table.filled_columns()}
        head = [h.th(class_=kind)[table.header[at]] for at, kind in kinds.items() if table.header]
        lines, of_cases = table.lines, _answers_in(table.lines[0]) is not None
        if len(lines) > _MOST_ROWS:
            lines = sorted(lines, key=_passes)[:_MOST_ROWS]
            shown = f"{_MOST_ROWS:,} of {len(table.lines):,} rows, all failures first."
            yield h.p(".muted")[f"{shown} CSV and JSONL hold them all."]
        rows = [self._row(line, kinds, at < _MOST_PICTURED_ROWS) for at, line in enumerate(lines)]
        drawn = h.table(class_="cases" if of_cases else None)[h.thead[h.tr[head]], h.tbody[rows]]
        yield [self.filters.banners(), drawn] if of_cases else h.div(".scroll")[drawn]

    def _row(self, line: Line, kinds: dict[int, str | None], pictured: bool) -> h.Element:
        pictures: Pictures = self._pictures if pictured else lambda case: ()
        cells = [cell_of(line.cells[at], pictures) for at in kinds]
        if link := self.filters.link(line.selection):
            cells[0] = h.a(href=link, title="Show its answers")[cells[0]]
        answers = _answers_in(line)
        classes = self.filters.classes_of(answers.results[0]) if answers else []
        drawn = zip(kinds.values(), cells, strict=True)
        return h.tr(class_=classes or None)[[h.td(class_=kind)[cell] for kind, cell in drawn]]

    def _matrix(self, figures: Classification) -> h.Node:
        if len(figures.labels) > _LARGEST_MATRIX:
            return h.p(".muted")[f"{len(figures.labels):,} classes are too many to draw."]
        answered = [*figures.labels, NO_LABEL] if figures.no_label else figures.labels

        def cell(truth: str, label: str) -> h.Element:
            if not (count := figures.confusion[truth].get(label)):
                return h.td(".muted")["·"]
            share = count / sum(figures.confusion[truth].values())
            title = f"Expected {truth}, answered {label}: {percent(share)}"
            link = h.a(href=self.filters.link(in_cell(truth, label)), title=title)[f"{count:,}"]
            shade = f"--share:{12 + 48 * share:.0f}%"
            return h.td(".hit" if truth == label else ".miss", style=shade)[link]

        rows = [
            h.tr[h.th[row], [cell(row, label) for label in answered]] for row in figures.confusion
        ]
        return h.table(".matrix")[
            h.thead[h.tr[h.th, [h.th[name] for name in answered]]], h.tbody[rows]
        ]


def _answers_in(line: Line) -> AnswerCell | None:
    return next((cell for cell in line.cells if isinstance(cell, AnswerCell)), None)


def _passes(line: Line) -> bool:
    answers = _answers_in(line)
    return not (answers and any(result.fails for result in answers.results))


def _is_wide(block: Block) -> bool:
    if isinstance(block, Matrix):
        return len(block.figures.labels) > _MOST_NARROW_COLUMNS
    if isinstance(block, Table) and block.lines:
        return len(block.header) > _MOST_NARROW_COLUMNS or bool(_answers_in(block.lines[0]))
    return False
