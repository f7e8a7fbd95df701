"""What `openai:` and `anthropic:` do alike: connect, call, price the answer and check it."""

import asyncio
import importlib
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING

from poncif.backends.catalog import is_loopback, split_model
from poncif.backends.prices import PriceList, Tokens
from poncif.backends.protocol import CallError, Connection, Setup, Stream
from poncif.backends.web import shortening
from poncif.backends.web.address import Address, Vendor
from poncif.backends.web.failures import ServerError
from poncif.backends.web.reply import Reply
from poncif.records import Answer, Request

if TYPE_CHECKING:
    from poncif.backends.web.client import Client

_OLLAMA_PORT = ":11434/"


class WebBackend(ABC):
    vendor: Vendor

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._model = split_model(connection.model)[1]
        self._prices = PriceList(connection)
        self._client: Client | None = None

    @abstractmethod
    async def _ask(
        self, client: "Client", request: Request, stream: Stream
    ) -> tuple[Answer, Reply]:
        """Send one request in this API's form."""

    async def start(self, report: Setup) -> str:
        (await self._connect()).begin_run()
        return ""

    async def complete(self, request: Request, stream: Stream) -> Answer:
        client = await self._connect()
        stream.begin(request.generation.prefill or "")
        try:
            answer, reply = await self._ask(client, request, stream)
        except ServerError as error:
            if error.filtered:
                return Answer("", "refused", error.said, cost=0.0)
            raise
        answer = self._priced(answer, reply, client.address)
        # Ollama names itself only in OpenAI's API.
        if at_ollama := reply.program == "ollama" or _OLLAMA_PORT in client.address.shown:
            stream.queued()
        if client.address.is_vendor or reply.program == "llama.cpp":
            return answer  # these refuse a prompt that is too long
        if shortening.is_doubtful(request, answer.tokens_in or 0, at_ollama=at_ollama):
            return await self._if_read_whole(client, request, answer, stream)
        return answer

    async def _if_read_whole(
        self, client: "Client", request: Request, answer: Answer, stream: Stream
    ) -> Answer:
        stream.count_call()
        stream.follow_up()
        try:
            check, reply = await self._ask(client, shortening.lengthened(request), stream)
        except CallError as error:
            if error.kind in ("busy", "transient"):
                raise
            return answer  # a server that refuses the longer prompt does not cut prompts
        if answer.tokens_in and check.tokens_in == answer.tokens_in:
            raise shortening.cut_prompt(answer.tokens_in)
        more = self._priced(check, reply, client.address).cost or 0
        return answer if answer.cost is None else replace(answer, cost=answer.cost + more)

    def _priced(self, answer: Answer, reply: Reply, address: Address) -> Answer:
        if answer.cost is not None:
            return answer
        if reply.program and is_loopback(address.shown):
            return replace(answer, cost=0.0)
        tokens = reply.tokens()
        return replace(answer, cost=self._prices.cost(tokens, answer.model) if tokens else None)

    async def rest(self) -> None:  # noqa: B027 - no backend has more to do
        """Nothing to do: idle connections close by themselves."""

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    async def _connect(self) -> "Client":
        if self._client is None:
            address = Address(self.vendor, self._connection)
            address.check_key()
            # aiohttp takes long enough to import that the screen would stall.
            await asyncio.to_thread(importlib.import_module, "poncif.backends.web.client")
            if self._prices.may_list:  # and so do the prices
                await asyncio.to_thread(self._prices.cost, Tokens(0, 0))
            from poncif.backends.web.client import Client

            self._client = self._client or Client(address)
        return self._client
