"""The real app in a pseudo-terminal: keys go in, and what it paints is timed as it comes out."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import psutil

from harness.stopwatch import clean_environment

_STYLES = re.compile(rb"\x1b\[[0-9;]*m")


class Terminal:
    def __init__(self, prompt: Path, *flags: str) -> None:
        self._keyboard, screen = pty.openpty()
        fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
        self._child = subprocess.Popen(
            [sys.executable, "-m", "poncif", str(prompt), *flags],
            env=clean_environment(prompt.parent) | {"TERM": "xterm-256color"},
            stdin=screen,
            stdout=screen,
            stderr=screen,
        )
        os.close(screen)
        self.process = psutil.Process(self._child.pid)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._child.wait()
        os.close(self._keyboard)

    @property
    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def wait_for(self, pattern: str, patience: float = 30) -> None:
        wanted, painted = re.compile(pattern.encode()), b""
        deadline = time.monotonic() + patience
        while not wanted.search(_STYLES.sub(b"", painted)):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The app never painted {pattern!r}, but {painted[-500:]!r}.")
            painted = painted[-2_000:] + self._read(1)

    def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            self._read(left)

    def rest_until_idle(self) -> None:
        before = -1.0
        while self.cpu - before > 0.03:
            before = self.cpu
            self.rest(1)

    def send(self, keys: str) -> None:
        os.write(self._keyboard, keys.encode())

    def time_to_paint(self, keys: str, pattern: str) -> float:
        """Milliseconds from the keys to the first output that holds `pattern`."""
        while self._read(0):
            pass
        started = time.perf_counter()
        self.send(keys)
        self.wait_for(pattern)
        return 1000 * (time.perf_counter() - started)

    def _read(self, timeout: float) -> bytes:
        ready, _, _ = select.select([self._keyboard], [], [], timeout)
        return os.read(self._keyboard, 1 << 16) if ready else b""
