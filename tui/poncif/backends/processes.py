"""Child processes that never outlive poncif, on Linux and macOS.

Each child leads its own process group, so that whatever it starts ends with it. A small shell
holds the list of live groups and ends them when its pipe from poncif closes, which the kernel
does even after `kill -9`. Linux's parent-death signal would reach the child but not its children.
"""

import asyncio
import contextlib
import errno
import os
import re
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import cast

from poncif.text import one_line

_WATCHDOG = """
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
kill -s TERM -- $groups
sleep 0.3
kill -s KILL -- $groups
"""
_GRACE = 0.5
_STDERR_BYTES = 32 * 1024
_TAIL_CHARACTERS = 400
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE|HEADERS", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_SHORTEST_SECRET = 6


def scrub(text: str, environment: Mapping[str, str]) -> str:
    """`text` without the secret-looking values of `environment`."""
    secrets = {value.strip() for name, value in environment.items() if _SECRET_NAME.search(name)}
    secrets.update(*(_URL_PASSWORD.findall(value) for value in environment.values()))
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text


class Child(asyncio.SubprocessProtocol):
    """A running program, with everything in its process group."""

    _transport: asyncio.SubprocessTransport

    def __init__(
        self,
        on_output: Callable[[bytes], None],
        environment: Mapping[str, str],
        track: Callable[["Child", bool], None],
    ) -> None:
        self._on_output = on_output
        self._environment = environment
        self._track = track
        self._stderr = b""
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self.ended: asyncio.Future[int] = self._loop.create_future()
        """The exit status, once all the output is delivered."""

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    def write(self, data: bytes, *, last: bool = False) -> None:
        """Queue input. A program that does not read it blocks nothing."""
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if not pipe.is_closing():
            pipe.write(data)
            if last:
                pipe.write_eof()

    def stop(self) -> None:
        """Ask the group to end, and kill it if it lingers."""
        if self._timer is None and not self.ended.done():
            self._signal(signal.SIGTERM)
            self._timer = self._loop.call_later(_GRACE, self._signal, signal.SIGKILL)

    def last_words(self) -> str:
        """The end of standard error, on one line and safe to store."""
        text = " ".join(scrub(self._stderr.decode(errors="replace"), self._environment).split())
        return one_line("…" * (len(text) > _TAIL_CHARACTERS) + text[-_TAIL_CHARACTERS:], 500)

    def _signal(self, number: int) -> None:
        # macOS answers "not permitted" for a group that holds only zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._track(self, True)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._on_output(data)
        else:
            self._stderr = (self._stderr + data)[-_STDERR_BYTES:]

    def process_exited(self) -> None:
        self._signal(signal.SIGKILL)
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(_GRACE, self._drop_pipes)

    def _drop_pipes(self) -> None:
        """A daemon that left the group can hold the pipes open for ever."""
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if pipe.get_write_buffer_size():
            pipe.abort()
        self._transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._transport.close()
        self._track(self, False)
        self.ended.set_result(self._transport.get_returncode() or 0)


class Children:
    """The processes of one backend."""

    def __init__(self) -> None:
        self._live: set[Child] = set()
        self._watchdog: subprocess.Popen[bytes] | None = None

    async def spawn(
        self,
        command: Sequence[str],
        on_output: Callable[[bytes], None],
        environment: Mapping[str, str],
        folder: str | None = None,
    ) -> Child:
        """Start `command` with no shell, or raise `OSError`."""
        if os.name != "posix":
            raise OSError(errno.ENOSYS, "this backend needs Linux, macOS or WSL")
        if self._watchdog is None or self._watchdog.poll() is not None:
            self._dismiss_watchdog()
            self._watchdog = _start_watchdog()
        _, child = await asyncio.get_running_loop().subprocess_exec(
            lambda: Child(on_output, environment, self._track),
            *command,
            env=environment,
            cwd=folder,
            start_new_session=True,
        )
        return child

    async def close(self) -> None:
        for child in self._live:
            child.stop()
        if self._live:
            await asyncio.wait([child.ended for child in self._live])
        self._dismiss_watchdog()

    def _track(self, child: Child, alive: bool) -> None:
        (self._live.add if alive else self._live.discard)(child)
        if self._watchdog and self._watchdog.stdin:
            groups = " ".join(f"-{each.pid}" for each in self._live)
            with contextlib.suppress(BrokenPipeError):  # the next spawn replaces a dead watchdog
                self._watchdog.stdin.write(f"{groups}\n".encode())

    def _dismiss_watchdog(self) -> None:
        if watchdog := self._watchdog:
            self._watchdog = None
            watchdog.communicate()


def _start_watchdog() -> "subprocess.Popen[bytes]":
    # Its own session keeps ctrl+c and a closed terminal from ending it before it has done its job.
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
        cwd="/",
        start_new_session=True,
    )
