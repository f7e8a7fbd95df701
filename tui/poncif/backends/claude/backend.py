"""The backend itself: checks the login, then sends each case to a process of the pool."""

import asyncio
import contextlib

from poncif.backends.blocks import turns
from poncif.backends.bodies import tools_and_schema
from poncif.backends.catalog import split_model
from poncif.backends.claude import failures
from poncif.backends.claude.billing import Account, Allowance, is_remote_gateway
from poncif.backends.claude.exchange import Exchange
from poncif.backends.claude.launch import EFFORTS, Invocation
from poncif.backends.claude.pool import Pool
from poncif.backends.protocol import CallError, Connection, Setup, Stream
from poncif.errors import PoncifError
from poncif.records import Answer, Request

_LONGEST_GATE = 10.0
_LIMITS_TO_ASK_WHY = 3


class ClaudeBackend:
    def __init__(self, connection: Connection) -> None:
        self._launch = Invocation(split_model(connection.model)[1])
        self._pool = Pool(self._launch, connection.concurrency)
        self._allowance = Allowance()
        self._payer = ""
        self._starting = asyncio.Lock()
        self._unexplained_limits = 0
        self._login_failed = False
        self._first_call_sent = False
        self._login_fresh = asyncio.Event()

    async def start(self, report: Setup) -> str:
        async with self._starting:
            return await self._start(report)

    async def _start(self, report: Setup) -> str:
        if self._login_failed:
            self._pool.drain()
        if self._pool.warm:
            return self._payer
        report("Starting the Claude CLI")
        self._login_failed = True
        try:
            account = await self._log_in()
        except CallError as error:
            raise PoncifError(str(error)) from error
        self._payer = account.payer
        self._login_failed = self._first_call_sent = False
        self._login_fresh.clear()
        if not account.refreshes_token:
            self._login_fresh.set()
        return self._payer

    async def complete(self, request: Request, stream: Stream) -> Answer:
        effort = request.generation.effort
        if effort is not None and effort not in EFFORTS:
            message = f"The Claude CLI has no effort '{effort}'. Choose from: {', '.join(EFFORTS)}."
            raise CallError("fatal", message)
        conversation = turns(request)
        system = request.system if request.system.strip() else ""
        try:
            async with self._pool.lend(system, effort) as worker:
                await self._wait_for_login()
                try:
                    self._allowance.require_agreement()
                    exchange = self._exchange(stream)
                    stream.begin()
                    answer = await worker.ask(conversation, tools_and_schema(request), exchange)
                finally:
                    self._login_fresh.set()
        except CallError as error:
            self._login_failed |= error.kind == "fatal"
            if error.kind == "busy" and (error.retry_after or 0) < 1:
                self._unexplained_limits += 1
            raise
        self._unexplained_limits = 0
        return answer

    async def rest(self) -> None:
        if self._login_failed:
            self._pool.drain()
        else:
            self._pool.renew_later()

    async def close(self) -> None:
        await self._pool.close()

    def _exchange(self, stream: Stream) -> Exchange:
        exchange = Exchange(stream, self._login_fresh.set, self._allowance.note)
        # A 429 that names no wait may be a spend cap. The CLI says so only after its own retry.
        if self._unexplained_limits >= _LIMITS_TO_ASK_WHY:
            stream.count_call()
            self._unexplained_limits = 0
            exchange.lets_cli_retry = True
        return exchange

    async def _wait_for_login(self) -> None:
        """Let one call go first: processes that refresh an OAuth token together can lose it."""
        if self._first_call_sent and not self._login_fresh.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._login_fresh.wait(), _LONGEST_GATE)
        self._first_call_sent = True

    async def _log_in(self) -> Account:
        """With the subscription if there is one, though the CLI by itself would bill a key."""
        account = await self._account(with_keys=True)
        if account.may_hide_subscription and not is_remote_gateway(self._launch.environment(None)):
            account = await self._account(with_keys=False)
            if not account.on_subscription:
                account = await self._account(with_keys=True)
        if account.logged_out:
            raise failures.logged_out()
        return account

    async def _account(self, *, with_keys: bool) -> Account:
        self._pool.drain()
        self._launch.with_keys = with_keys
        async with self._pool.lend("", None) as worker:
            return Account(worker.account or {})
