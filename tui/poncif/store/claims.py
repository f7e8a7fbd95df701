"""Tells processes that share a store what the others are running, so that none pays twice."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

from poncif.records import Recipe
from poncif.store.versions import fingerprint_of


class Claims:
    """Locks on the bytes of one empty file. The system frees them when their process dies."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "running.lock"
        self._file: int | None = None

    def take(self, recipe: Recipe) -> bool:
        """False while another process runs this recipe, or prunes the store."""
        return self._lock(_byte_of(recipe), 1)

    def take_all(self) -> bool:
        """False while another process runs anything."""
        return self._lock(0, 0)

    def release(self, recipe: Recipe) -> None:
        if sys.platform != "win32" and self._file is not None:
            import fcntl

            with suppress(OSError):
                fcntl.lockf(self._file, fcntl.LOCK_UN, 1, _byte_of(recipe))

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            os.close(file)

    def _lock(self, start: int, length: int) -> bool:
        """Where there are no such locks, every claim holds: the store stays sound without."""
        if sys.platform == "win32":
            return True
        import fcntl

        try:
            if self._file is not None and not os.fstat(self._file).st_nlink:
                self.close()  # it was deleted, so no other process can see its locks
            if self._file is None:
                self._file = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, length, start)
        except OSError as error:
            return self._file is None or error.errno not in (errno.EACCES, errno.EAGAIN)
        return True


def _byte_of(recipe: Recipe) -> int:
    return int(fingerprint_of(recipe)[:7], 16)
