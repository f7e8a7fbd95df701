"""`anthropic:NAME`: the Messages API, one call at a time or in Message Batches."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from poncif.backends.anthropic_messages import MessageReply
from poncif.backends.blocks import Json, content_block
from poncif.backends.bodies import messages_body
from poncif.backends.prefill import after_prefill
from poncif.backends.protocol import Stream
from poncif.backends.web.address import Address, Vendor
from poncif.backends.web.backend import WebBackend
from poncif.backends.web.failures import ServerError
from poncif.backends.web.reply import Reply, expecting
from poncif.records import Answer, Document, Image, Request

if TYPE_CHECKING:
    from poncif.backends.web.client import Client

BATCH_PRICE_SHARE = 0.5
BATCH_REQUESTS = 100_000
BATCH_BYTES = 100_000_000  # the API takes 256 MB, but a batch is held in memory while it is sent
_ENVELOPE_BYTES = 500
_OUTCOMES = ("succeeded", "errored", "canceled", "expired")


@dataclass(frozen=True, slots=True)
class BatchProgress:
    ended: bool
    done: int
    """The API may say 0 until the whole batch has ended."""
    total: int


class AnthropicBackend(WebBackend):
    """Batch methods raise `CallError`, as `complete` does."""

    vendor = Vendor(
        name="Anthropic",
        host="api.anthropic.com",
        route="/messages",
        key_variable="ANTHROPIC_API_KEY",
        key_header="x-api-key",
        token_variable="ANTHROPIC_AUTH_TOKEN",
        headers=(("anthropic-version", "2023-06-01"),),
    )

    async def _ask(
        self, client: "Client", request: Request, stream: Stream
    ) -> tuple[Answer, Reply]:
        body, reply = messages_body(self._model, request) | {"stream": True}, MessageReply()
        answer = await client.call(body, reply, stream)
        return replace(answer, text=after_prefill(request.generation.prefill, answer.text)), reply

    async def submit_batch(self, requests: Mapping[str, Request]) -> str:
        """Start a batch and return its id. A custom id is 1 to 64 of `A-Z a-z 0-9 _ -`."""
        client = await self._connect()
        body = await asyncio.to_thread(self._batch_body, requests)
        batch = await client.document("/batches", body)
        with expecting(client.address):
            return str(batch["id"])

    async def batch_progress(self, batch_id: str) -> BatchProgress:
        client = await self._connect()
        batch = await client.document(f"/batches/{quote(batch_id, safe='')}")
        with expecting(client.address):
            counts = batch["request_counts"]
            done = sum(counts.get(outcome, 0) for outcome in _OUTCOMES)
            ended = batch["processing_status"] == "ended"
            return BatchProgress(ended, done, done + counts["processing"])

    async def batch_results(self, batch_id: str) -> AsyncIterator[tuple[str, Answer]]:
        """Custom ids and answers, in any order. Put a prefill back with `after_prefill`."""
        client = await self._connect()
        # Not the batch's own `results_url`: the key goes to no address that a server names.
        lines = client.lines(f"/batches/{quote(batch_id, safe='')}/results")
        async with contextlib.aclosing(lines):
            async for line in lines:
                with expecting(client.address):
                    custom_id = line["custom_id"]
                    answer = self._batch_answer(line["result"], client.address)
                yield custom_id, client.scrubbed(answer)

    def _batch_body(self, requests: Mapping[str, Request]) -> Json:
        entries = [
            {"custom_id": custom_id, "params": messages_body(self._model, request)}
            for custom_id, request in requests.items()
        ]
        return {"requests": entries}

    def _batch_answer(self, result: Json, address: Address) -> Answer:
        if result["type"] == "errored":
            return Answer("", "error", str(ServerError(address, None, result["error"])))
        if result["type"] != "succeeded":
            return Answer("", "error", f"The batch ended without an answer ({result['type']}).")
        reply = MessageReply()
        reply.read_whole(result["message"])
        answer = self._priced(reply.answer(), reply, address)
        return replace(answer, cost=answer.cost and answer.cost * BATCH_PRICE_SHARE)


def split_batches(
    requests: Iterable[tuple[str, Request]], count: int = BATCH_REQUESTS, size: int = BATCH_BYTES
) -> Iterator[dict[str, Request]]:
    """Custom ids and requests, in groups that `submit_batch` can send."""
    batch: dict[str, Request] = {}
    filled = 0
    for custom_id, request in requests:
        weight = _bytes_on_the_wire(request)
        if batch and (len(batch) == count or filled + weight > size):
            yield batch
            batch, filled = {}, 0
        batch[custom_id] = request
        filled += weight
    if batch:
        yield batch


def _bytes_on_the_wire(request: Request) -> int:
    files = [part for part in request.parts if isinstance(part, Image | Document)]
    blocks = [
        content_block(part) for part in request.parts if not isinstance(part, Image | Document)
    ]
    size = len(json.dumps([request.system, blocks, astuple(request.generation)]))
    for file in files:
        with contextlib.suppress(OSError):  # reported when the batch is sent
            size += file.path.stat().st_size * 4 // 3
    return size + _ENVELOPE_BYTES * (len(request.messages) + len(files))
