"""A run against its baseline: a stored version, or the prompt as a git commit has it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from poncif.analysis.report import Report
from poncif.analysis.versions.change import FEWEST_CASES, Change
from poncif.analysis.versions.compare import Comparison, compare, not_compared, regressions
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.committed import NewPromptError, UnfitPromptError, committed_project
from poncif.project.git import Checkout, GitError, commit_named, repository_of
from poncif.project.project import Project
from poncif.text import listed, plural

State = Literal["passed", "regressed", "unchanged", "new", "unfit", "uncompared"]

_ENOUGH_SHARED = 10


@dataclass(frozen=True, slots=True)
class Verdict:
    baseline: str
    state: State
    sentences: list[str]
    commit: str | None = None
    comparison: Comparison | None = None
    worse: list[Change] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def is_plain_pass(self) -> bool:
        return self.state in ("passed", "unchanged")


class Checkouts:
    """The commit that a ref names in each repository, copied once. Close it."""

    def __init__(self, ref: str) -> None:
        self._ref = ref
        self._open: dict[Path, Checkout] = {}

    def beside(self, prompt: Path) -> Checkout | None:
        root = repository_of(prompt)
        if root not in self._open and (commit := commit_named(root, self._ref)):
            self._open[root] = Checkout(root, commit)
        return self._open.get(root)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()


class Gate:
    """Make it before the run, so that `--fresh` is compared with the samples that it replaces."""

    def __init__(self, workspace: Workspace, sheet: Sheet, name: str, checkouts: Checkouts) -> None:
        self.name = name
        self.project: Project | None = None
        """The commit's. Its `pending` must be settled before `prepare`."""
        self.to_run: Sheet | None = None
        """The commit's version, where it is not the one under test."""
        self._workspace, self._sheet = workspace, sheet
        self._before: Sheet | None = None
        self._settled: Verdict | None = None
        self._commit: str | None = None
        try:
            version = workspace.version(name)
        except PoncifError as no_version:
            self._read_commit(_checkout(name, workspace.path, checkouts, no_version))
        else:
            stored = workspace.sheet(version, self._sheet.cases)
            self._read_stored(stored.before_its_draw(under_test=version.id == sheet.version.id))

    def prepare(self) -> None:
        """Lay the commit's version out on the cases."""
        if self.project is None:
            return
        try:
            sheet = self._workspace.live_sheet(self.project, self._sheet.cases)
        except PoncifError as error:
            self._settle_unfit(error)
            return
        reason = f"the baseline {self.name}, at {(self._commit or '')[:7]}"
        if not sheet.version.id:
            sheet.version = replace(sheet.version, reason=reason, parent=None)
        if sheet.version.recipe != self._sheet.version.recipe:
            self.to_run = sheet
            return
        sheet = sheet.before_its_draw(under_test=True)
        if not any(row.needs_call for row in sheet.rows):
            self._before = sheet

    def to_judge(self, *, fresh: bool) -> Sheet | None:
        """A baseline of stored answers, if today's judges have yet to score some."""
        sheet = self._before
        if sheet is None or (sheet.version.id == self._sheet.version.id and not fresh):
            return None
        return sheet if sheet.questions.load(sheet.rows) else None

    def verdict(self, report: Report) -> Verdict:
        """`report` is that of the run under test."""
        if self._settled:
            return self._settled
        earlier = self.to_run or self._before
        before = Measured(earlier, earlier.report()) if earlier else None
        notices = list(self.project.notices) if self.project else []
        if self.project and not self.to_run and not _other_answers(before, report):
            same = f"It sends the same requests as at {self.name}."
            return Verdict(self.name, "unchanged", [same], self._commit, notices=notices)
        assert before
        recipes = before.sheet.version.recipe, self._sheet.version.recipe
        names = self.name, self._sheet.version.name
        after = self._by_earlier_checks(report)
        comparison = compare(before.report, after, names=names, recipes=recipes)
        worse = regressions(comparison)
        notices += self._doubts(before, comparison)
        state, sentences = self._outcome(comparison, worse)
        return Verdict(self.name, state, sentences, self._commit, comparison, worse, notices)

    def _read_stored(self, sheet: Sheet) -> None:
        report = sheet.report()
        cases = len(self._sheet.cases)
        answered = len({result.case.key for result in report.results if result.status != "error"})
        # A gate that cannot fail must not pass.
        if answered < max(FEWEST_CASES, min(_ENOUGH_SHARED, cases / 2)):
            few = f"answers on only {answered:,} of these {cases:,} cases: too few to compare"
            raise PoncifError(
                f"The baseline {self.name} has {few if answered else 'no answers on these cases'}.",
                hint="Choose another version, or the cases that it ran on.",
                path=self._workspace.path,
            )
        self._before = sheet

    def _read_commit(self, checkout: Checkout) -> None:
        self._commit = checkout.commit
        today, overrides = self._sheet.project, self._workspace.overrides
        try:
            self.project = committed_project(today, overrides, checkout, self.name)
        except NewPromptError as error:
            self._settle("new", error.message)
        except UnfitPromptError as error:
            self._settle_unfit(error)

    def _settle_unfit(self, error: PoncifError) -> None:
        self._settle("unfit", f"The text at {self.name} no longer fits the cases. {error.message}")

    def _settle(self, state: State, why: str) -> None:
        self._settled = Verdict(self.name, state, [f"{why} Nothing was compared."], self._commit)

    def _by_earlier_checks(self, report: Report) -> Report:
        """Measured by the commit's checks too, or weakening one would hide what it caught."""
        sheet = self._sheet
        if self.project is None or self.project.checks == sheet.project.checks:
            return report
        project = replace(sheet.project, checks=self.project.checks)
        again = Sheet(project, sheet.version, self._sheet.cases, sheet.store, sheet.images)
        return again.usable().report()

    def _outcome(self, comparison: Comparison, worse: Sequence[Change]) -> tuple[State, list[str]]:
        if worse:
            return "regressed", [
                f"Regression from {self.name}: {change.name} went from"
                f" {change.spec.write(change.a)} to {change.spec.write(change.b)}."
                for change in worse
            ]
        shared = plural(comparison.shared, "shared case")
        unseen, before, after = not_compared(comparison), comparison.a, comparison.b
        apart = comparison.judged_otherwise
        if reasons := dict.fromkeys(apart[name] for name in unseen if name in apart):
            return "uncompared", list(reasons)
        if not comparison.watched:
            return "uncompared", [f"Nothing could be compared with {self.name}, on {shared}."]
        # A judge that scored the baseline and now falls silent could be hiding a fall.
        gaps = [
            f"{name} could not be compared with {self.name}: {after.metrics[name].gap}."
            for name in unseen
            if after.metrics[name].is_thin
            if before.value(name) is not None and not before.metrics[name].is_thin
        ]
        if gaps:
            return "uncompared", gaps
        watched = listed([c.name for c in comparison.watched if c.name not in unseen])
        passed = f"No regression from {self.name} beyond noise, on {shared}."
        return "passed", [f"{passed} Compared: {watched}."]

    def _doubts(self, before: Measured, comparison: Comparison) -> list[str]:
        doubts = []
        if 0 < comparison.shared < len(self._sheet.cases):
            lacking = plural(len(self._sheet.cases) - comparison.shared, "case")
            doubts.append(f"The comparison with {self.name} leaves out {lacking}, unanswered.")
        apart = comparison.judged_otherwise
        if unseen := listed([name for name in not_compared(comparison) if name not in apart]):
            doubts.append(
                f"Not checked against {self.name}, as one side lacks too many scores: {unseen}."
            )
        if failure := before.sheet.grader.failure:
            doubts.append(f"On the answers of {self.name}: {failure.message}")
        connection = before.sheet.project.connection
        if connection and connection.elsewhere:
            doubts.append(
                f"The program of {self.name} ran from a copy of that commit. What git does not"
                " track, such as installed packages, was today's."
            )
        return doubts


def _other_answers(before: Measured | None, report: Report) -> bool:
    """Whether `--fresh` has drawn other samples of the same version."""
    if before is None:
        return False
    return [r.answer_id for r in before.report.results] != [r.answer_id for r in report.results]


def _checkout(name: str, prompt: Path, checkouts: Checkouts, no_version: PoncifError) -> Checkout:
    try:
        if checkout := checkouts.beside(prompt):
            return checkout
        why = "If it is a branch, fetch it: a shallow clone has only one."
    except GitError as error:
        why = error.message
    stored = no_version.hint if no_version.message.startswith("There is no version") else ""
    message = f"There is no version, tag or git ref '{name}'."
    raise PoncifError(message, hint=f"{stored} {why}".strip(), path=prompt)
