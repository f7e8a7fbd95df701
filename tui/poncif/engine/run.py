"""One run: call the model for each row that has no answer, and store each as it arrives."""

import asyncio
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Literal

from poncif.backends.catalog import is_free
from poncif.backends.protocol import Backend, Connection
from poncif.engine.addresses import fetch_images
from poncif.engine.backend_pool import BackendPool
from poncif.engine.caller import Call, Caller, Halt
from poncif.engine.drawing import Draw
from poncif.engine.events import Answered, Listener, Notice, Preparing, Ready, ignore
from poncif.engine.meter import Meter
from poncif.engine.program_guard import ProgramGuard
from poncif.engine.questions import Question, Questions
from poncif.engine.reviewed import questions_on_the_past
from poncif.engine.rows import Row
from poncif.engine.serving import Serving
from poncif.engine.sheet import Sheet
from poncif.engine.submitted import refuse_submitted, refuse_unconfirmed
from poncif.project.models import name_of
from poncif.project.program import note_what_it_wrote
from poncif.records import Answer
from poncif.store.answers import Slot, Stored, request_key
from poncif.store.store import Store
from poncif.text import plural

_SHORTEST_WAIT = 0.1
_SHARED = "Another poncif is running this version or pruning the store; waiting for it"


@dataclass(frozen=True, slots=True)
class RunOptions:
    rows: Sequence[Row] | None = None
    """Only these rows of the sheet."""
    fresh: bool = False
    """Draw new samples even where an answer is stored, or go on with an unfinished draw."""
    first: Collection[str] = ()
    """Keys of the cases to call before the others."""
    meter: Meter | None = None
    """Shared with other runs, in place of the project's own budget."""
    keep_draft: bool = False
    """Do not give the version a number when the run finishes."""
    together: bool = False
    """It is one of several runs that draw as one: whoever drives them calls `end_draw`."""


@dataclass(frozen=True, slots=True)
class Outcome:
    stopped: Literal["done", "budget", "fatal"]
    message: str = ""


