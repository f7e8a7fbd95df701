"""poncif's end of the pipes to a child that installs or runs the model."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

from poncif.backends.local.pipe import Message
from poncif.backends.processes import Child, Children
from poncif.limits import MEGABYTE

_DEFAULTS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Threads that spin while they wait starve each other on a busy machine.
    "OMP_WAIT_POLICY": "PASSIVE",
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc gives each step's buffers back to the kernel, and faults them in again at the next.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 * MEGABYTE),
    "MALLOC_TRIM_THRESHOLD_": str(512 * MEGABYTE),
}


class Channel:
    _child: Child

    def __init__(self) -> None:
        self._messages: asyncio.Queue[Message | None] = asyncio.Queue()
        self._unfinished = b""

    async def open(self, children: Children, module: str, folder: Path) -> None:
        # -P: a file in the user's project must not be imported in place of a library.
        command = [sys.executable, "-P", "-m", f"poncif.backends.local.{module}", str(folder)]
        self._child = await children.spawn(command, self._read, _DEFAULTS | dict(os.environ))
        self._child.ended.add_done_callback(lambda _: self._messages.put_nowait(None))

    def send(self, **message: Any) -> None:
        self._child.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Message | None:
        """None once the child has ended."""
        return await self._messages.get()

    def why_it_ended(self) -> str:
        status = self._child.ended.result()
        if status < 0:
            return f"it was ended by signal {-status}, perhaps for lack of memory"
        return self._child.last_words().rstrip(".") or f"exit status {status}"

    def _read(self, data: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in lines:
            if line.startswith(b"{"):  # a library may print while it is imported
                self._messages.put_nowait(json.loads(line))
