"""A version on a set of cases: one row for each sample, answered or not."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from poncif.analysis.report import Report, build_report
from poncif.engine.first_release import builder_for, is_sent_otherwise
from poncif.engine.judges_as_run import judges_for
from poncif.engine.questions import Questions
from poncif.engine.rows import Row, number_twins, samples_before
from poncif.engine.search import search_cliches
from poncif.errors import PoncifError
from poncif.project.images import ImageStore
from poncif.project.project import Project
from poncif.records import Case, Rating, Request
from poncif.scoring.grader import Grader
from poncif.scoring.result import Result
from poncif.store.answers import Slot, Stored, request_key
from poncif.store.store import Store
from poncif.store.versions import Version


class Measured(NamedTuple):
    """A version with its figures."""

    sheet: "Sheet"
    report: Report


def has_text_of(version: Version, project: Project) -> bool:
    recipe, today = (
        version.recipe,
        (project.template, project.system, project.inputs, project.files),
    )
    return (recipe.template, recipe.system, recipe.inputs, recipe.files) == today


def has_program_of(version: Version, project: Project) -> bool:
    """False only when the same command ran on other files than today's."""
    then, today = version.recipe.generation, project.generation
    return not (today and today.model == then.model and then.program not in ("", today.program))


def source_of(version: Version, project: Project) -> str:
    """The prompt file for this version: today's, while it holds the version's text."""
    return project.source if has_text_of(version, project) else version.source


