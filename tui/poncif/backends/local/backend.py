"""Hands calls to the process that runs the model, and streams its tokens back."""

import asyncio
import importlib.util
import itertools
import os
from pathlib import Path

from poncif.backends.local.channel import Channel
from poncif.backends.local.model import NAME, model_folder
from poncif.backends.local.pipe import Message
from poncif.backends.prefill import after_prefill, sent_prefill
from poncif.backends.processes import Children
from poncif.backends.protocol import CallError, Connection, Setup, Stream
from poncif.errors import PoncifError
from poncif.records import Answer, Request

DEFAULT_TEMPERATURE = 0.8
DEFAULT_MAX_TOKENS = 256
_LIBRARIES = ("ctranslate2", "huggingface_hub", "numpy", "tokenizers")
_HOW_TO_INSTALL = (
    "Install poncif with its `local` extra: `uv tool install '.[local]'` in its folder, "
    "or `uv tool install 'poncif[local] @ git+URL'` with its repository's URL."
)


class LocalBackend:
    def __init__(self, connection: Connection) -> None:
        self._preparation: asyncio.Task[_Worker] | None = None
        self._children = Children()
        self._listeners: list[Setup] = []

    async def start(self, report: Setup) -> str:
        await self._ready_worker(report)
        return ""

    async def complete(self, request: Request, stream: Stream) -> Answer:
        if not all(isinstance(part, str) for part in request.parts):
            raise CallError("rejected", "The local model takes only text. Use another model.")
        try:
            worker = await self._ready_worker(lambda message, fraction=None: stream.notice(message))
        except PoncifError as error:
            raise CallError("fatal", str(error)) from error
        return await worker.complete(request, stream)

    async def rest(self) -> None:
        """Nothing to do: the worker sleeps until the next call."""

    async def close(self) -> None:
        preparation, self._preparation = self._preparation, None
        if preparation:
            preparation.cancel()
            await asyncio.wait([preparation])
        await self._children.close()
        if preparation and (worker := _worker_of(preparation)):
            await worker.dispatcher

    async def _ready_worker(self, report: Setup) -> "_Worker":
        """A save cancels the run that waits here, but must not restart the download."""
        preparation = self._preparation
        if preparation and (worker := _worker_of(preparation)) and worker.alive:
            return worker
        if preparation is None or preparation.done():
            preparation = asyncio.create_task(_prepare(self._children, self._tell))
            preparation.add_done_callback(_worker_of)  # a failure that nobody awaits stays quiet
            self._preparation = preparation
        self._listeners.append(report)
        try:
            return await asyncio.shield(preparation)
        finally:
            self._listeners.remove(report)

    def _tell(self, message: str, fraction: float | None = None) -> None:
        if self._listeners:
            self._listeners[-1](message, fraction)


class _Worker:
    def __init__(self, channel: Channel) -> None:
        self.alive = True
        self._channel = channel
        self._ids = itertools.count()
        self._inboxes: dict[int, asyncio.Queue[Message]] = {}
        self.dispatcher = asyncio.create_task(self._dispatch())

    async def complete(self, request: Request, stream: Stream) -> Answer:
        generation, job = request.generation, next(self._ids)
        temperature = generation.temperature
        inbox = self._inboxes[job] = asyncio.Queue()
        self._channel.send(
            job=job,
            system=request.system,
            turns=[(message.role, message.text) for message in request.messages],
            prefill=sent_prefill(generation.prefill),
            temperature=DEFAULT_TEMPERATURE if temperature is None else temperature,
            max_tokens=generation.max_tokens or DEFAULT_MAX_TOKENS,
        )
        try:
            return await _read_answer(inbox, generation.prefill, stream)
        finally:
            del self._inboxes[job]
            self._channel.send(cancel=job)

    async def _dispatch(self) -> None:
        while message := await self._channel.receive():
            if inbox := self._inboxes.get(message["job"]):
                inbox.put_nowait(message)
        self.alive = False
        reason = self._channel.why_it_ended()
        for inbox in self._inboxes.values():
            inbox.put_nowait({"crashed": f"The local model stopped: {reason}."})


async def _read_answer(
    inbox: asyncio.Queue[Message], prefill: str | None, stream: Stream
) -> Answer:
    pieces = []
    while True:
        match await inbox.get():
            case {"begin": True}:
                stream.begin(prefill or "")
            case {"text": piece}:
                pieces.append(piece)
                stream.text(piece)
            case {"stop": stop, "tokens_in": tokens_in, "tokens_out": tokens_out}:
                text = after_prefill(prefill, "".join(pieces))
                detail = f"reached max_tokens ({tokens_out})" if stop == "cut_off" else ""
                return Answer(text, stop, detail, 0.0, tokens_in, tokens_out, 0.0, NAME)
            case {"rejected": reason}:
                raise CallError("rejected", reason)
            case {"crashed": reason}:
                raise CallError("transient", reason)


def _worker_of(preparation: asyncio.Task[_Worker]) -> _Worker | None:
    if preparation.done() and not preparation.cancelled() and not preparation.exception():
        return preparation.result()
    return None


async def _prepare(children: Children, report: Setup) -> _Worker:
    if missing := [name for name in _LIBRARIES if not importlib.util.find_spec(name)]:
        raise PoncifError(f"The local model needs {', '.join(missing)}.", hint=_HOW_TO_INSTALL)
    folder = model_folder()
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a forbidden parent)
        report(f"Downloading {NAME}, once")
        await _run_until_ready(children, "install", folder, report)
    report(f"Loading {NAME}")
    return _Worker(await _run_until_ready(children, "worker", folder, report))


async def _run_until_ready(children: Children, module: str, folder: Path, report: Setup) -> Channel:
    channel = Channel()
    try:
        await channel.open(children, module, folder)
    except OSError as error:
        raise PoncifError(f"The local model could not start: {error}.") from error
    while message := await channel.receive():
        if "ready" in message:
            return channel
        if "error" in message:
            raise PoncifError(message["error"], hint=message["hint"])
        report(message["progress"], message["fraction"])
    reason = channel.why_it_ended()
    raise PoncifError(f"The local model could not start: {reason}.", hint="Run again.")
