"""A version on a set of cases: one row for each sample, answered or not."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import poncif
from poncif.analysis.answer_reader import AnswerReader
from poncif.analysis.report import Report, build_report, fields_of
from poncif.analysis.result import Result
from poncif.analysis.run_cliches import Discovery, discover_in
from poncif.analysis.scoring import Scoring
from poncif.backends.catalog import kind_of
from poncif.engine.checks import load_checks
from poncif.engine.judge import judge_request, read_score
from poncif.engine.twins import number_twins
from poncif.errors import PoncifError
from poncif.project.images import ImageStore
from poncif.project.project import Project
from poncif.project.requests import RequestBuilder
from poncif.records import Case, Rating, Request
from poncif.store.answers import Slot, Stored, request_key
from poncif.store.store import Store
from poncif.store.versions import Version

WORTH_CACHING = 200  # answers; fewer are measured and searched for clichés in a moment


@dataclass(slots=True, eq=False)
class Row:
    case: Case
    slot: Slot
    result: Result | None = None
    preview: str | None = None
    """The text so far while a call is in flight; None otherwise."""
    judged: bool = False

    @property
    def needs_call(self) -> bool:
        return self.result is None or self.result.status == "error"


def scoring_of(project: Project) -> Scoring:
    return Scoring(
        task=project.task,
        fields=project.fields,
        labels=project.labels,
        extract=project.extract,
        targets=project.targets,
        flagged=project.flags.flagged,
        dismissed=project.flags.dismissed,
        checks=tuple(check.name for check in project.checks),
        judge_scale=(project.judge.low, project.judge.high) if project.judge else None,
    )


def has_text_of(version: Version, project: Project) -> bool:
    return (version.recipe.template, version.recipe.system) == (project.template, project.system)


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
    ) -> None:
        self.project = project
        self.version = version
        self.scoring = scoring_of(project)
        recipe = version.recipe
        self.is_current = has_text_of(version, project)
        self.source = source_of(version, project)
        self.problem: PoncifError | None = None
        """Why a past version has no rows: the cases no longer fit its template."""
        self.check_failure: PoncifError | None = None
        self._store = store
        self._builder = RequestBuilder(recipe, images)
        self._reader = AnswerReader(self.scoring)
        self._checks = load_checks(project)
        self._prompt = f"{recipe.system}\n{recipe.template}"
        self._quoted = self._quoted_cases(cases)
        self.rows = self._lay_out(cases)
        self.load_judgements(self.rows)

    def request(self, row: Row) -> Request:
        """The request as it is sent."""
        return self._builder.build(row.case)

    def usable(self) -> "Sheet":
        """Itself, unless its template or one of its checks failed on these cases."""
        if failure := self.problem or self.check_failure:
            raise failure
        return self

    def results(self) -> list[Result]:
        return [result for row in self.rows if (result := row.result)]

    def report(self, *, search: bool = True) -> Report:
        """Safe in another thread during a run. `search=False` skips cliché discovery."""
        results = self.results()
        missing = len(self.rows) - len(results)
        discoveries = self._discover(results, complete=not missing) if search else None
        return build_report(
            results, self.scoring, self.source, missing=missing, discoveries=discoveries
        )

    def fill(self, row: Row, stored: Stored) -> None:
        result = self._reader.read(row.case, row.slot.sample, stored.answer)
        result.answer_id, result.rating = stored.id, stored.rating
        result.in_prompt = row.case.key in self._quoted
        if self._checks and result.status == "ok":
            self._check(result)
        row.result, row.judged = result, False

    def fill_judgement(self, row: Row, stored: Stored) -> None:
        if row.result and self.project.judge:
            row.result.judge = read_score(self.project.judge, stored.answer)
            row.judged = stored.answer.stop != "error"

    def requests(self) -> set[bytes]:
        """The keys of all that its figures rest on or wait for, the judge's requests included."""
        asked = (replace(row, judged=False) for row in self.rows) if self.project.judge else ()
        slots = [*(row.slot for row in self.rows), *(s for _, s, _ in self.judge_calls(asked))]
        return {slot.request for slot in slots}

    def judge_calls(self, rows: Iterable[Row]) -> Iterator[tuple[Row, Slot, Request]]:
        """What the judge must still be asked about the valid answers among `rows`."""
        if (judge := self.project.judge) is None:
            return
        sees = "images" in kind_of(judge.generation.model).honours
        for row in rows:
            if row.result and row.result.status == "ok" and not row.judged:
                images = self.request(row).images if sees and row.case.images else []
                request = judge_request(judge, row.result, images)
                yield row, row.slot._replace(request=request_key(request)), request

    def load_judgements(self, rows: Iterable[Row]) -> None:
        slots = [(row, slot) for row, slot, _ in self.judge_calls(rows)]
        found = self._store.answers.latest({slot.request for _, slot in slots})
        for row, slot in slots:
            if slot in found:
                self.fill_judgement(row, found[slot])

    def asks_the_same(self, other: "Sheet") -> bool:
        """Whether the two differ only in how they are measured."""
        ours, theirs = self.project, other.project
        return (
            (ours.judge, ours.connection) == (theirs.judge, theirs.connection)
            and self.version.recipe == other.version.recipe
            and len(self.rows) == len(other.rows)
            and all(a.slot == b.slot for a, b in zip(self.rows, other.rows, strict=True))
        )

    def measure_like(self, other: "Sheet") -> None:
        """Take the measuring of a sheet that asks the same, leaving a run of this one alone."""
        self.project, self.scoring, self.source = other.project, other.scoring, other.source
        self._reader, self._checks, self._quoted = other._reader, other._checks, other._quoted
        self.check_failure = other.check_failure
        for row, theirs in zip(self.rows, other.rows, strict=True):
            row.case = theirs.case
            if not (known := row.result):
                continue
            if theirs.result and theirs.result.answer_id >= known.answer_id:
                row.result, row.judged = theirs.result, theirs.judged
            else:
                self.fill(row, Stored(known.answer_id, known.answer, known.rating))

    def rate(self, row: Row, rating: Rating | None) -> None:
        if row.result and row.result.status != "error":
            self._store.answers.rate(row.result.answer_id, rating)
            row.result.rating = rating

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
        found = self._store.answers.latest(set(keys.values()))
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
        rows = [row for row in self.rows if row.needs_call]
        self._fill_from(self._store.answers.latest({row.slot.request for row in rows}), rows)
        self.load_judgements(self.rows)

    def _fill_from(self, found: dict[Slot, Stored], rows: Iterable[Row]) -> None:
        for row in rows:
            if stored := found.get(row.slot):
                self.fill(row, stored)

    def _quoted_cases(self, cases: Sequence[Case]) -> set[str]:
        if self.project.task != "classify":
            return set()
        from poncif.analysis.classification.examples import cases_in_prompt

        return cases_in_prompt(cases, self._prompt)

    def _check(self, result: Result) -> None:
        for name, test in self._checks.items():
            try:
                result.checks[name] = test(result)
            except PoncifError as error:
                # A broken check must not cost a paid answer, nor stop the run.
                self.check_failure = self.check_failure or error

    def _discover(self, results: list[Result], *, complete: bool) -> list[Discovery]:
        if self.project.task == "classify":
            return []
        fields, dismissed = fields_of(results, self.scoring), self.scoring.dismissed
        if not (complete and self.version.id and len(results) >= WORTH_CACHING):
            return discover_in(results, fields, self._prompt, dismissed)
        answers = [result.answer_id for result in results]
        inputs = (poncif.__version__, fields, dismissed, self.scoring.extract, answers)
        name, key = f"cliches/{self.version.id}", hashlib.sha256(repr(inputs).encode()).hexdigest()
        if (cached := self._store.cache.get(name, key)) is not None:
            return [Discovery(*entry) for entry in cached]
        discoveries = discover_in(results, fields, self._prompt, dismissed)
        self._store.cache.put(name, key, [astuple(discovery) for discovery in discoveries])
        return discoveries