class Run:
    """Await `execute()` once. Cancelling it loses nothing that has arrived."""

    price_share = 1.0
    """Of the model's list price."""
    most_redone = 200
    """The paid calls that it may add, unasked, when another model turns out to answer."""

    def __init__(
        self, sheet: Sheet, store: Store, backends: BackendPool, options: RunOptions
    ) -> None:
        self.sheet = sheet
        self.meter = options.meter or Meter(sheet.project.budget)
        self.rows = sheet.rows if options.rows is None else options.rows
        self._draw = Draw(sheet, self.rows, fresh=options.fresh, together=options.together)
        self.resumes_draw, pending = self._draw.goes_on, self._draw.pending
        # Rows that failed before go last, or a block of hopeless ones would stop every run.
        self.pending = sorted(
            pending, key=lambda row: (row.case.key not in options.first, _has_failed(row))
        )
        self.done = len(self.rows) - len(self.pending)
        self._options = options
        self._store = store
        self._backends = backends
        self._listener: Listener = ignore
        self._earns_number = self._has_called = False
        self._reused = self.done
        self._started = self._last_answer = 0.0
        self._serving = Serving(sheet)
        self._guard = ProgramGuard(sheet.project.program)

    @property
    def total(self) -> int:
        return len(self.rows)

    @property
    def unpaid(self) -> list[Row]:
        """The pending rows that the model has yet to be asked for."""
        return self.pending

    @property
    def seconds_left(self) -> float | None:
        answered = self.done - self._reused
        if not answered:
            return None
        pace = (self._last_answer - self._started) / answered
        return max(0.0, pace * (self.total - self.done) - (time.monotonic() - self._last_answer))

    async def execute(self, listener: Listener = ignore) -> Outcome:
        """Raises `PoncifError` when the backend cannot start or the store cannot be written."""
        self._listener = listener
        outcome = Outcome("done")
        try:
            await fetch_images(self.sheet, self.pending)
            await self._claim()
            await self._answer_rows()
            await self._ask_scorers()
            outcome = Outcome("done", self._draw.failures)
        except Halt as halt:
            outcome = Outcome(halt.reason, str(halt))
        finally:
            self._store.claims.release(self.sheet.version.recipe)
            if self._has_called:
                note_what_it_wrote(self.sheet.project)
        if outcome.stopped != "budget" and not self._options.together:
            self.end_draw()
        ended = outcome.stopped != "fatal" or self.done == self.total
        self._earns_number = ended and self.done > 0
        if not self._options.keep_draft:
            self.give_number()
        return outcome

    def end_draw(self) -> None:
        """If the fresh draw has all its answers, let the next `fresh` begin another."""
        self._store.draws.end_if_whole(self.sheet.version.id)

    def give_number(self) -> None:
        """Number the version, if the run got far enough for that."""
        if self._earns_number:
            self.sheet.version = self._store.versions.give_number(self.sheet.version)

    def record(self, row: Row, answer: Answer) -> None:
        """Store a row's answer, then show it."""
        self._guard.check()
        self._draw.hear(answer, self.sheet.version.id)
        self._show_answer(row, self._keep(row, row.slot, answer))

    def _show_answer(self, row: Row, stored: Stored) -> None:
        if stored.failures and stored.answer.stop != "error":  # the store gave what stands in
            stored = Stored(stored.failures[-1], Answer("", "error", "Its batch gave no answer."))
        self._draw.hear(stored.answer, self.sheet.version.id)
        self.sheet.fill(row, stored)
        row.failures = row.failures + 1 if stored.answer.stop == "error" else 0
        self._serving.hear(stored.answer)
        self._count(row)

    def _count(self, row: Row) -> None:
        self.done += 1
        self._last_answer = time.monotonic()
        self._listener(Answered(row))

    async def _claim(self) -> None:
        """Follow another process's run of this version, rather than pay for its answers again."""
        while not self._store.claims.take(self.sheet.version.recipe):
            began = time.monotonic()
            self._catch_up()
            if not (self.pending or self.sheet.project.judges):
                return
            self._listener(Preparing(_SHARED, self.done / self.total))
            await asyncio.sleep(max(_SHORTEST_WAIT, 4 * (time.monotonic() - began)))

    async def _answer_rows(self) -> None:
        project = self.sheet.project
        assert project.connection, "only a project with a model has a sheet to run"
        self._catch_up()
        if self.pending:
            refuse_unconfirmed(self._store.state)
            self._refuse_submitted()
        backend = await self._ready(project.connection) if self.pending else None
        self.sheet.version = self._store.versions.begin_run(self.sheet.version)
        self._store.note_cases(project.cases_path)
        self._note_reuse({row.slot.request for row in self.rows if row.result})
        self._serving.begin(self.pending)
        self._draw.make_way(self.pending)
        self._started = time.monotonic()
        if not backend and self.sheet.version.number:
            return
        try:
            if backend:
                await self._call_model(backend, project.connection)
            await self._redo(self._serving.outdated(self.rows), project.connection)
        finally:
            self._serving.settle()

    async def _redo(self, outdated: list[Row], connection: Connection) -> None:
        """Ask the model that answers now for what a former one answered."""
        if not outdated:
            return
        if len(outdated) > max(self.most_redone, len(self.pending)) and not is_free(connection):
            cost = plural(len(outdated), "more call")
            message = f"Another model now answers for {connection.model}, so this is a new version."
            raise Halt("budget", f"{message} Run again to complete it, with {cost}.")
        self._listener(Notice(f"Another model now answers for {connection.model}; asking it too"))
        self.pending = outdated
        self.done -= len(outdated)
        self._reused = max(0, self._reused - len(outdated))
        try:
            await self._call_model(await self._ready(connection), connection)
        finally:
            if self._serving.mixes:
                self.done = sum(row.result is not None for row in self.rows)

    def _catch_up(self) -> None:
        """Take what another process has stored since the sheet was read."""
        anew = self._draw.anew
        rows = [row for row in self.pending if row not in anew]
        self.sheet.fill_from_store(rows)
        self.pending = [row for row in self.pending if row in anew or row.needs_call]
        for row in rows:
            if not row.needs_call:
                self._reused += 1
                self._count(row)

    def _refuse_submitted(self) -> None:
        if not self._options.fresh:
            slots = [row.slot for row in self.pending]
            refuse_submitted(self._store.state, slots, self.sheet.project.path)

    def _note_reuse(self, requests: Iterable[bytes]) -> None:
        self._store.answers.note_reuse(requests, self.sheet.version.id)

    async def _call_model(self, backend: Backend, connection: Connection) -> None:
        rows = takewhile(lambda _: not self._serving.asks_in_vain, self.pending)
        await self._call_all(backend, connection, map(self._call_for, rows))

    def _call_for(self, row: Row) -> Call:
        request = self.sheet.request(row)
        if row.case.images:
            # The picture may have been replaced since the run was planned.
            row.slot = row.slot._replace(request=request_key(request))
        return Call(request, partial(self.record, row), partial(_show, row))

    async def _ask_scorers(self) -> None:
        await self._put(self.sheet.questions, self.sheet.questions.load(self.rows))
        for questions, waiting in self.checks_on_judges().items():
            await self._put(questions, waiting)

    def checks_on_judges(self) -> dict[Questions, list[Question]]:
        """A judge is also asked about the answers that were reviewed in other versions."""
        return questions_on_the_past(self.sheet) if self._options.rows is None else {}

    async def _put(self, questions: Questions, waiting: list[Question]) -> None:
        """A reply that settles nothing leads to one more question; a failed call to none."""
        self._note_reuse(questions.requests)
        while waiting:
            following: list[Question] = []
            for connection in filter(None, dict.fromkeys(q.scorer.connection for q in waiting)):
                backend = await self._ready(connection)
                self._listener(Notice(f"{name_of(connection.model)} is judging the answers"))
                calls = (
                    Call(question.request, partial(self._hear, questions, question, following))
                    for question in waiting
                    if question.scorer.connection == connection
                )
                await self._call_all(backend, connection, calls)
            waiting = following

    def _hear(
        self, questions: Questions, question: Question, following: list[Question], reply: Answer
    ) -> None:
        self._keep(question.row, question.slot, reply)
        if further := questions.answer(question, reply):
            following.append(further)
        self._listener(Answered(question.row))

    def _keep(self, row: Row, slot: Slot, answer: Answer) -> Stored:
        answer_id = self._store.answers.add(slot, answer, self.sheet.version.id, row.case.key)
        return Stored(answer_id, answer)

    async def _ready(self, connection: Connection) -> Backend:
        self.sheet.project.require_consent()
        backend = await self._backends.get(connection)
        payer = await backend.start(self._report_setup)
        self._listener(Ready(connection.model, payer))
        return backend

    def _report_setup(self, message: str, fraction: float | None = None) -> None:
        self._listener(Preparing(message, fraction))

    async def _call_all(self, backend: Backend, to: Connection, calls: Iterable[Call]) -> None:
        def notice(message: str) -> None:
            self._listener(Notice(message))

        self._has_called = True
        timeout, traffic = self.sheet.project.timeout, self._backends.traffic(to)
        await Caller(backend, to, timeout, self.meter, notice, traffic).call_all(calls)
        await backend.rest()


def _has_failed(row: Row) -> bool:
    return row.result is not None and row.result.status == "error"


def _show(row: Row, text: str | None) -> None:
    row.preview = text
