"""Keeps backends open from run to run, so that a save never waits for one."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from poncif.backends.catalog import endpoint_of, open_backend, split_model
from poncif.backends.protocol import Backend, Connection
from poncif.backends.silence import Queue
from poncif.engine.throttle import Throttle

_MOST_OPEN = 4  # the prompt's model, a judge, a writer and a second model to compare with


class Traffic(NamedTuple):
    """The calls to one server: how many may be in flight, and their order."""

    throttle: Throttle
    line: Queue

    @classmethod
    def of(cls, concurrency: int) -> "Traffic":
        return cls(Throttle(concurrency), Queue(concurrency))


class BackendPool:
    """For one run at a time."""

    _most_open = _MOST_OPEN

    def __init__(self) -> None:
        self._open: dict[Connection, Backend] = {}

    async def get(self, connection: Connection) -> Backend:
        backend = self._open.pop(connection, None) or open_backend(connection)
        self._open[connection] = backend
        if len(self._open) > self._most_open:
            await self._open.pop(next(iter(self._open))).close()
        return backend

    def traffic(self, connection: Connection) -> Traffic:
        return Traffic.of(connection.concurrency)

    async def close(self) -> None:
        while self._open:
            await self._open.popitem()[1].close()


class SharedPool(BackendPool):
    """For runs that go on together: those that call one server share its limit on calls."""

    _most_open = sys.maxsize

    def __init__(self) -> None:
        super().__init__()
        self._traffic: dict[str, Traffic] = {}

    def limit(self, connections: Iterable[Connection]) -> None:
        """Before any call. Where a server's connections give different limits, the lowest holds."""
        lowest_last = sorted(connections, key=lambda connection: -connection.concurrency)
        self._traffic = {_server_of(one): Traffic.of(one.concurrency) for one in lowest_last}

    def traffic(self, connection: Connection) -> Traffic:
        return self._traffic.setdefault(_server_of(connection), super().traffic(connection))


def _server_of(connection: Connection) -> str:
    kind = split_model(connection.model)[0]
    if kind == "cmd":
        return connection.model
    # Without its path, which differs between two APIs of one server.
    return "/".join(endpoint_of(connection).split("/")[:3]) or kind
