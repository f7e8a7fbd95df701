"""Markdown for a pull request: the verdict first, details folded, and short enough to post."""

import difflib
import re
from collections.abc import Iterator, Sequence

from poncif.analysis.histograms import Histogram
from poncif.analysis.result import Result
from poncif.analysis.versions.compare import Comparison
from poncif.display.figures import bar
from poncif.export import changes, tables
from poncif.export.subject import Subject, fault_of, input_of, visible
from poncif.export.tables import Table

_MOST_ROWS = 20
_LONGEST_CELL = 200
_LONGEST_BLOCK = 8000
_BAR_WIDTH = 30
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# An underscore inside a word, and a lone `<` or `>` between spaces, mean nothing as they are.
_ACTIVE = re.compile(r"[\\`*\[\]|~$&#]|(?<![^\W_])_|_(?![^\W_])|<(?![ =])|(?<! )>")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= )")
_WORD_JOINER = "&#8288;"


def markdown(subjects: Sequence[Subject]) -> str:
    first, last = subjects[0], subjects[-1]
    blocks = []
    if len(subjects) > 1:
        blocks.append(f"## {escape(last.prompt)}: {first.name} → {last.name}")
        if len(subjects) > 2:
            blocks.append(_table(tables.overview(subjects), most=len(subjects)))
        blocks += _comparison(changes.between(first, last), first, last)
    blocks += _version(last)
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape(text: str) -> str:
    """On one line, with nothing that Markdown obeys, and no @mention that would notify."""
    line = " ".join(visible(text).split())
    line = _ACTIVE.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), line)
    return _LIST_MARKER.sub(r"\1\\\2", line).replace("@", f"@{_WORD_JOINER}")


def _comparison(comparison: Comparison, a: Subject, b: Subject) -> Iterator[str]:
    main, others = changes.split_changes(comparison)
    yield from map(escape, changes.findings(comparison))
    yield _table(changes.changes_table(comparison, main))
    yield _table(changes.matrix_table(comparison))
    yield _table(changes.cliches_table(comparison))
    yield _folded("Other metrics", _table(changes.changes_table(comparison, others), most=60))
    for title, pairs in (("Broken cases", comparison.broken), ("Fixed cases", comparison.fixed)):
        rows = [(p.case.id, input_of(p.case), _answers(p.a), _answers(p.b)) for p in pairs]
        yield _folded(title, _table(Table(("Case", "Input", *comparison.names), rows)))
    lines = difflib.unified_diff(
        a.wording.splitlines(), b.wording.splitlines(), a.name, b.name, lineterm=""
    )
    yield _folded("Changes to the prompt", _fenced("\n".join(lines), "diff"))


def _version(subject: Subject) -> Iterator[str]:
    report, version = subject.report, subject.sheet.version
    yield f"## {escape(subject.prompt)} {subject.name}"
    yield escape(" · ".join((subject.model, subject.coverage, *version.tags)))
    yield version.note and f"Note: {escape(version.note)}"
    yield _table(tables.targets(report))
    yield _table(tables.metrics(tables.headline_metrics(report)))
    if (figures := report.classification) and figures.scored:
        yield escape(tables.accuracy_sentence(figures))
        yield _table(tables.classes(figures))
        yield _table(tables.confusions(figures))
        yield _table(tables.advice(report, figures))
    yield _table(tables.cliches(report))
    yield _table(tables.fallbacks(report))
    yield _folded("Histograms", _fenced("\n\n".join(map(_histogram, tables.charted(report)))))
    faulty = [result for result in report.results if fault_of(result)]
    yield _folded("Failures", _results(faulty))
    yield _folded("Answers that pass", _results([r for r in report.results if not fault_of(r)]))
    yield _folded("Prompt", _fenced(subject.wording))


def _results(results: Sequence[Result]) -> str:
    rows = [(r.case.id, input_of(r.case), r.answer.text, fault_of(r) or "ok") for r in results]
    return _table(Table(("Case", "Input", "Answer", "Result"), rows))


def _answers(results: Sequence[Result]) -> str:
    return " / ".join(result.answer.text or f"({result.cause})" for result in results)


def _histogram(histogram: Histogram) -> str:
    labels, tallest = histogram.scale.labels, max(histogram.counts)
    width = max(map(len, labels))
    lines = (
        f"{label:>{width}} {bar(count / tallest, _BAR_WIDTH)} {count or ''}".rstrip()
        for label, count in zip(labels, histogram.counts, strict=True)
    )
    return "\n".join((histogram.name, *lines))


def _table(table: Table, most: int = _MOST_ROWS) -> str:
    if not table.rows:
        return ""
    table = table.trimmed()
    rule = ["--:" if at in table.numeric else "---" for at in range(len(table.header))]
    cells = [[escape(_cut(cell, _LONGEST_CELL)) for cell in row] for row in table.rows[:most]]
    lines = [f"| {' | '.join(row)} |" for row in (map(escape, table.header), rule, *cells)]
    more = len(table.rows) - most
    return "\n".join(lines) + (f"\n\n… and {more:,} more." if more > 0 else "")


def _folded(title: str, content: str) -> str:
    return content and f"<details><summary>{title}</summary>\n\n{content}\n\n</details>"


def _fenced(text: str, language: str = "text") -> str:
    content = visible(_cut(text, _LONGEST_BLOCK))
    fence = "`" * max(3, max(map(len, re.findall("`+", content)), default=0) + 1)
    return content and f"{fence}{language}\n{content}\n{fence}"


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
