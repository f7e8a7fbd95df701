"""The life cycle of a backend that speaks HTTP."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from poncif.backends.catalog import split_model
from poncif.backends.protocol import Connection, Setup
from poncif.backends.web.address import Address, Vendor

if TYPE_CHECKING:
    from poncif.backends.web.client import Client


class WebBackend:
    vendor: Vendor

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._model = split_model(connection.model)[1]
        self._client: Client | None = None

    async def start(self, report: Setup) -> None:
        (await self._connect()).begin_run()

    async def rest(self) -> None:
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
            from poncif.backends.web.client import Client

            self._client = self._client or Client(address)
        return self._client
