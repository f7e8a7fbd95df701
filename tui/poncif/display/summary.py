"""The targets and the main figures, a line each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.cliches import cliche_line, matching
from poncif.display.entry import Entry, Selection, cell, widest
from poncif.display.figures import (
    BAD,
    MUTED,
    WARN,
    dollars,
    dotted,
    in_units,
    line,
    number,
    percent,
    tick,
)
from poncif.text import plural

if TYPE_CHECKING:
    from poncif.analysis.classification.figures import Classification
    from poncif.analysis.report import Report
    from poncif.analysis.result import Result
    from poncif.analysis.run_cliches import Cliche
    from poncif.analysis.targets import TargetStatus

_LABEL_WIDTH = 10
_MOST_CAUSES = 4


def target_entries(report: Report) -> list[Entry]:
    """`✓ fallback_rate  0%  < 5%`, in aligned columns."""
    statuses = report.targets
    names = [status.target.metric for status in statuses]
    values = [in_units(s.metric, s.value) if s.metric else "–" for s in statuses]
    goals = [s.target.text[s.target.text.rfind(s.target.comparator[0]) :] for s in statuses]
    return [
        Entry(
            Text.assemble(
                Text("·", MUTED) if status.value is None else tick(status.met),
                " ",
                cell(name, widest(names, 28)),
                "  ",
                cell(value, widest(values, 12), "bold", right=True),
                "  ",
                cell(goal, widest(goals, 14), MUTED),
            ),
            _against(status),
        )
        for status, name, value, goal in zip(statuses, names, values, goals, strict=True)
    ]


def _against(status: TargetStatus) -> Selection | None:
    """The answers that pull a metric away from its target."""
    metric, target = status.metric, status.target
    if metric is None or metric.kind in ("variance", "count", "total"):
        return None

    def pulls_away(result: Result) -> bool:
        value = metric.observe(result)
        return value is not None and not target.holds(value)

    return Selection(f"against {target.text}", pulls_away)


def figure_entries(report: Report) -> list[Entry]:
    if not report.results:
        return []
    main = _accuracy(report.classification) if report.classification else _lengths(report)
    return [*main, *_numbers(report), *_fallbacks(report), *_quality(report), _calls(report)]


def cliche_entry(cliche: Cliche) -> Entry:
    origin = Text(cliche.origin, WARN)
    return _entry("cliché", cliche_line(cliche), origin, selection=matching(cliche))


def _entry(label: str, *parts: Text | str, selection: Selection | None = None) -> Entry:
    figures = dotted(part if isinstance(part, Text) else line(part) for part in parts)
    return Entry(Text.assemble(cell(label, _LABEL_WIDTH, MUTED), " ", figures), selection)


def _named(name: str, value: str) -> Text:
    return Text.assemble(line(name), " ", (value, "bold"))


def _accuracy(figures: Classification) -> Iterator[Entry]:
    if figures.scored:
        low, high = figures.interval
        yield _entry(
            "accuracy",
            Text.assemble(
                (percent(figures.accuracy), "bold"),
                f" ({low * 100:.0f}–{high:.0%}) {figures.right:,}/{figures.scored:,}",
            ),
            _named("majority baseline", percent(figures.majority_baseline)),
            _named("macro F1", f"{figures.macro_f1:.2f}"),
            selection=Selection("wrong", lambda result: result.correct is False),
        )
    if figures.scored and not figures.beats_baseline:
        yield _entry("", line(f"⚠ no better than always saying {figures.majority_label}", WARN))
    if figures.strict_failures:
        chatty = f"a strict comparison would fail {plural(figures.strict_failures, 'right answer')}"
        yield _entry("reading", chatty, selection=Selection("right, but not exact", _is_chatty))
    if figures.unlabelled or figures.in_prompt:
        yield _entry(
            "left out",
            f"{figures.unlabelled:,} with no expected label" if figures.unlabelled else "",
            f"{figures.in_prompt:,} quoted in the prompt" if figures.in_prompt else "",
            selection=Selection("left out", lambda r: r.in_prompt or not r.case.expected),
        )


def _is_chatty(result: Result) -> bool:
    return bool(result.correct) and result.answer.text.strip() != result.label


def _lengths(report: Report) -> Iterator[Entry]:
    means = {spec.name: report.value(f"{spec.name}.length.mean") for spec in report.fields}
    lengths = [_named(name, number(mean)) for name, mean in means.items() if mean is not None]
    if list(means) == ["text"] and lengths:
        longest = _named("max", number(report.value("text.length.max")))
        yield _entry("length", _named("mean", number(means["text"])), longest + " characters")
    elif lengths:
        yield _entry("length", *lengths)


def _numbers(report: Report) -> Iterator[Entry]:
    for histogram in report.histograms:
        name = histogram.name
        if histogram.spec.kind in ("number", "boolean") and any(histogram.counts):
            yield _entry(
                name,
                _named("mean", number(report.value(f"{name}.mean"))),
                _named("variance", number(report.value(f"{name}.variance"))),
                Text(histogram.finding, WARN),
                Text(_partly(report, f"{name}.mean"), WARN),
            )


def _partly(report: Report, name: str) -> str:
    """Undeclared fields may be missing from answers that are still valid."""
    size, valid = report.metrics[name].size, report.count("ok")
    return f"in only {size:,} of {valid:,} answers" if size < valid else ""


def _fallbacks(report: Report) -> Iterator[Entry]:
    total, valid = len(report.results), report.count("ok")
    if valid == total:
        yield _entry("fallbacks", f"none of {total:,}")
        return
    basis = (
        f"the score rests on {report.classification.scored:,}"
        if report.classification
        else f"averages rest on {valid:,} of {total:,}"
    )
    everything = Selection("fallbacks", lambda result: result.status != "ok")
    failed = Text(f"{total - valid:,}/{total:,}", f"bold {WARN}")
    yield _entry("fallbacks", failed, basis, selection=everything)
    for (status, cause), count in report.fallbacks.most_common(_MOST_CAUSES):
        heading = Text(f"{count:,} {status}: ", BAD if status == "error" else WARN)
        yield _entry("", Text.assemble(heading, line(cause)), selection=_caused_by(cause))


def _caused_by(cause: str) -> Selection:
    return Selection(cause, lambda result: result.cause == cause)


def _quality(report: Report) -> Iterator[Entry]:
    from poncif.analysis.versions.preference import judge_agreement

    rated = report.metrics["rating.up_rate"]
    if rated.size:
        up = _named("up", percent(rated.value))
        selection = Selection("rated", lambda result: result.rating is not None)
        yield _entry("ratings", up, f"{rated.size:,} rated", selection=selection)
    if (judged := report.metrics.get("judge.mean")) and report.count("ok"):
        agreement = judge_agreement(report.results)
        mean = _named("mean", number(judged.value))
        scored = f"{judged.size:,} of {report.count('ok'):,} scored"
        yield _entry("judge", mean, scored, agreement.sentence if agreement else "")
    if checks := report.scoring.checks:
        rates = (_named(name, percent(report.value(f"check.{name}"))) for name in checks)
        failing = Selection("failing a check", lambda result: not all(result.checks.values()))
        yield _entry("checks", *rates, selection=failing)


def _calls(report: Report) -> Entry:
    duration, cost = report.value("duration.mean"), report.value("cost")
    tokens_in, tokens_out = report.value("tokens.in"), report.value("tokens.out")
    return _entry(
        "calls",
        f"{duration:.2f} s each" if duration is not None else "",
        f"{number(tokens_in)} tokens in, {number(tokens_out)} out" if tokens_in else "",
        f"cost {dollars(cost)}" if cost is not None else "cost not known",
    )
