"""All versions at a glance, and the life of each cliché across them."""

from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from poncif.analysis.cliches.history import Cell
from poncif.analysis.report import Figures
from poncif.analysis.versions.history import HistoryRow
from poncif.display.edits import edit_summary
from poncif.display.entry import widest
from poncif.display.sections import Section, marked, on_two_lines, open_table, stacked
from poncif.display.style import (
    ACCENT,
    BAD,
    GOOD,
    MUTED,
    WARN,
    dotted,
    line,
    plain,
    sparkline,
    tick,
)
from poncif.engine.history import LoadedHistory, Timeline
from poncif.engine.lineage import line_of, version_before
from poncif.store.versions import Version
from poncif.text import listed, one_line, plural

_NAME_WIDTH = 8
_REMARKS_WIDTH = 24
_FIGURE_WIDTH = 7
_HEADER_WIDTH = 22
_MODEL_WIDTH = 40
_PATTERN_WIDTH = 28
_CELL_WIDTH = 7
_MOST_TRACES = 30
_MOST_NAMED = 5
_STATES = {
    "new": ("*", WARN),
    "persisting": ("", ""),
    "gone": ("✓", GOOD),
    "back": ("↺", f"bold {BAD}"),
}


class HistoryReport:
    def __init__(self, loaded: LoadedHistory) -> None:
        self._loaded = loaded

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from stacked(self._sections(options.max_width))

    def _sections(self, width: int) -> Iterator[Section]:
        summary = self._loaded.summary
        if summary.rows:
            yield "", self._versions(width)
        if len(self._loaded.lines.names) > 1 and summary.headline:
            yield f"{summary.headline[0]}, edits down and models across", self._models()
        if len(self._followed()) > 1 and (trends := self._trends(width)).row_count:
            yield "Trends", trends
        yield "", Group(*self._verdicts())

    def _followed(self) -> list[Version]:
        lines = self._loaded.lines
        return [v for v in self._loaded.versions if line_of(v.recipe) == lines.followed]

    def _models(self) -> Table:
        loaded, table = self._loaded, open_table()
        for name in loaded.lines.names.values():
            table.add_column(line(name, width=_MODEL_WIDTH), overflow="fold")

        def figure(version: Version | None) -> Text:
            if version is None:
                return Text()
            shown = _figure(loaded.figures(version), loaded.summary.headline[0])
            return Text.assemble((f"{version.name:<4}", MUTED), " ", shown)

        for edit in loaded.lines.edits:
            table.add_row(*(figure(edit.get(model)) for model in loaded.lines.names))
        return table

    def _versions(self, width: int) -> Table:
        loaded, table = self._loaded, open_table()
        table.add_column(no_wrap=True)
        headers = _headers(loaded.summary.headline, width - _NAME_WIDTH - _REMARKS_WIDTH)
        for header in headers.values():
            table.add_column(plain(header), justify="right", no_wrap=True)
        table.add_column(overflow="fold")
        rows = {row.number: row for row in loaded.summary.rows}
        earlier = None
        for version in loaded.versions:
            best, report = version.number == loaded.summary.best, loaded.figures(version)
            table.add_row(
                Text.assemble((version.name, "bold" if best else ""), (" ★" * best, WARN)),
                *(_figure(report, name) for name in headers),
                dotted(
                    [_remarks(version, rows.get(version.number or 0), earlier), self._edit(version)]
                ),
            )
            earlier = version
        return table

    def _edit(self, version: Version) -> Text:
        """What it changed in the text that it was made from, unless a reason says so."""
        parent = None if version.reason else version_before(version, self._loaded.versions)
        if parent is None or parent.recipe.wording == version.recipe.wording:
            return Text()
        return edit_summary(parent.recipe, version.recipe)

    def _trends(self, width: int) -> Table:
        loaded, grid = self._loaded, Table.grid(padding=(0, 2))
        summary = loaded.summary
        reports = [report for v in self._followed() if (report := loaded.figures(v))]
        room = max(8, width - widest(list(summary.headline), width // 3) - 34)
        grid.add_column(max_width=width // 3, overflow="fold")
        for name in summary.headline:
            having = [report for report in reports if report.value(name) is not None]
            if not having:
                continue
            first, last = (r.metrics[name].written for r in (having[0], having[-1]))
            series = summary.series(name)
            targets = having[-1].goal(name).targets
            goals = (t.text.removeprefix(t.metric).strip() for t in targets)
            grid.add_row(
                plain(name),
                Text("…" * (len(series) > room) + sparkline(series[-room:]), ACCENT),
                Text(f"{first} → {last}"),
                Text(", ".join(goals), MUTED),
            )
        return grid

    def _verdicts(self) -> Iterator[RenderableType]:
        loaded, summary = self._loaded, self._loaded.summary
        if not loaded.versions:
            yield Text("No run has finished yet, so there is no version.")
        elif not loaded.complete:
            yield Text("Still measuring.", MUTED)
        elif summary.best is None:
            yield Text("No version is best: none can be ranked.")
        elif len(loaded.versions) > 1:
            last, names = (
                self._followed()[-1].number == summary.best,
                [*loaded.lines.names.values()],
            )
            best = f"v{summary.best} is the best" + (f" on {names[0]}" if len(names) > 1 else "")
            words = f"{best} so far." if last else f"{best}: no later one clearly beats it."
            yield marked(Text("★", WARN), plain(words))
        yield from self._unranked()
        for plateau in summary.plateaus:
            yield marked(Text("⚠", WARN), plain(plateau.sentence))
        yield from (plain(note, MUTED) for note in summary.notes)
        if loaded.drafts:
            yield Text(f"Not shown: {plural(len(loaded.drafts), 'draft')}.", MUTED)

    def _unranked(self) -> Iterator[Text]:
        """The star must not seem to have beaten versions that sat out."""
        names: dict[str, list[str]] = {}
        for row in self._loaded.summary.rows:
            if row.unranked:
                names.setdefault(row.unranked, []).append(f"v{row.number}")
        for why, own in names.items():
            yield plain(f"Not ranked, since {why}: {listed(own, _MOST_NAMED)}.", MUTED)


def _headers(names: tuple[str, ...], room: int) -> dict[str, str]:
    """The metrics that get a column. Their names take two lines when they must."""
    whole = {name: one_line(name, _HEADER_WIDTH) for name in names}
    if sum(map(_column_width, whole.values())) <= room:
        return whole
    headers: dict[str, str] = {}
    for name, header in whole.items():
        narrowest = on_two_lines(header) if len(header) > _FIGURE_WIDTH else header
        room -= _column_width(narrowest)
        if room < 0 and headers:
            break
        headers[name] = narrowest
    return headers


def _column_width(header: str) -> int:
    return max(_FIGURE_WIDTH, widest(header.split("\n"), 2 * _HEADER_WIDTH)) + 2


def _figure(report: Figures | None, name: str) -> Text:
    if report is None or report.value(name) is None:
        return Text("–", MUTED)
    figure = Text(report.metrics[name].written)
    met = [status.met for status in report.targets if status.metric and status.metric.name == name]
    return Text.assemble(figure, " ", tick(all(met))) if met else figure


def _remarks(version: Version, row: HistoryRow | None, earlier: Version | None) -> Text:
    model, program = version.model, version.recipe.generation.program
    switched = earlier is not None and earlier.model != model
    edited = earlier and not switched and earlier.recipe.generation.program not in ("", program)
    remarks = [
        Text(version.content_id, MUTED),
        line(" ".join(f"#{tag}" for tag in version.tags), "magenta"),
        line(version.note, "italic"),
        line(version.reason, "italic"),
        line(f"on {model}" if switched else "", ACCENT, 60),
        Text("program changed" if edited else "", ACCENT),
        Text(f"{row.missing:,} missing" if row and row.missing else "", WARN),
        line(row.problem if row else "", MUTED),
    ]
    return dotted(remarks)


class TimelineTable:
    """Clichés down, versions across. Where not all fit, the latest versions."""

    def __init__(self, timeline: Timeline, *, fills: bool = False) -> None:
        self._timeline, self._fills = timeline, fills

    @staticmethod
    def versions_in(width: int) -> int:
        return max(1, (width - _PATTERN_WIDTH) // _CELL_WIDTH)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        timeline = self._timeline
        room = options.max_width - _PATTERN_WIDTH
        fit = self.versions_in(options.max_width)
        traces = [t for t in timeline.traces if any(c.state in _STATES for c in t.cells[-fit:])]
        if not traces:
            yield Text("No cliché was found in these versions.", MUTED)
            return
        ranked = sorted(traces, key=lambda t: (not t.leads, -max(map(_share, t.cells))))
        widespread = ranked[:_MOST_TRACES]
        rarer = len(traces) - len(widespread)
        traces = [trace for trace in traces if trace in widespread]
        worded = _width_in_words([trace.cells[-fit:] for trace in traces]) <= room
        table = open_table()
        table.expand = self._fills
        table.add_column(overflow="fold")
        for name in timeline.names[-fit:]:
            table.add_column(Text(name), justify="right", no_wrap=True)
        for trace in traces:
            table.add_row(plain(trace.pattern), *(_cell(c, worded) for c in trace.cells[-fit:]))
        yield table
        marks = {state: mark for state, mark in _STATES.items() if mark[0] and not worded}
        key = [Text.assemble(mark, (f" {state}", MUTED)) for state, mark in marks.items()]
        yield Text("  ").join([Text("Share of answers that use it.", MUTED), *key])
        earlier = timeline.earlier + max(0, len(timeline.names) - fit)
        hidden = [plural(earlier, "earlier version")] * bool(earlier)
        hidden += [plural(rarer, "rarer cliché")] * bool(rarer)
        if hidden:
            yield Text(f"Not shown: {' and '.join(hidden)}.", MUTED)


def _share(cell: Cell) -> float:
    return cell.count / cell.total if cell.total else 0.0


def _width_in_words(rows: list[Sequence[Cell]]) -> int:
    columns = zip(*rows, strict=True)
    return sum(max(4, *(len(_cell(cell, True)) for cell in column)) + 2 for column in columns)


def _cell(cell: Cell, worded: bool) -> Text:
    if cell.state not in _STATES:
        return Text("·" if cell.total else "", MUTED)
    mark, style = _STATES[cell.state]
    share = "" if cell.state == "gone" else f"{_share(cell):.0%}"
    return Text(f"{cell.state} {share}".strip() if worded and mark else mark + share, style)
