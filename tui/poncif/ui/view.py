"""All that the panes show of one version, worked out away from the UI thread."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace

from poncif.analysis.classification.advice import Advice
from poncif.analysis.mistakes import advice_for
from poncif.analysis.report import Report, build_report
from poncif.analysis.run_cliches import count_pattern
from poncif.analysis.targets import target_statuses
from poncif.analysis.versions.certainty import caveat
from poncif.analysis.versions.change import Change, compare_metric
from poncif.analysis.versions.compare import without_empty_gains
from poncif.display.cliches import parsed
from poncif.display.entry import Entry
from poncif.display.grades import Grades, grades_of
from poncif.display.problems import review_entries
from poncif.display.slices import slice_figures
from poncif.display.summary import main_figures
from poncif.engine.reviewed import trust_in_judges
from poncif.engine.search import search_cliches
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.scoring.fields import text_fields
from poncif.store.versions import Version
from poncif.ui.column_filter import ColumnFilter

# Below this share of the earlier version's answers, a pattern was not yet a cliché.
_RARE = 0.1
_CASES_REMEMBERED = 20_000
_MOST_CASES_READ_AHEAD = 5_000


@dataclass(frozen=True, slots=True)
class View:
    sheet: Sheet
    report: Report
    figures: list[Entry]
    grades: Grades | None
    caveats: list[str] = field(default_factory=list)
    """For each target: that it is met but not established, or nothing."""
    changes: dict[str, Change] = field(default_factory=dict)
    """Of each target's metric since the version that it was made from."""
    previous: str = ""
    """That version's name."""
    new_cliches: frozenset[str] = frozenset()
    advice: list[Advice] = field(default_factory=list)
    reviews: list[Entry] = field(default_factory=list)
    """The tags, and how far the judges agree with them."""
    doubted: frozenset[str] = frozenset()
    """The scores of the judges that contradict the user."""


def _entries(report: Report) -> list[Entry]:
    return [figure.entry for figure in (*main_figures(report), *slice_figures(report))]


def first_look(sheet: Sheet) -> View:
    """The quick part, to paint at once."""
    report = sheet.report(search=False)
    return View(sheet, report, _entries(report), grades_of(report))


def refreshed(view: View) -> View:
    """The quick part made anew, with the clichés that were last found."""
    old, new = view.report, view.sheet.report(search=False)
    unsearched = (name for name, metric in new.metrics.items() if metric.value is None)
    metrics = new.metrics | {name: old.metrics[name] for name in unsearched if name in old.metrics}
    targets = target_statuses(new.scoring.targets, metrics)
    report = replace(
        new, metrics=metrics, targets=targets, cliches=old.cliches, searched=old.searched
    )
    return View(view.sheet, report, _entries(report), grades_of(report), advice=view.advice)


def filtered(view: View, by: ColumnFilter) -> View:
    """The figures of only those cases. Blocks."""
    sheet = view.sheet
    rows = [row for row in sheet.rows if by.holds(row.case)]
    results = [result for row in rows if (result := row.result)]
    missing = len(rows) - len(results)
    found = search_cliches(results, sheet.grader.scoring, sheet.version, None)
    report = build_report(results, sheet.grader, sheet.source, missing=missing, discoveries=found)
    caveats = [caveat(status, report) for status in report.targets]
    figures, grades = _entries(report), grades_of(report)
    return View(sheet, report, figures, grades, caveats, advice=advice_for(report))


class Views:
    """Remembers what is slow to make again: the last versions looked at, and the one before."""

    def __init__(self) -> None:
        self._seen: dict[int, asyncio.Future[View]] = {}
        self._previous: tuple[object, Report] | None = None

    def forget(self) -> None:
        self._seen = {}

    async def of_stored(self, workspace: Workspace, version: Version) -> View:
        """Cancelling leaves the work running, for the next call to pick up."""
        view = self._seen.pop(version.id, None) or asyncio.get_running_loop().run_in_executor(
            None, lambda: first_look(workspace.sheet(version))
        )
        self._seen[version.id] = view
        while len(self._seen) > max(1, _CASES_REMEMBERED // max(1, len(workspace.project.cases))):
            del self._seen[next(iter(self._seen))]
        return await asyncio.shield(view)

    async def read_ahead(self, workspace: Workspace, version: Version) -> None:
        if len(workspace.project.cases) <= _MOST_CASES_READ_AHEAD:
            with suppress(PoncifError):  # it shows if the user gets there
                await self.of_stored(workspace, version)

    def full(self, workspace: Workspace, sheet: Sheet) -> View:
        """Blocks."""
        if (version := workspace.version_before(sheet.version)) is None:
            return _full_view(sheet, None, "")
        key = (version.id, version.last_run, id(sheet.project))
        if self._previous is None or self._previous[0] != key:
            self._previous = (key, workspace.sheet(version).report())
        return _full_view(sheet, self._previous[1], version.name)


def _full_view(sheet: Sheet, previous: Report | None, name: str) -> View:
    report = sheet.report()
    trusts = trust_in_judges(sheet)
    return View(
        sheet,
        report,
        _entries(report),
        grades_of(report),
        caveats=[caveat(status, report) for status in report.targets],
        changes=_changes(previous, report) if previous else {},
        previous=name,
        new_cliches=_new_cliches(previous, report) if previous else frozenset(),
        advice=advice_for(report),
        reviews=review_entries(report.results, trusts),
        doubted=frozenset(trust.score for trust in trusts if trust.objection),
    )


def _changes(previous: Report, report: Report) -> dict[str, Change]:
    found = filter(None, (compare_metric(previous, report, name) for name in report.targeted))
    return {change.name: change for change in without_empty_gains(list(found), previous, report)}


def _new_cliches(previous: Report, report: Report) -> frozenset[str]:
    fields = text_fields(previous.fields)
    return frozenset(
        cliche.pattern
        for cliche in report.cliches
        if cliche.discovered
        and previous.count("ok")
        and count_pattern(parsed(cliche.pattern), previous.results, fields).share < _RARE
    )
