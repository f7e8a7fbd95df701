"""The report of several runs: one table, and for each prompt the model to choose."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from poncif.analysis.versions.grid import CONFIDENCE, MARGIN, RISK, Contender, Grid
from poncif.display.style import BAD, GOOD, MUTED, WARN, plain, tick
from poncif.engine.sheet import Sheet
from poncif.report.blocks import Block, Cell, Line, Outline, Section, Sentence, Table
from poncif.text import listed, plural
from poncif.units import dollars, in_unit

_STYLES = {"no worse": GOOD, "worse": BAD, "can't tell": WARN, "left out": MUTED}
_POINTS = f"{MARGIN * 100:.0f} points"

PromptGrid = tuple[str, Grid, Sequence[Sheet]]
"""A prompt's name, its grid, and the sheet of each entry."""


def grid_document(prompts: Sequence[PromptGrid]) -> Outline:
    metrics = list(dict.fromkeys(grid.metric for _, grid, _ in prompts))
    several, lines = len(prompts) > 1, []
    blocks: list[Block] = []
    misses: list[Block] = []
    for prompt, grid, sheets in prompts:
        for entry, sheet in zip(grid.entries, sheets, strict=True):
            name = f"{prompt} {sheet.version.name}" if several else sheet.version.name
            lines.append(Line([name, *_cells(entry, grid, named=len(metrics) > 1)]))
            misses += _misses(f"{name} on {entry.model}", entry)
        if len(grid.entries) > 1:
            about = f"{prompt}: " if several else ""
            blocks.append(Sentence(plain(about + conclusion(grid), "bold")))
            reasons = (f"{entry.model}: {entry.reason}." for entry in grid.entries if entry.reason)
            blocks += (Sentence(plain(reason, MUTED)) for reason in reasons)
    if any(grid.measures for _, grid, _ in prompts):
        blocks.append(Sentence(plain(_method(prompts), MUTED)))
    quality = metrics[0] if len(metrics) == 1 else "quality"
    header = ("", "model", quality, f"({CONFIDENCE:.0%})", "targets", "1,000 cases")
    table = Table((*header, "median", "p95", ""), lines, (2, 5, 6, 7), optional=(4, 7))
    return Outline(
        _title(prompts),
        [Section("", [table]), Section("Missed targets", misses), Section("", blocks)],
    )


def conclusion(grid: Grid) -> str:
    """Which model to choose, or why the cases do not say."""
    if sum(entry.standing != "left out" for entry in grid.entries) < 2 and not grid.no_worse:
        return "The cases can't tell: too few of the models have answers to compare."
    if not grid.measures:
        return "The cases can't tell: nothing measures quality. Add a check, a judge or labels."
    if not grid.no_worse:
        return "The cases can't tell: no model is shown to be no worse than the others."
    return " ".join(_choice(grid))


def _choice(grid: Grid) -> Iterator[str]:
    cheapest = grid.cheapest
    unpriced = listed([entry.model for entry in grid.no_worse if entry.cost is None])
    if cheapest:
        yield f"{cheapest.model} is the cheapest model that is shown to be no worse."
    if unpriced:
        yield f"Shown to be no worse, at a price that is not known: {unpriced}."
    price = cheapest.cost if cheapest else None
    undecided = [
        entry.model
        for entry in grid.entries
        if entry.standing == "can't tell" and (price is None or (entry.cost or 0) < price)
    ]
    if undecided:
        yield f"The cases can't tell whether {listed(undecided)} would do too; more cases may."


def _method(prompts: Sequence[PromptGrid]) -> str:
    measures = list(dict.fromkeys(name for _, grid, _ in prompts for name in grid.measures))
    return (
        f"No worse: at most {_POINTS} in 100 behind any other model on {listed(measures)}, on the"
        f" same cases, with a {RISK:.0%} risk shared among the models. A lost answer counts as"
        " wrong."
    )


def _cells(entry: Contender, grid: Grid, *, named: bool) -> list[Cell]:
    report = entry.report
    metric = report.metrics.get(grid.metric)
    figure = metric.written if metric else "–"
    ends = "–".join(map(metric.spec.write, entry.interval or ())) if metric else ""
    met = f" {sum(status.met for status in report.targets)} of {len(report.targets)}"
    verdict = Text()
    if grid.measures:
        mark = "★ " if entry is grid.cheapest else ""
        verdict = Text(mark + entry.standing, _STYLES[entry.standing])
    if lost := report.count("error") + report.missing:
        verdict.append(f"{', ' if verdict else ''}{lost:,} unanswered", WARN)
    return [
        plain(entry.model, "bold" if entry is grid.cheapest else ""),
        f"{grid.metric} {figure}" if named else figure,
        Text(f"({ends.replace('%–', '–')})" if ends else "", MUTED),
        Text.assemble(tick(report.targets_met and not lost), met) if report.targets else Text(),
        dollars(entry.cost),
        in_unit("seconds", entry.median),
        in_unit("seconds", entry.p95),
        verdict,
    ]


def _misses(name: str, entry: Contender) -> Iterator[Sentence]:
    for status in entry.report.targets:
        if not status.met:
            figure = status.metric.written if status.metric else "–"
            words = plain(f" {name}: {status.target.text} ({figure})")
            yield Sentence(Text.assemble(tick(False), words))


def _title(prompts: Sequence[PromptGrid]) -> str:
    name, grid, sheets = prompts[0]
    models = plural(len(grid.entries), "model")
    if len(prompts) > 1:
        return plural(len(prompts), "prompt") + (f" on {models}" if len(grid.entries) > 1 else "")
    cases = len({row.case.key for row in sheets[0].rows})
    return f"{name} on {models}, {plural(cases, 'case')}"
