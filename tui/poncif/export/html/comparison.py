"""The part of the page that compares two versions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from poncif.analysis.versions.change import Change
from poncif.analysis.versions.compare import Comparison
from poncif.analysis.versions.contrasts import Overlay, Pair
from poncif.export import changes, tables
from poncif.export.html.cases import answer_cell, prose
from poncif.export.html.charts import Bar, change_strip, columns
from poncif.export.html.markup import Markup, card, folded, join, table, tag
from poncif.export.subject import input_of

_MOST_PAIRS = 200
_TONES = {"better": "good", "worse": "bad", None: "before"}
_DIFF_TAGS = {"same": "span", "removed": "del", "added": "ins"}


def comparison_section(comparison: Comparison) -> Markup:
    return tag(
        "article",
        tag("h2", " → ".join(comparison.names)),
        (tag("p", sentence) for sentence in changes.findings(comparison)),
        tag("div.grid", _cards(comparison)),
    )


def _cards(comparison: Comparison) -> Iterator[Markup]:
    main, others = changes.split_changes(comparison)
    if main:
        yield card("Metrics", _changes(comparison, main), wide=True)
    if any(piece.kind != "same" for piece in comparison.diff):
        pieces = (tag(_DIFF_TAGS[piece.kind], piece.text) for piece in comparison.diff)
        yield card("Changes to the prompt", tag("pre", pieces))
    if (confusions := changes.matrix_table(comparison)).rows:
        yield card("Confusions", table(confusions))
    if comparison.cliches:
        yield card("Clichés", table(changes.cliches_table(comparison)))
    charted = {histogram.name for histogram in tables.charted(comparison.b)}
    yield from (_overlay(o, comparison.names) for o in comparison.histograms if o.name in charted)
    for title, pairs in (("Broken cases", comparison.broken), ("Fixed cases", comparison.fixed)):
        if pairs:
            yield folded(f"{title} ({len(pairs):,})", _pairs(pairs, comparison.names))
    if others:
        yield folded("Other metrics", _changes(comparison, others))


def _changes(comparison: Comparison, chosen: Sequence[Change]) -> Markup:
    source = changes.changes_table(comparison, chosen)
    rows = [
        (*values, join(span, change_strip(change.low, change.high, _TONES[change.outcome])), said)
        for (*values, span, said), change in zip(source.rows, chosen, strict=True)
    ]
    return table(replace(source, rows=rows))


def _overlay(overlay: Overlay, names: tuple[str, str]) -> Markup:
    series = ([Bar(count) for count in counts] for counts in (overlay.a, overlay.b))
    legend = join(tag("span.before", "■ "), names[0], tag("span.now", " ■ "), names[1])
    chart = columns(overlay.name, overlay.scale.labels, *series)
    return card(overlay.name, chart, tag("p.muted", legend))


def _pairs(pairs: Sequence[Pair], names: tuple[str, str]) -> Markup:
    head = tag("tr", tag("th", "Case"), tag("th", "Input"), (tag("th.half", n) for n in names))
    rows = (
        tag(
            "tr",
            tag("td.id", pair.case.id),
            tag("td", prose(input_of(pair.case))),
            (tag("td", map(answer_cell, side)) for side in (pair.a, pair.b)),
        )
        for pair in pairs[:_MOST_PAIRS]
    )
    more = len(pairs) - _MOST_PAIRS
    rest = tag("p.muted", f"… and {more:,} more.") if more > 0 else None
    return join(tag("table.cases", tag("thead", head), tag("tbody", rows)), rest)
