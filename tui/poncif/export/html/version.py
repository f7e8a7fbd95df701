"""One version's part of the page."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from poncif.analysis.classification.figures import NO_LABEL, Classification
from poncif.analysis.histograms import Histogram
from poncif.analysis.report import Report
from poncif.analysis.result import Result
from poncif.display.figures import percent
from poncif.export import tables
from poncif.export.html.cases import cases_card
from poncif.export.html.charts import Bar, columns, share_strip
from poncif.export.html.filters import Filters
from poncif.export.html.markup import Markup, card, folded, join, table, tag
from poncif.export.subject import Subject, fault_of
from poncif.text import plural

K = TypeVar("K", bound=Hashable)

_WIDEST_HALF_MATRIX = 6
_LARGEST_MATRIX = 25
_MOST_TILES = 6


def version_section(subject: Subject, filters: Filters) -> Markup:
    version = subject.sheet.version
    heading = tag(
        "h2",
        subject.name,
        tag("span.model", subject.model),
        (tag("span.chip", name) for name in version.tags),
    )
    faulty = filters.add("Failures", filter(fault_of, subject.report.results))
    failures = join(" · ", tag("a", "see the failures", href=faulty)) if faulty else None
    figures = list(_figures(subject, filters))
    return tag(
        "article",
        heading,
        tag("p.muted", subject.coverage, failures),
        tag("p.prose", version.note) if version.note else None,
        _tiles(subject.report),
        tag("div.grid", figures, cases_card(subject, filters)),
        id=subject.name,
    )


def _tiles(report: Report) -> Markup:
    return tag(
        "div.tiles",
        (
            tag(
                "div.tile",
                tag("span", metric.name),
                tag("b", tables.value_of(metric)),
                tag("span", f"on {plural(metric.size, 'answer')}"),
            )
            for metric in tables.headline_metrics(report)[:_MOST_TILES]
        ),
    )


def _figures(subject: Subject, filters: Filters) -> Iterator[Markup]:
    report = subject.report
    if report.targets:
        yield card("Targets", table(tables.targets(report)))
    if report.fallbacks:
        yield _fallbacks(report, filters)
    if (figures := report.classification) and figures.scored:
        yield _confusion(figures, report.results, filters)
        yield _classes(figures, report.results, filters)
        if (advice := tables.advice(report, figures)).rows:
            yield card("Advice", table(advice), wide=True)
    if report.cliches:
        yield _cliches(report, filters)
    for histogram in tables.charted(report):
        yield _histogram(histogram, report.results, filters)
    yield folded("All metrics", table(tables.metrics(list(report.metrics.values()))))
    yield folded("Prompt", tag("pre", subject.wording))


def _fallbacks(report: Report, filters: Filters) -> Markup:
    groups = _grouped(report.results, lambda result: (result.status, result.cause))
    source = tables.fallbacks(report)
    rows = [
        (status, tag("a", cause, href=filters.add(cause, groups[key])), count)
        for (status, cause, count), (key, _) in zip(
            source.rows, report.fallbacks.most_common(), strict=False
        )
    ]
    return card("Fallbacks", table(replace(source, rows=rows)))


def _histogram(histogram: Histogram, results: Sequence[Result], filters: Filters) -> Markup:
    buckets, labels = _grouped(results, histogram.bucket_of), histogram.scale.labels
    bars = [
        Bar(count, filters.add(f"{histogram.name} {labels[at]}", buckets[at]))
        for at, count in enumerate(histogram.counts)
    ]
    finding = tag("p.muted", histogram.finding) if histogram.finding else None
    return card(histogram.name, columns(histogram.name, labels, bars), finding)


def _cliches(report: Report, filters: Filters) -> Markup:
    source = tables.cliches(report)
    rows = [
        (
            tag("a", pattern, href=filters.add(pattern, cliche.members)),
            field,
            join(count, share_strip(cliche.share)),
            remark,
        )
        for (pattern, field, count, remark), cliche in zip(source.rows, report.cliches, strict=True)
    ]
    return card("Clichés", table(replace(source, rows=rows)), wide=True)


def _classes(figures: Classification, results: Sequence[Result], filters: Filters) -> Markup:
    groups, source = _grouped(results, lambda result: result.truth), tables.classes(figures)
    rows = [
        (
            tag("a", label, href=filters.add(f"Expected {label}", groups[label])),
            support,
            join(recall, share_strip(row.recall, row.recall_interval)),
            *rest,
        )
        for (label, support, recall, *rest), row in zip(source.rows, figures.classes, strict=True)
    ]
    summary = tag("p.muted", tables.accuracy_sentence(figures))
    wide = len(figures.labels) > _WIDEST_HALF_MATRIX
    return card("Labels, worst first", table(replace(source, rows=rows)), summary, wide=wide)


def _confusion(figures: Classification, results: Sequence[Result], filters: Filters) -> Markup:
    if len(figures.labels) > _LARGEST_MATRIX:
        return card("Most confused", table(tables.confusions(figures)), wide=True)
    groups = _grouped(results, lambda result: (result.truth, result.label or NO_LABEL))
    answered = [*figures.labels, *[NO_LABEL] * bool(figures.no_label)]

    def cell(truth: str, label: str) -> Markup:
        members = groups[truth, label]
        if not members:
            return tag("td.muted", "·")
        share = len(members) / sum(figures.confusion[truth].values())
        words = f"Expected {truth}, answered {label}"
        link = filters.add(words, members)
        return tag(
            "td.hit" if truth == label else "td.miss",
            tag("a", f"{len(members):,}", href=link, title=f"{words}: {percent(share)}"),
            style=f"--share:{12 + 48 * share:.0f}%",
        )

    head = tag("tr", tag("th", "expected ↓ answered →"), (tag("th", name) for name in answered))
    rows = (
        tag("tr", tag("th", truth), (cell(truth, label) for label in answered))
        for truth in figures.confusion
    )
    matrix = tag("div.scroll", tag("table.matrix", tag("thead", head), tag("tbody", rows)))
    return card("Confusion", matrix, wide=len(figures.labels) > _WIDEST_HALF_MATRIX)


def _grouped(results: Sequence[Result], key: Callable[[Result], K]) -> dict[K, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups
