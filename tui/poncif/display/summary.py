"""The targets and the main figures, a line each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from poncif.display.cliches import cliche_line, matching
from poncif.display.entry import Entry, Selection, cell, widest
from poncif.display.style import BAD, MUTED, WARN, dotted, line, tick
from poncif.scoring.result import LABEL, LABELS, MATCH
from poncif.scoring.slices import is_in
from poncif.text import plural
from poncif.units import dollars, number, percent

if TYPE_CHECKING:
    from poncif.analysis.classification.figures import Classification
    from poncif.analysis.report import Report
    from poncif.analysis.run_cliches import Cliche
    from poncif.analysis.table import Metric
    from poncif.analysis.targets import TargetStatus
    from poncif.scoring.result import Result

LABEL_WIDTH = 10
_MOST_CAUSES = 4


def target_entries(report: Report) -> list[Entry]:
    """`✓ fallback_rate  0%  < 5%`, in aligned columns."""
    statuses = report.targets
    names = [status.target.metric for status in statuses]
    values = [status.metric.written if status.metric else "–" for status in statuses]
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
            against(status, report),
        )
        for status, name, value, goal in zip(statuses, names, values, goals, strict=True)
    ]


def against(status: TargetStatus, report: Report) -> Selection | None:
    """The answers that pull a metric away from its target."""
    metric, target = status.metric, status.target
    if metric is None or metric.spec.role == "count":
        return None
    spec = metric.spec
    if spec.statistic in ("variance", "total"):
        return None

    def misses(result: Result) -> bool:
        if spec.slice and not is_in(result.case, *spec.slice):
            return False
        if spec.label and (score := result.scores.get(spec.score)):
            sides = {"recall": score.wanted, "precision": score.got}
            if spec.label not in sides.get(spec.statistic, (*score.wanted, *score.got)):
                return False
        value = report.table.value_of(spec.score, result)
        return value is not None and not target.holds(value)

    return Selection(f"against {target.text}", misses)


class Figure(NamedTuple):
    """A line of the summary."""

    topic: str
    words: Text
    selection: Selection | None

    @property
    def entry(self) -> Entry:
        text = Text.assemble(cell(self.topic, LABEL_WIDTH, MUTED), " ", self.words)
        return Entry(text, self.selection)


def main_figures(report: Report) -> list[Figure]:
    if not report.results:
        return []
    if report.classification:
        main = [*_accuracy(report.classification), *_reading(report), *_numbers(report)]
    elif report.scoring.task == "generate":
        main = [*_lengths(report), *_numbers(report)]
    else:
        main = [*_exactness(report), *_reading(report)]
    return [*main, *_fallbacks(report), *_quality(report), _calls(report)]


def cliche_entry(cliche: Cliche) -> Entry:
    origin = Text(cliche.origin, WARN)
    return _figure("cliché", cliche_line(cliche), origin, selection=matching(cliche)).entry


def _figure(label: str, *parts: Text | str, selection: Selection | None = None) -> Figure:
    words = dotted(part if isinstance(part, Text) else line(part) for part in parts)
    return Figure(label, words, selection)


def _named(name: str, value: str) -> Text:
    return Text.assemble(line(name), " ", (value, "bold"))


def _accuracy(figures: Classification) -> Iterator[Figure]:
    if figures.scored:
        low, high = figures.interval
        yield _figure(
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
        yield _figure("", line(f"⚠ no better than always saying {figures.majority_label}", WARN))
    if figures.unlabelled or figures.in_prompt:
        yield _figure(
            "left out",
            f"{figures.unlabelled:,} with no expected label" if figures.unlabelled else "",
            f"{figures.in_prompt:,} quoted in the prompt" if figures.in_prompt else "",
            selection=Selection("left out", lambda r: r.in_prompt or not r.case.expected),
        )


def _exactness(report: Report) -> Iterator[Figure]:
    """Where values or sets of labels are expected."""
    from poncif.analysis.versions.differences import interval

    metric = report.metrics["accuracy"]
    if metric.value is not None and (column := report.column(metric.name)):
        low, high = (interval(column, 0.95) if column.cases > 1 else None) or (0, 1)
        right = f"{round(metric.value * metric.size):,}/{metric.size:,}"
        words = Text.assemble((metric.written, "bold"), f" ({low * 100:.0f}–{high:.0%}) {right}")
        whole = "the exact set" if report.scoring.task == "multilabel" else ""
        whole = "all fields right" if report.scoring.expecting.fields else whole
        others = (report.metrics.get(name) for name in ("micro_f1", "macro_f1"))
        f1s = (_named(each.name.replace("_f1", " F1"), each.written) for each in others if each)
        wrong = Selection("wrong", lambda result: result.correct is False)
        yield _figure("accuracy", words, Text(whole, MUTED), *f1s, selection=wrong)
    if quoted := sum(result.in_prompt for result in report.results):
        selection = Selection("left out", lambda result: result.in_prompt)
        yield _figure("left out", f"{quoted:,} quoted in the prompt", selection=selection)


def _reading(report: Report) -> Iterator[Figure]:
    """A label that was found in sentences is the likeliest to be misread."""
    parts, selection = [], Selection("right, but not exact", _is_chatty)
    if count := sum(result.from_prose for result in report.results):
        parts.append(f"{count:,} of {len(report.results):,} read from prose")
        selection = Selection("read from prose", lambda result: result.from_prose)
    if report.classification and (strict := report.classification.strict_failures):
        parts.append(f"a strict comparison would fail {plural(strict, 'right answer')}")
    if parts:
        yield _figure("reading", *parts, selection=selection)


def _is_chatty(result: Result) -> bool:
    return bool(result.correct) and result.is_wordy


def _lengths(report: Report) -> Iterator[Figure]:
    means = {spec.name: report.value(f"{spec.name}.length.mean") for spec in report.fields}
    lengths = [_named(name, number(mean)) for name, mean in means.items() if mean is not None]
    if list(means) == ["text"] and lengths:
        longest = _named("max", number(report.value("text.length.max")))
        yield _figure("length", _named("mean", number(means["text"])), longest + " characters")
    elif lengths:
        yield _figure("length", *lengths)


def _numbers(report: Report) -> Iterator[Figure]:
    for histogram in report.histograms:
        name = histogram.name
        if histogram.spec.kind in ("number", "boolean") and any(histogram.counts):
            yield _figure(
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


def _fallbacks(report: Report) -> Iterator[Figure]:
    total, valid = len(report.results), report.count("ok")
    if valid == total:
        yield _figure("fallbacks", f"none of {total:,}")
        return
    basis = (
        f"the score rests on {report.classification.scored:,}"
        if report.classification
        else "they count as wrong, but for failed calls"
        if report.scoring.task != "generate"
        else f"averages rest on {valid:,} of {total:,}"
    )
    everything = Selection("fallbacks", lambda result: result.status != "ok")
    failed = Text(f"{total - valid:,}/{total:,}", f"bold {WARN}")
    yield _figure("fallbacks", failed, basis, selection=everything)
    for (status, cause), count in report.fallbacks.most_common(_MOST_CAUSES):
        heading = Text(f"{count:,} {status}: ", BAD if status == "error" else WARN)
        yield _figure("", Text.assemble(heading, line(cause)), selection=_caused_by(cause))


def _caused_by(cause: str) -> Selection:
    return Selection(cause, lambda result: result.cause == cause)


def _quality(report: Report) -> Iterator[Figure]:
    """The ratings, then each metric of the scores that answers keep: judges, checks and others."""
    for metric in (report.metrics[name] for name in report.named("opinion")):
        selection = Selection("rated", lambda result: result.rating is not None)
        up = _named("up", metric.written)
        yield _figure("ratings", up, f"{metric.size:,} rated", selection=selection)
    kept = {name for result in report.results for name in result.scores} - {LABEL, LABELS, MATCH}
    for metric in report.metrics.values():
        if metric.spec.score in kept and metric.spec.role == "quality":
            yield from _scored(metric, report)


def _scored(metric: Metric, report: Report) -> Iterator[Figure]:
    from poncif.analysis.versions.preference import judge_agreement

    name, whole = metric.spec.score, metric.size + metric.unscored
    topic, _, rest = metric.name.partition(".")
    size = Text(f"{metric.size:,} of {whole:,} scored", WARN if metric.unscored else MUTED)
    best = metric.spec.bounds[1] if metric.spec.bounds else None

    def falls_short(result: Result) -> bool:
        if (score := result.scores.get(name)) is None:
            return False
        return score.value != best if score.passed is None else not score.passed

    value = _named(rest, metric.written) if rest else Text(metric.written, "bold")
    yield _figure(topic, value, size, selection=Selection(f"short on {name}", falls_short))
    if metric.spec.scale and (agreement := judge_agreement(report.results, name)):
        yield _figure("", agreement.sentence)


def _calls(report: Report) -> Figure:
    duration, cost = report.value("duration.mean"), report.value("cost")
    tokens_in, tokens_out = report.value("tokens.in"), report.value("tokens.out")
    return _figure(
        "calls",
        f"{duration:.2f} s each" if duration is not None else "",
        f"{number(tokens_in)} tokens in, {number(tokens_out)} out" if tokens_in else "",
        f"cost {dollars(cost)}" if cost is not None else "cost not known",
    )
