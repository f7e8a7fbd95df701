"""The backend itself: checks the login, then sends each case to a process of the pool."""

import asyncio
import contextlib

from poncif.backends.blocks import turns
from poncif.backends.catalog import split_model
from poncif.backends.claude import failures
from poncif.backends.claude.exchange import Exchange, Line
from poncif.backends.claude.launch import EFFORTS
from poncif.backends.claude.pool import Pool
from poncif.backends.protocol import CallError, Connection, Setup, Stream
from poncif.errors import PoncifError
from poncif.records import Answer, Request

_LONGEST_GATE = 10.0


class ClaudeBackend:
    def __init__(self, connection: Connection) -> None:
        self._pool = Pool(split_model(connection.model)[1], connection.concurrency)
        self._login_failed = False
        self._first_call_sent = False
        self._login_fresh = asyncio.Event()

    async def start(self, report: Setup) -> None:
        if self._login_failed:
            self._pool.drain()
        if self._pool.warm:
            return
        report("Starting the Claude CLI")
        self._login_failed = True
        try:
            async with self._pool.lend("", None) as worker:
                account = worker.account or {}
            if _is_logged_out(account):
                raise failures.logged_out()
        except CallError as error:
            raise PoncifError(str(error)) from error
        self._login_failed = self._first_call_sent = False
        self._login_fresh.clear()
        if not _refreshes_token(account):
            self._login_fresh.set()

    async def complete(self, request: Request, stream: Stream) -> Answer:
        effort = request.generation.effort
        if effort is not None and effort not in EFFORTS:
            message = f"The Claude CLI has no effort '{effort}'. Choose from: {', '.join(EFFORTS)}."
            raise CallError("fatal", message)
        content = turns(request)[-1]["content"]
        system = request.system if request.system.strip() else ""
        try:
            async with self._pool.lend(system, effort) as worker:
                await self._wait_for_login()
                try:
                    stream.begin()
                    return await worker.ask(content, Exchange(stream, self._login_fresh.set))
                finally:
                    self._login_fresh.set()
        except CallError as error:
            self._login_failed |= error.kind == "fatal"
            raise

    async def rest(self) -> None:
        if self._login_failed:
            self._pool.drain()
        else:
            self._pool.renew_later()

    async def close(self) -> None:
        await self._pool.close()

    async def _wait_for_login(self) -> None:
        """Let one call go first: processes that refresh an OAuth token together can lose it."""
        if self._first_call_sent and not self._login_fresh.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._login_fresh.wait(), _LONGEST_GATE)
        self._first_call_sent = True


def _is_logged_out(account: Line) -> bool:
    return (
        account.get("tokenSource") == "none"
        and account.get("apiProvider") == "firstParty"
        and account.get("apiKeySource") in (None, "none")
    )


def _refreshes_token(account: Line) -> bool:
    """A subscription does; a key, a fixed token and a cloud provider name another source."""
    first_party = account.get("apiProvider", "firstParty") == "firstParty"
    uses_key = account.get("apiKeySource") not in (None, "none")
    return first_party and not uses_key and account.get("tokenSource") in (None, "claude.ai")
