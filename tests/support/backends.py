"""Calls a backend as the engine does, and watches the processes that it starts."""

import asyncio
import contextlib
import itertools
import json

import psutil
import pytest
from PIL import Image as Picture

from poncif.backends.catalog import open_backend
from poncif.backends.protocol import CallError, Connection
from poncif.records import Document, Generation, Image, Message, Request
from support import runs

PATIENCE = 60  # seconds; only a failing test waits this long

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"name": "get_weather", "description": "The weather in a city.", "input_schema": CITY}
VERDICT = {
    "type": "object",
    "properties": {"why": {"type": "string", "maxLength": 20}, "label": {"enum": ["BUG", "IDEA"]}},
    "required": ["why", "label"],
    "additionalProperties": False,
}


class Preview:
    """Records what a backend streams."""

    def __init__(self):
        self.pieces, self.notices, self.begun = [], [], 0
        self.warnings, self.worked = [], 0

    @property
    def shown(self):
        return "".join(self.pieces)

    def begin(self, prefill=""):
        self.begun += 1
        self.pieces[:] = [prefill] if prefill else []

    def working(self):
        self.worked += 1

    def queued(self):
        pass

    def count_call(self):
        pass

    def follow_up(self):
        pass

    def warn(self, message):
        self.warnings.append(message)

    def text(self, piece):
        self.pieces.append(piece)

    def notice(self, message):
        self.notices.append(message)


def request(*parts, system="", **settings):
    """A backend takes its model from the connection, so the request names none."""
    for name in ("tools", "schema", "params"):
        if name in settings:
            settings[name] = json.dumps(settings[name])
    if parts and isinstance(parts[0], Message):
        return Request(system, parts, Generation("", **settings))
    return Request.single(system, parts, Generation("", **settings))


def conversation(*turns):
    """Messages that take turns, from the user's. A turn is a part, or a tuple of them."""
    roles = itertools.cycle(("user", "assistant"))
    return [Message(next(roles), turn if isinstance(turn, tuple) else (turn,)) for turn in turns]


def pdf(folder):
    path = folder / "contract.pdf"
    Picture.new("RGB", (40, 30), "white").save(path)
    return Document("digest", path, path.name)


def image(folder):
    path = folder / "red.png"
    Picture.new("RGB", (40, 30), "red").save(path)
    return Image("digest", "image/png", path, path.name)


@contextlib.asynccontextmanager
async def opened(model, report=lambda message, fraction=None: None, **connection):
    backend = open_backend(Connection(model, **connection))
    try:
        await backend.start(report)
        yield backend
    finally:
        await backend.close()


async def ask(backend, *parts, preview=None, **settings):
    return await backend.complete(request(*parts, **settings), preview or Preview())


async def failure(backend, *parts, **settings):
    with pytest.raises(CallError) as raised:
        await ask(backend, *parts, **settings)
    return raised.value


def descendants(pid=None):
    return running(psutil.Process(pid).children(recursive=True))


def running(processes):
    """Zombies do not count: a container may have no init to reap them."""
    found = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def wait_until(condition):
    runs.wait_until(condition, PATIENCE)


async def until(condition):
    await asyncio.to_thread(wait_until, condition)