class Sheet:
    """Measured by `project` as it is now, however old the version. Building one may block."""

    def __init__(
        self,
        project: Project,
        version: Version,
        cases: Sequence[Case],
        store: Store,
        images: ImageStore,
        draws_back: int = 0,
    ) -> None:
        """`draws_back` gives the samples from before that many fresh draws."""
        self._draws_back = draws_back
        self.project = project
        self.version = version
        self.is_current = has_text_of(version, project)
        self.source = source_of(version, project)
        self.problem: PoncifError | None = None
        """Why a past version has no rows: the cases no longer fit its template."""
        self.store, self.images = store, images
        self.parent = store.versions.with_id(version.parent) if version.parent else None
        self.other_ratings = store.answers.other_ratings()
        # An answer is held to the tools and the schema that it was asked with.
        sent, judges = version.recipe.generation, judges_for(version, project)
        scoring = replace(project.scoring, judges=judges, tools=sent.tools, schema=sent.schema)
        self.grader = Grader(scoring)
        self._builder = builder_for(version, cases, store, images)
        self.questions = Questions(self.grader, store.answers, self._builder)
        self._quoted = self._quoted_cases(cases)
        self.rows = self._lay_out(cases)
        self.questions.load(self.rows)

    @property
    def cases(self) -> list[Case]:
        return list({row.case.key: row.case for row in self.rows}.values())

    @cached_property
    def is_outdated(self) -> bool:
        """Whether its answers are to requests of 0.1.0 that its prompt no longer makes."""
        answered = [row.case for row in self.rows if row.result]
        return is_sent_otherwise(self.version, answered, self.store, self.images)

    def request(self, row: Row) -> Request:
        """The request as it is sent."""
        return self._builder.build(row.case)

    def usable(self) -> "Sheet":
        """Itself, unless its template or one of its checks failed on these cases."""
        if failure := self.problem or self.grader.failure:
            raise failure
        return self

    def before_its_draw(self, *, under_test: bool) -> "Sheet":
        """Itself, or the samples that it had before a fresh draw that is unfinished."""
        lacking = any(row.stands_in or (row.earlier and not row.result) for row in self.rows)
        goes_on = under_test and self.store.draws.of(self.version.id)
        if not (lacking or (goes_on and any(row.earlier for row in self.rows))):
            return self
        return Sheet(self.project, self.version, self.cases, self.store, self.images, draws_back=1)

    def results(self) -> list[Result]:
        return [result for row in self.rows if (result := row.result)]

    def report(self, *, search: bool = True) -> Report:
        """Safe in another thread during a run. `search=False` skips cliché discovery."""
        results = self.results()
        missing = len(self.rows) - len(results) + sum(row.stands_in for row in self.rows)
        cache = None if missing else self.store.cache
        found = (
            search_cliches(results, self.grader.scoring, self.version, cache) if search else None
        )
        return build_report(results, self.grader, self.source, missing=missing, discoveries=found)

    def fill(self, row: Row, stored: Stored) -> None:
        quoted = row.case.key in self._quoted
        result = self.grader.grade(row.case, row.slot.sample, stored.answer, in_prompt=quoted)
        result.answer_id, result.rating = stored.id, stored.rating
        result.note, result.tags = stored.note, stored.tags
        row.result, row.stands_in = result, False

    def requests(self) -> set[bytes]:
        """The keys of all that its figures rest on or wait for, the judges' requests included."""
        return {row.slot.request for row in self.rows} | self.questions.requests

    def asks_the_same(self, other: "Sheet") -> bool:
        """Whether the two differ only in how they are measured."""
        ours, theirs = self.project, other.project
        return (
            (ours.judges, ours.connection) == (theirs.judges, theirs.connection)
            and self.version.recipe == other.version.recipe
            and self.version.served in ("", other.version.served)
            and len(self.rows) == len(other.rows)
            and all(a.slot == b.slot for a, b in zip(self.rows, other.rows, strict=True))
        )

    def measure_like(self, other: "Sheet") -> None:
        """Take the measuring of a sheet that asks the same, leaving a run of this one alone."""
        self.project, self.source, self._quoted = other.project, other.source, other._quoted
        self.grader, self.questions = other.grader, other.questions
        for row, theirs in zip(self.rows, other.rows, strict=True):
            row.case = theirs.case
            if not (known := row.result):
                continue
            if theirs.result and theirs.result.answer_id >= known.answer_id:
                row.result, row.stands_in = theirs.result, theirs.stands_in
                row.earlier = theirs.earlier
            elif stored := row.stored:
                self.fill(row, stored)
        self.questions.load(self.rows)

    def rate(self, row: Row, rating: Rating | None) -> None:
        if row.result and row.result.status != "error":
            self.store.answers.rate(row.result.answer_id, rating)
            row.result.rating = rating

    def annotate(
        self, row: Row, note: str | None = None, add: Iterable[str] = (), remove: Iterable[str] = ()
    ) -> None:
        """Write a note on the row's answer, unless it is None, and add and remove tags."""
        if not row.result or row.result.status == "error":
            return
        result, gone = row.result, set(remove)
        with self.store.database.transaction():
            old_note, old_tags = self.store.answers.annotation(result.answer_id)
            note = old_note if note is None else note.strip()
            tags = tuple(tag for tag in dict.fromkeys([*old_tags, *add]) if tag not in gone)
            self.store.answers.annotate(result.answer_id, note, tags)
        result.note, result.tags = note, tags

    def _lay_out(self, cases: Sequence[Case]) -> list[Row]:
        try:
            requests = zip(cases, self._builder.build_all(cases), strict=True)
            keys = {case.key: request_key(request) for case, request in requests}
        except PoncifError as error:
            if self.is_current:
                raise
            self.problem = PoncifError(
                f"{self.version.name} does not fit these cases. {error.message}",
                hint="Pass --cases with a file that has the columns it ran on.",
                path=self.project.path,
            )
            return []
        found = self.store.answers.latest(set(keys.values()), self.version.served)
        twins = number_twins(keys, found)
        rows = [
            Row(case, Slot(keys[case.key], twins[case.key], sample))
            for case in cases
            for sample in range(self.version.samples)
        ]
        self._fill_from(found, rows)
        return rows

    def load(self) -> None:
        """Fill the rows that lack an answer from the store."""
        self.fill_from_store([row for row in self.rows if row.needs_call])
        self.questions.load(self.rows)

    def fill_from_store(self, rows: Sequence[Row]) -> None:
        requests = {row.slot.request for row in rows}
        self._fill_from(self.store.answers.latest(requests, self.version.served), rows)

    def _fill_from(self, found: dict[Slot, Stored], rows: Iterable[Row]) -> None:
        begun = self.store.draws.of(self.version.id)
        for row in rows:
            if (stored := found.get(row.slot)) is None:
                continue
            after = begun.get(row.slot)
            if self._draws_back:
                samples = samples_before(stored, after, drawing=bool(begun))
                if len(samples) >= self._draws_back:
                    self.fill(row, samples[-self._draws_back])
                continue
            self.fill(row, stored)
            row.earlier, row.failures = stored.earlier, len(stored.failures)
            if after is None or stored.id > after:
                continue
            if stored.failures and stored.failures[-1] > after:
                row.stands_in = True
            else:
                row.clear()

    def _quoted_cases(self, cases: Sequence[Case]) -> set[str]:
        if self.project.task == "generate":
            return set()
        from poncif.analysis.classification.examples import cases_in_prompt

        return cases_in_prompt(cases, self.version.recipe.wording)
