"""Runs prompts on parts of the cases, all measured the same way and from one budget."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.cliches import Pattern
from poncif.analysis.report import Report, build_report
from poncif.analysis.run_cliches import Cliche, Discovery, discover_in
from poncif.engine.estimate import estimate
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.improve.records import ImproveOptions, Listener, Proposal, RunStarted
from poncif.improve.split import MOST_CASES, Split, split_cases
from poncif.improve.writer import OutOfBudget
from poncif.project.project import Project
from poncif.records import Case
from poncif.scoring.fields import fields_of, text_of
from poncif.scoring.result import Result
from poncif.store.answers import Slot
from poncif.store.versions import Version

_PASSES_IN_A_BUDGET = 3
_FEWEST_IN_A_BUDGET = 40


class CallsFailed(PoncifError):
    """The prompt's model cannot be reached, so nothing can be measured."""


def split_for(project: Project, options: ImproveOptions) -> Split:
    """A budget in calls takes fewer cases, rather than going whole on the first run."""
    cases = project.cases[: options.limit]
    most = MOST_CASES
    if project.budget and project.budget.unit == "calls":
        each = _PASSES_IN_A_BUDGET * project.repeats * (1 + len(project.judges))
        most = min(most, max(_FEWEST_IN_A_BUDGET, int(project.budget.amount) // each))
    if project.task != "generate":
        cases = tuple(case for case in cases if case.expected or case.wanted is not None)
    split = split_cases(cases, options.seed, most)
    # Examples leave after the deal, so that adding some moves no other case to another part.
    split = split.without(_quoted_in(project, split.used))
    if not split.search:
        hint = "Give the cases an 'expected' column, and keep some out of the prompt."
        raise PoncifError("No case can be scored.", hint=hint, path=project.cases_path)
    return split


def _quoted_in(project: Project, cases: Sequence[Case]) -> set[str]:
    """The keys of the cases whose expected answer the prompt may give away."""
    if project.task == "generate":
        return set()
    return cases_in_prompt(cases, f"{project.system}\n{project.template}")


def with_reviewed(split: Split, results: Iterable[Result]) -> Split:
    """The writer should read what the user wrote, and so those cases can prove nothing."""
    return split.releasing({result.case.key for result in results if result.note or result.tags})


def with_source(workspace: Workspace, project: Project, source: str) -> Project:
    """`project` with another prompt text. Cases, targets and the model stay."""
    read, generation = workspace.load(source), project.generation
    # Another column may give the answer away.
    if (read.inputs, read.sent_columns) != (project.inputs, project.sent_columns):
        raise PoncifError("The rewrite changes which columns of the cases are sent, or how.")
    if generation and read.generation:
        generation = replace(generation, max_tokens=read.generation.max_tokens)
    return replace(
        project,
        source=read.source,
        template=read.template,
        system=read.system,
        generation=generation,
    )


def report_on(sheet: Sheet, cases: Sequence[Case], *others: Report) -> Report:
    """The report of some cases. The clichés of `others` count even where too rare to be found."""
    keys = {case.key for case in cases}
    results = [result for result in sheet.results() if result.case.key in keys]
    scoring, recipe = sheet.grader.scoring, sheet.version.recipe
    found: list[Discovery] = []
    if scoring.task == "generate":
        found = discover_in(
            results,
            fields_of(results, scoring.fields),
            recipe.wording,
            scoring.dismissed,
            scoring.slices,
        )
        watched = {(c.field, c.pattern): c for r in others for c in r.cliches if c.discovered}
        for known in (_counted(cliche, results) for cliche in watched.values()):
            if known.members and not any(_is_within(known, other) for other in found):
                is_top = len(known.members) > len(found[0].members if found else ())
                found.insert(0 if is_top else len(found), known)
    missing = sum(row.result is None and row.case.key in keys for row in sheet.rows)
    return build_report(results, sheet.grader, sheet.source, missing=missing, discoveries=found)


def _is_within(one: Discovery, other: Discovery) -> bool:
    return one.field == other.field and set(one.members) <= set(other.members)


def _counted(cliche: Cliche, results: Sequence[Result]) -> Discovery:
    pattern = Pattern.parse(cliche.pattern)
    texts = (text_of(result, cliche.field) or "" for result in results)
    members = [at for at, text in enumerate(texts) if pattern.matches(text)]
    return Discovery(cliche.field, cliche.pattern, members)


class Bench:
    """Building one may block."""

    def __init__(self, workspace: Workspace, options: ImproveOptions, listener: Listener) -> None:
        self.project = workspace.project
        self.start = workspace.live_sheet(self.project)
        self.split = with_reviewed(split_for(self.project, options), self.start.results())
        self.meter = Meter(self.project.budget)
        self._workspace = workspace
        self._listener = listener
        self._fresh = options.fresh
        self._drawn: set[Slot] = set()

    async def sheet_for(self, proposal: Proposal, parent: Version) -> Sheet:
        def build() -> Sheet:
            project = with_source(self._workspace, self.project, proposal.source)
            return self._workspace.live_sheet(project)

        sheet = await asyncio.to_thread(build)
        sheet.version = replace(sheet.version, parent=parent.id, reason=proposal.reason)
        return sheet

    def to_search(self, sheet: Sheet) -> list[Case]:
        """The search cases less the prompt's examples, whose calls would buy nothing."""
        return list(self.split.without(_quoted_in(sheet.project, self.split.search)).search)

    def plan(self, sheet: Sheet, cases: Sequence[Case], *, anew: bool = False) -> Run:
        keys = {case.key for case in cases}
        rows = [row for row in sheet.rows if row.case.key in keys]
        if self._fresh:
            rows = [row for row in rows if anew or row.needs_call or row.slot not in self._drawn]
        options = RunOptions(rows, anew or self._fresh, meter=self.meter, keep_draft=True)
        return self._workspace.run(sheet, options)

    def _affords(self, run: Run) -> bool:
        budget = self.meter.budget
        if budget is None or not run.pending:
            return True
        expected = estimate(run, self._workspace.store)
        if budget.unit == "calls":
            return self.meter.calls + expected.calls <= budget.amount
        total = self.meter.cost + (expected.dollars or 0)
        return not self.meter.exhausted and total <= budget.amount

    def reserve(self, sheet: Sheet, cases: Sequence[Case], *, anew: bool = False) -> None:
        """Raise `OutOfBudget` unless these cases can be paid for."""
        if not self._affords(self.plan(sheet, cases, anew=anew)):
            raise OutOfBudget("What is left of the budget cannot pay for another round.")

    def spare_calls(self, sheet: Sheet) -> int | None:
        """What a budget in calls leaves once `sheet` has met the held-out cases."""
        if self.meter.budget is None or self.meter.counts_dollars:
            return None
        closing = estimate(self.plan(sheet, self.split.held_out), self._workspace.store)
        return self.meter.affords(None) - closing.calls

    async def run(self, sheet: Sheet, cases: Sequence[Case], title: str) -> None:
        run = self.plan(sheet, cases)
        if run.pending:
            self._listener(RunStarted(run, title))
        outcome = await run.execute(self._listener)
        self._drawn.update(row.slot for row in run.pending)
        if sheet.grader.failure:
            raise sheet.grader.failure
        if outcome.stopped == "budget":
            raise OutOfBudget(outcome.message)
        if outcome.stopped == "fatal":
            raise CallsFailed(outcome.message, hint="Run again to go on from here.")

    def number(self, sheet: Sheet) -> None:
        if sheet.version.id:
            sheet.version = self._workspace.store.versions.give_number(sheet.version)
