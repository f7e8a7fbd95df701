"""A keep-alive session with one server. The only module that imports aiohttp."""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import replace

import aiohttp
from pydantic_core import from_json

from poncif.backends.blocks import Json
from poncif.backends.protocol import CallError, Stream
from poncif.backends.web.address import Address
from poncif.backends.web.failures import ServerError, retry_after
from poncif.backends.web.reply import Reply, cut_short, expecting
from poncif.backends.web.sse import EventParser
from poncif.backends.web.tls import tls_context
from poncif.limits import ANSWER_CHARACTERS
from poncif.records import Answer, ToolCall
from poncif.text import one_line

_DOCUMENT_BYTES = 16 * ANSWER_CHARACTERS  # JSON may spend 12 bytes on a character
_ERROR_BYTES = 64 * 1024
_CONNECT_SECONDS = 20.0
_IDLE_SECONDS = 60.0
_DRAIN_SECONDS = 0.25


class Client:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._proxy = address.proxy()
        self._reached = False
        self._tls = tls_context() if address.shown.startswith("https:") else None
        self._sessions = [self._new_session(keep_alive=True)]
        """New requests use the last."""

    def _new_session(self, *, keep_alive: bool) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            headers=self.address.headers(),
            connector=aiohttp.TCPConnector(
                limit=0,
                ssl=self._tls or True,
                force_close=not keep_alive,
                keepalive_timeout=_IDLE_SECONDS if keep_alive else None,
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
        )

    def begin_run(self) -> None:
        self._reached = False

    async def close(self) -> None:
        for session in self._sessions:
            await session.close()

    async def call(self, body: Json, reply: Reply, stream: Stream) -> Answer:
        """Make a model call, whether the server streams its answer or not."""
        async with self._exchange("POST", "", body) as content:
            head = await _first_bytes(content)
            if head.startswith((b"{", b"[", b"<")):
                reply.read_whole(self._parse(head + await _read(content, _DOCUMENT_BYTES)))
                reply.tell(stream)
            else:
                await self._read_events(head, content, reply, stream)
            answer = reply.answer()
        return self.scrubbed(answer)

    async def document(self, suffix: str, body: Json | None = None) -> Json:
        """Get a JSON object, or post one."""
        async with self._exchange("POST" if body else "GET", suffix, body) as content:
            return self._parse(await _read(content, _DOCUMENT_BYTES))

    async def lines(self, suffix: str) -> AsyncGenerator[Json, None]:
        """Get JSON Lines, holding one at a time."""
        async with self._exchange("GET", suffix, None) as content:
            while line := await content.readline(max_line_length=_DOCUMENT_BYTES):
                if line.strip():
                    yield self._parse(line)

    def scrubbed(self, answer: Answer) -> Answer:
        written, scrub = self.address.scrub_answer, self.address.scrub
        return replace(
            answer,
            text=written(answer.text),
            reasoning=written(answer.reasoning),
            tool_calls=tuple(
                ToolCall(written(call.name), written(call.arguments)) for call in answer.tool_calls
            ),
            detail=scrub(answer.detail),
            model=scrub(answer.model),
        )

    @contextlib.asynccontextmanager
    async def _exchange(
        self, method: str, suffix: str, body: Json | None
    ) -> AsyncIterator[aiohttp.StreamReader]:
        """A successful response's body. Whatever goes wrong inside becomes a `CallError`."""
        data = json.dumps(body, separators=(",", ":")).encode() if body else None
        try:
            async with self._sessions[-1].request(
                method,
                self.address.url(suffix),
                data=data,
                proxy=self._proxy,
                allow_redirects=False,
            ) as response:
                self._reached = True
                if response.headers.get("Server") == "llama.cpp" and len(self._sessions) == 1:
                    # It drops a connection after a stream, unannounced: the next call would fail.
                    self._sessions.append(self._new_session(keep_alive=False))
                if response.status >= 300:
                    raise await self._server_error(response)
                with expecting(self.address):
                    yield response.content
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise self._network_error(error) from None

    async def _read_events(
        self, chunk: bytes, content: aiohttp.StreamReader, reply: Reply, stream: Stream
    ) -> None:
        parser = EventParser()
        while True:
            for data in parser.feed(chunk) if chunk else parser.finish():
                if data.startswith(b"[DONE]"):
                    reply.closed = True
                else:
                    reply.read_event(self._parse(data))
            reply.tell(stream)
            if reply.closed:
                return await _drain(content)
            if reply.overflowed or not chunk:
                return None
            if parser.held > _DOCUMENT_BYTES:
                raise ValueError("an event without an end")
            chunk = await content.readany()

    def _parse(self, data: bytes) -> Json:
        try:
            document: Json = from_json(data)  # three times as fast, for an event a word
        except ValueError:  # but strict about broken UTF-8 and halves of surrogate pairs
            document = json.loads(data.decode(errors="replace"))
        if document.get("error") or document.get("object") == "error":
            raise ServerError(self.address, None, document)
        return document

    async def _server_error(self, response: aiohttp.ClientResponse) -> ServerError:
        body = b""
        with contextlib.suppress(aiohttp.ClientError):
            body = await _read(response.content, _ERROR_BYTES)
        if location := response.headers.get("Location"):
            body = f"moved to {location.partition('?')[0]}".encode(errors="replace")
        said = body.strip() or response.reason or ""
        error = ServerError(self.address, response.status, said, retry_after(response.headers))
        # Both vendors' own clients obey this header.
        if error.kind == "transient" and response.headers.get("x-should-retry") == "false":
            error.kind = "rejected"
        return error

    def _network_error(self, error: Exception) -> CallError:
        place = self.address.shown + (" through the proxy" if self._proxy else "")
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            advice = "Add its authority to the system's, or name its file in SSL_CERT_FILE."
            return CallError("fatal", f"The certificate of {place} is not trusted. {advice}")
        if not (reason := _why_unreachable(error)):
            return cut_short()
        advice = "your network" if self.address.is_vendor else "base_url, and that the server runs"
        message = f"Cannot reach {place}: {one_line(self.address.scrub(reason))}. Check {advice}."
        # A server that has answered in this run may only be restarting.
        return CallError("transient" if self._reached else "fatal", message)


def _why_unreachable(error: Exception) -> str:
    """Empty when a connection was made. aiohttp's own messages may quote a proxy's password."""
    if isinstance(error, aiohttp.ClientConnectorError):
        if isinstance(error.os_error, ConnectionRefusedError):
            return "connection refused"
        return error.os_error.strerror or "no connection"
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return f"no connection within {_CONNECT_SECONDS:g} s"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered HTTP {error.status}"
    if isinstance(error, aiohttp.InvalidURL | aiohttp.NonHttpUrlClientError):
        return "not a valid HTTP address"
    return ""


async def _first_bytes(content: aiohttp.StreamReader) -> bytes:
    """Past any byte-order mark, and the blank space that some servers send while they think."""
    while chunk := await content.readany():
        if head := chunk.removeprefix(b"\xef\xbb\xbf").lstrip():
            return head
    return b""


async def _read(content: aiohttp.StreamReader, limit: int) -> bytes:
    body = bytearray()
    while len(body) < limit and (chunk := await content.readany()):
        body += chunk
    return bytes(body)


async def _drain(content: aiohttp.StreamReader) -> None:
    """Only a response that is read to its end frees its connection for the next call."""
    if not content.is_eof():
        with contextlib.suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                await _read(content, _ERROR_BYTES)
