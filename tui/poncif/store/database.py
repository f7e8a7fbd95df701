"""The SQLite file: opening it safely, and turning its faults into plain messages."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from poncif.errors import PoncifError
from poncif.store.migrations import APPLICATION_ID, FORMAT_VERSION, format_of, migrate

FILE_NAME = "poncif.db"
_LOCK_WAIT = 30.0
_LARGEST_CHECKED = 16 * 1024 * 1024  # checking reads the whole file, too slow for a larger one
_DAMAGED = "It was left untouched. Restore it from a backup, or move it away to start anew."


class Database:
    """One connection that threads share. Other processes may use the same file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        with self._plain_errors():
            if not folder.exists():
                folder.mkdir(parents=True, exist_ok=True)
                (folder / ".gitignore").write_text("*\n")
            self._connection = sqlite3.connect(
                self.path, timeout=_LOCK_WAIT, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run one statement. Outside a transaction, a write is durable when this returns."""
        with self._lock, self._plain_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        with self._lock, self._plain_errors():
            return self._connection.execute(sql, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._plain_errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _prepare(self) -> None:
        # One read transaction, since another process may be creating the store right now.
        with self._connection:
            self._connection.execute("BEGIN")
            found = format_of(self._connection)
            self._refuse_unusable(found)
        self._use_write_ahead_log()
        if found < FORMAT_VERSION:
            with self.transaction():
                migrate(self._connection)

    def _refuse_unusable(self, found: int) -> None:
        if found > FORMAT_VERSION:
            raise PoncifError(
                f"This store is from a newer poncif (format {found}; this one reads up to "
                f"{FORMAT_VERSION}).",
                hint="It was left untouched. Upgrade poncif to open it.",
                path=self.path,
            )
        ours = self.query("PRAGMA application_id")[0][0] == APPLICATION_ID
        if not ours and self.query("SELECT 1 FROM sqlite_master LIMIT 1"):
            raise PoncifError("This file is not a poncif store.", hint=_DAMAGED, path=self.path)
        small = self.path.stat().st_size <= _LARGEST_CHECKED
        if small and self.query("PRAGMA quick_check(1)")[0][0] != "ok":
            raise PoncifError("The store is damaged.", hint=_DAMAGED, path=self.path)

    def _use_write_ahead_log(self) -> None:
        """A commit then survives `kill -9` at the cost of one write, and readers never wait."""
        deadline = time.monotonic() + _LOCK_WAIT
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # This one statement does not wait for a lock by itself.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._connection.execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        except OSError as error:
            raise PoncifError(
                f"The store cannot be opened: {error.strerror}.",
                hint="Check that its folder can be written to.",
                path=self.path,
            ) from error

    def _explain(self, error: sqlite3.DatabaseError) -> PoncifError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            message = f"The store cannot be written: {error}."
            hint = "What was stored is safe. If the disk is full, free some space and run again."
        elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            message, hint = "Another program keeps the store locked.", "Close it and try again."
        elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            message = f"The store cannot be opened: {error}."
            hint = "Check that its folder can be written to."
        else:
            message, hint = f"The store is damaged: {error}.", _DAMAGED
        return PoncifError(message, hint=hint, path=self.path)
