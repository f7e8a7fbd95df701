"""A run through Anthropic's Message Batches: half the price, and picked up after a restart."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from poncif.backends.anthropic import BATCH_PRICE_SHARE, AnthropicBackend, split_batches
from poncif.backends.blocks import BLANK, is_blank
from poncif.backends.bodies import token_limit
from poncif.backends.catalog import split_model
from poncif.backends.prefill import after_prefill
from poncif.backends.prices import PriceList, Tokens, rough_tokens
from poncif.backends.protocol import Backend, CallError, Connection
from poncif.engine import caller
from poncif.engine.backend_pool import BackendPool
from poncif.engine.caller import Halt
from poncif.engine.events import Notice, Preparing
from poncif.engine.rows import Row
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet
from poncif.engine.submitted import (
    MAY_EXIST,
    UNCONFIRMED,
    Submitted,
    custom_id,
    slot_of,
    submitted_batches,
)
from poncif.errors import PoncifError
from poncif.records import Answer, Request
from poncif.store.store import Store
from poncif.text import plural

T = TypeVar("T")

FIRST_POLL = 1.0
_LONGEST_POLL = 60.0
_LONGEST_EXCHANGE = 900.0
_NO_RESULT = Answer("", "error", "The batch ended with no result for this case.")


class BatchRun(Run):
    price_share = BATCH_PRICE_SHARE

    def __init__(
        self, sheet: Sheet, store: Store, backends: BackendPool, options: RunOptions
    ) -> None:
        self._generation = sheet.version.recipe.generation
        if split_model(self._generation.model)[0] != "anthropic":
            raise PoncifError(
                f"--batch uses Anthropic's Message Batches, which {self._generation.model} cannot.",
                hint="Choose a model such as anthropic:claude-haiku-4-5, or leave --batch out.",
            )
        super().__init__(sheet, store, backends, options)
        self._waiting: dict[str, Row] = {}
        self._costs: list[float] = []

    @property
    def unpaid(self) -> list[Row]:
        sent = {name for batch in submitted_batches(self._store.state) for name in batch.custom_ids}
        return [row for row in self.pending if custom_id(row.slot) not in sent]

    def _refuse_submitted(self) -> None:
        """Nothing to refuse: this run collects them."""

    async def _call_model(self, backend: Backend, connection: Connection) -> None:
        assert isinstance(backend, AnthropicBackend)
        self._waiting = {custom_id(row.slot): row for row in self.pending}
        ours = []
        for batch in submitted_batches(self._store.state):
            if not self._waiting.keys().isdisjoint(batch.custom_ids):
                self.meter.calls += len(batch.custom_ids)
                ours.append(batch)
            else:
                await self._collect_if_ended(backend, batch)
        while True:
            for batch in ours:
                await self._wait_for(backend, batch)
                await self._collect(backend, batch)
            if not self._waiting:
                return
            rows = self._affordable(list(self._waiting.values()), PriceList(connection))
            groups = split_batches(self._sendable(rows))
            ours = [await self._submit(backend, group) for group in groups]

    def _sendable(self, rows: Sequence[Row]) -> Iterator[tuple[str, Request]]:
        """A blank case fails alone, and not with its whole batch."""
        for row in rows:
            del self._waiting[custom_id(row.slot)]
            request = self._call_for(row).request  # a replaced picture gives the row a new slot
            if is_blank(request):
                self.record(row, Answer("", "error", BLANK))
            else:
                self._waiting[custom_id(row.slot)] = row
                yield custom_id(row.slot), request

    def _affordable(self, rows: Sequence[Row], prices: PriceList) -> Sequence[Row]:
        """A batch cannot be stopped at a sum, so a tight budget is spent in several."""
        each = self._price_of_one(rows, prices) if self.meter.counts_dollars else None
        if not (count := self.meter.affords(each)):
            raise Halt("budget", self.meter.explanation)
        return rows[:count]

    def _price_of_one(self, rows: Sequence[Row], prices: PriceList) -> float | None:
        """The dearest answer so far; before any, the dearest that the settings allow."""
        if self._costs:
            return max(self._costs)
        longest = max(rough_tokens(self.sheet.request(row)) for row in rows)
        most = token_limit(self._generation.model, self.sheet.request(rows[0]))
        if (listed := prices.cost(Tokens(longest, most))) is None:
            self.meter.unpriced = True
            return None
        dearest = listed * self.price_share
        return dearest if self.meter.affords(dearest) else None

    async def _submit(self, backend: AnthropicBackend, requests: dict[str, Request]) -> Submitted:
        self._listener(Preparing(f"Sending a batch of {plural(len(requests), 'request')}"))
        send = partial(self._send_to_the_end, backend, requests)
        try:
            return await self._persist(send, retried=("busy",))
        except CallError as error:
            doubt = f" The batch {MAY_EXIST}" if error.kind == "transient" else ""
            raise Halt("fatal", f"{error}{doubt}") from None

    async def _send_to_the_end(
        self, backend: AnthropicBackend, requests: dict[str, Request]
    ) -> Submitted:
        """Ctrl+C waits for the batch's id, without which its answers would be lost."""
        sending = asyncio.create_task(self._send(backend, requests))
        try:
            return await asyncio.shield(sending)
        except asyncio.CancelledError:
            self._notify("Waiting for the batch's id; interrupt again to give it up")
            with contextlib.suppress(CallError):
                await sending
            raise

    async def _send(self, backend: AnthropicBackend, requests: dict[str, Request]) -> Submitted:
        state, sent = self._store.state, self._generation
        state.put(UNCONFIRMED, len(requests))
        try:
            name = await _in_time(backend.submit_batch(requests))
        except CallError:
            state.delete(UNCONFIRMED)
            raise
        version_id, now = self.sheet.version.id, time.time()
        keys = {custom: self._waiting[custom].case.key for custom in requests}
        batch = Submitted(
            name, version_id, sent.model, sent.endpoint, sent.prefill, [*requests], now, keys
        )
        with self._store.database.transaction():
            batch.save(state)
            state.delete(UNCONFIRMED)
        self.meter.calls += len(requests)
        return batch

    async def _wait_for(self, backend: AnthropicBackend, batch: Submitted) -> None:
        pause = FIRST_POLL
        while not (progress := await self._ask(batch, backend.batch_progress)).ended:
            words = (
                f"{progress.done:,} of {progress.total:,} done; you may quit and run again later"
            )
            fraction = progress.done / max(progress.total, 1)
            self._listener(Preparing(f"Batch {batch.id}: {words}", fraction))
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_POLL)

    async def _collect_if_ended(self, backend: AnthropicBackend, batch: Submitted) -> None:
        """A batch of another version, or of other cases, is paid for too."""
        if (batch.model, batch.endpoint) != (self._generation.model, self._generation.endpoint):
            return
        try:
            if (await self._ask(batch, backend.batch_progress)).ended:
                await self._collect(backend, batch)
                if version := self._store.versions.with_id(batch.version_id):
                    self._store.versions.give_number(version)
        except Halt as halt:
            self._notify(str(halt))

    async def _collect(self, backend: AnthropicBackend, batch: Submitted) -> None:
        async def download(name: str) -> dict[str, Answer]:
            return {custom: answer async for custom, answer in backend.batch_results(name)}

        answers = await self._ask(batch, download)
        # All at once with the record's removal, so that no crash or rival stores one twice.
        with self._store.database.transaction():
            if self._store.state.get(batch.name):
                for custom in batch.custom_ids:
                    answer = _completed(answers.get(custom, _NO_RESULT), batch.prefill)
                    case_key = batch.case_keys.get(custom, "")
                    self._store.answers.add(slot_of(custom), answer, batch.version_id, case_key)
                self._store.state.delete(batch.name)
        rows = [self._waiting.pop(name) for name in batch.custom_ids if name in self._waiting]
        stored = self._store.answers.latest({row.slot.request for row in rows})
        for row in rows:
            if cost := stored[row.slot].answer.cost:
                self.meter.cost += cost
                self._costs.append(cost)
            self._show_answer(row, stored[row.slot])

    async def _ask(self, batch: Submitted, question: Callable[[str], Awaitable[T]]) -> T:
        try:
            return await self._persist(
                lambda: _in_time(question(batch.id)), retried=("busy", "transient")
            )
        except CallError as error:
            advice = "Run with --batch again to collect it; 'poncif prune --batches' gives it up."
            raise Halt("fatal", f"The batch {batch.id} cannot be read. {error} {advice}") from None

    async def _persist(self, exchange: Callable[[], Awaitable[T]], retried: Sequence[str]) -> T:
        attempts = 0
        while True:
            attempts += 1
            try:
                return await exchange()
            except CallError as error:
                if error.kind not in retried or attempts >= caller.ATTEMPTS:
                    raise
                await caller.wait_to_retry(error, attempts, self._notify)

    def _notify(self, message: str) -> None:
        self._listener(Notice(message))


async def _in_time(exchange: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(_LONGEST_EXCHANGE):
            return await exchange
    except TimeoutError:
        raise CallError("transient", f"No reply within {_LONGEST_EXCHANGE:g} s.") from None


def _completed(answer: Answer, prefill: str | None) -> Answer:
    text = answer.text if answer.stop == "error" else after_prefill(prefill, answer.text)
    return caller.storable_answer(replace(answer, text=text))
