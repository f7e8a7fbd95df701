"""The SQLite file: opening it safely, and turning its faults into plain messages."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from poncif.errors import PoncifError
from poncif.store.folder import make_folder
from poncif.store.migrations import APPLICATION_ID, FORMAT_VERSION, format_of, migrate
from poncif.text import encodable

FILE_NAME = "poncif.db"
_LOCK_WAIT = 30.0
_LARGEST_CHECKED = 16 * 1024 * 1024  # checking reads the whole file, too slow for a larger one
_DAMAGED = "It was left untouched. Restore it from a backup, or move it away to start anew."


class Database:
    """One connection that threads share. Other processes may use the same file."""

    def __init__(self, folder: Path, *, browsing: bool = False, read_only: bool = False) -> None:
        """`browsing` creates nothing, and reads a store that cannot be written."""
        self.path = folder / FILE_NAME
        self.upsets: list[str] = []
        """What befell the file while it was open, in sentences."""
        self.replacements = 0
        """How often another store took its place. Ids that were read before then mean nothing."""
        self._lock = threading.RLock()
        self._file: tuple[int, int] | None = None
        self._no_log_mark = Path(f"{self.path}.no-wal")
        with self._plain_errors():
            if browsing and not self.path.exists():
                self._connection = self._connect("memory")
                migrate(self._connection)
            elif read_only or (
                browsing and not all(os.access(p, os.W_OK) for p in (folder, self.path))
            ):
                self._open_to_read()
            else:
                self._open_to_write()

    @property
    def is_writable(self) -> bool:
        return self._file is not None

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run one statement. Outside a transaction, a write is durable when this returns."""
        with self._lock, self._plain_errors():
            if not sql.startswith(("SELECT", "WITH", "PRAGMA")):
                self._before_writing()
            return self._execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Sequence[object] = ()) -> Iterator[Any]:
        """The rows of a query that is too large to hold."""
        with self._lock, self._plain_errors():
            yield from self._execute(sql, parameters)

    def repeat(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Inside a transaction."""
        with self._plain_errors():
            self._connection.executemany(sql, rows)

    def insert(self, sql: str, parameters: Sequence[object]) -> int:
        with self._lock, self._plain_errors():
            self._before_writing()
            return self._execute(sql, parameters).lastrowid or 0

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        """One inside another is part of it. Without `writing`, it only holds one view."""
        with self._lock, self._plain_errors():
            if self._connection.in_transaction:
                yield
                return
            if writing:
                self._before_writing()
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield

    def follow_file(self) -> None:
        """Write a deleted store again, from the open connection; open one that replaced it."""
        with self._lock, self._plain_errors():
            if self._file is None or self._connection.in_transaction:
                return
            found = _file_id(self.path)
            # When the whole project has moved, the connection has gone with it.
            if found == self._file or not self.path.parent.parent.exists():
                return
            if found is None:
                make_folder(self.path.parent)
                copy = self.path.with_name(f"{FILE_NAME}.{os.urandom(6).hex()}")
                with closing(sqlite3.connect(copy)) as target:
                    self._connection.backup(target)
                for leftover in ("-wal", "-shm"):
                    Path(f"{self.path}{leftover}").unlink(missing_ok=True)
                copy.replace(self.path)
                upset = "was deleted while in use, and is made again with all that it held"
            else:
                self.replacements += 1
                upset = "was replaced while in use; poncif goes on with the new one"
            self._connection.close()
            self._file = None
            self._open_to_write()
            self.upsets.append(f"The store in {self.path.parent.name}/ {upset}.")

    def outside_changes(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self.query("PRAGMA data_version")[0][0])

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def damage(self, what: object) -> PoncifError:
        return PoncifError(f"The store is damaged: {what}.", hint=_DAMAGED, path=self.path)

    def _execute(self, sql: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, parameters)
        except UnicodeEncodeError:
            mended = [encodable(value) if isinstance(value, str) else value for value in parameters]
            return self._connection.execute(sql, mended)

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        return sqlite3.connect(
            address, uri=True, timeout=_LOCK_WAIT, isolation_level=None, check_same_thread=False
        )

    def _has_log(self) -> bool:
        return Path(f"{self.path}-wal").exists() and self.path.exists()

    def _open_to_read(self) -> None:
        # With no log, nobody is writing; SQLite would otherwise insist on creating one.
        mode = "ro" if self._has_log() else "ro&immutable=1"
        older = self._inspect(mode) < FORMAT_VERSION
        self._connection = self._connect(mode)
        if older:
            # An empty name makes a temporary file, which can be migrated in the store's place.
            copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            with closing(self._connection) as original:
                original.backup(copy)
            migrate(copy)
            copy.execute("PRAGMA query_only = ON")
            self._connection = copy

    def _inspect(self, mode: str) -> int:
        """The store's format, once it is known to be usable."""
        with closing(self._connect(mode)) as self._connection:
            # One read transaction, since another process may be creating the store right now.
            self._connection.execute("BEGIN")
            found = format_of(self._connection)
            self._refuse_unusable(found)
        return found

    def _open_to_write(self) -> None:
        make_folder(self.path.parent)
        try:
            self._open_and_migrate()
        except (sqlite3.OperationalError, PoncifError) as error:
            # The log needs shared memory, which network and virtual machines' mounts may lack.
            if not _lacks_shared_memory(error.__cause__ or error):
                raise
            with closing(self._connect("rw")) as alone:
                alone.execute("PRAGMA locking_mode = EXCLUSIVE")  # the one way to need none
                alone.execute("PRAGMA journal_mode = DELETE")
            self._no_log_mark.touch()
            self._open_and_migrate()
        self._file = _file_id(self.path)

    def _open_and_migrate(self) -> None:
        # A connection that may write folds a crashed process's log into the file as it closes.
        found = self._inspect("ro" if self._has_log() else "rwc")
        self._connection = self._connect("rwc")
        try:
            if not self._no_log_mark.exists():
                self._use_write_ahead_log()
            if found < FORMAT_VERSION:
                with self.transaction():
                    migrate(self._connection)
        except BaseException:
            self._connection.close()
            raise

    def _before_writing(self) -> None:
        replacements = self.replacements
        self.follow_file()
        if self.replacements != replacements:
            message = "Another store took this one's place while it was in use."
            raise PoncifError(message, hint="Try again.", path=self.path)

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
            raise self.damage("its pages do not fit together")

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
        self._connection.execute("SELECT 1 FROM sqlite_master LIMIT 1")  # opens the log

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
        if code == sqlite3.SQLITE_FULL:
            message = f"The store cannot be written: {error}."
            hint = "What was stored is safe. Free some space and run again."
        elif code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PROTOCOL):
            message = f"The store cannot be written: {error} ({error.sqlite_errorname})."
            hint = (
                "What was stored is safe. If the disk is full, free some space. On a network or"
                f" shared mount, make {self.path.parent.name}/ a link to a folder on a local disk."
            )
        elif code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            message, hint = "Another program keeps the store locked.", "Close it and try again."
        elif code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            message = f"The store cannot be opened for writing: {error}."
            hint = "Check that its folder can be written to."
        else:
            return self.damage(error)
        return PoncifError(message, hint=hint, path=self.path)


def _lacks_shared_memory(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_IOERR_SHM")


def _file_id(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
