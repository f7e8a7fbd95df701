"""Keeps backends open from run to run, so that a save never waits for one."""

from poncif.backends.catalog import open_backend
from poncif.backends.protocol import Backend, Connection

_MOST_OPEN = 4  # the prompt's model, a judge, a writer and a second model to compare with


class BackendPool:
    def __init__(self) -> None:
        self._open: dict[Connection, Backend] = {}

    async def get(self, connection: Connection) -> Backend:
        backend = self._open.pop(connection, None) or open_backend(connection)
        self._open[connection] = backend
        if len(self._open) > _MOST_OPEN:
            await self._open.pop(next(iter(self._open))).close()
        return backend

    async def close(self) -> None:
        while self._open:
            await self._open.popitem()[1].close()
