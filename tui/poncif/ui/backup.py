"""Keeps the prompt pane's unsaved text where a crash, or another app, cannot take it."""

import json
import os
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from poncif.project.locations import project_folder, runs_folder
from poncif.store.folder import make_folder


class Backup:
    """Each open app has a file of its own. One that no app holds is for the next to take."""

    def __init__(self, prompt: Path) -> None:
        self._folder = runs_folder(prompt)
        inside = Path(os.path.normpath(prompt.absolute())).relative_to(project_folder(prompt))
        self._prompt = inside.as_posix()
        self._stem = "-".join(inside.parts)
        self._path: Path | None = None
        self._lock: int | None = None

    def restore(self) -> tuple[str, str] | None:
        """The latest text that a closed app left, and the file's text that it was typed over."""
        with suppress(OSError):
            left = [path for path in self._folder.glob("*.unsaved") if self._is_named_for_us(path)]
            for path in sorted(left, key=lambda path: -path.stat().st_mtime_ns):
                with suppress(OSError, ValueError, TypeError):
                    text, based_on, *owner = json.loads(path.read_text("utf-8"))
                    if owner in ([], [self._prompt]) and self._hold(path):
                        return text, based_on
        return None

    def keep(self, text: str, based_on: str) -> None:
        make_folder(self._folder)
        names = (f"{self._stem}{f'.{n}' if n else ''}.unsaved" for n in count())
        while self._path is None:
            if not (path := self._folder / next(names)).exists():
                self._hold(path)
        if not _lock_of(self._path).exists():  # the folder was deleted
            self._hold(self._path)
        partial = self._path.with_name(f"{self._path.name}.partial")
        partial.write_text(json.dumps([text, based_on, self._prompt]), "utf-8")
        partial.replace(self._path)

    def drop(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
        self.close()

    def close(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
        self._path = self._lock = None

    def _is_named_for_us(self, path: Path) -> bool:
        name, _, number = path.stem.rpartition(".")
        return path.stem == self._stem or (name == self._stem and number.isdecimal())

    def _hold(self, path: Path) -> bool:
        """False when another app holds it. The system lets go when an app dies."""
        lock = os.open(_lock_of(path), os.O_RDWR | os.O_CREAT, 0o666)
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            os.close(lock)
            return False
        except OSError:
            pass  # a disk without locks
        self.close()
        self._path, self._lock = path, lock
        return True


def _lock_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.lock")
