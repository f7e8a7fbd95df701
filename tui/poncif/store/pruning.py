"""Finds what the store can do without, and removes it."""

import json
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from poncif.store.database import FILE_NAME, Database

_SPOKEN_FOR = (
    "SELECT answer FROM ratings UNION SELECT answer FROM notes"
    " UNION SELECT answer FROM other_ratings"
    " UNION SELECT first FROM picks UNION SELECT second FROM picks"
)
_LISTED = "SELECT value FROM json_each(?)"
_ROW_BYTES = 110  # numbers, keys and the index's entry
_COLUMNS = f"id, request, length(CAST(text || detail || model AS BLOB)) + {_ROW_BYTES}"


@dataclass(frozen=True, slots=True)
class Removable:
    """Rows that can go."""

    ids: frozenset[int]
    size: int
    """Roughly, in bytes."""


class Pruning:
    """Never offers or removes an answer that was rated, noted, tagged or picked."""

    def __init__(self, database: Database, prompt: str) -> None:
        self._database = database
        self._prompt = prompt

    def versions_spoken_for(self) -> set[int]:
        """Those that made or reused an answer that was rated, noted, tagged or picked."""
        rows = self._database.query(
            f"WITH chosen AS (SELECT request, version FROM answers WHERE id IN ({_SPOKEN_FOR}))"
            " SELECT version FROM chosen"
            " UNION SELECT version FROM reuses WHERE request IN (SELECT request FROM chosen)"
        )
        return {row[0] for row in rows}

    def abandoned(self, versions: Collection[int], needed: Collection[bytes] = ()) -> Removable:
        """Once `versions` are gone: the answers to requests that no other version ran."""
        rows = self._database.query(
            f"WITH kept AS (SELECT id FROM versions WHERE id NOT IN ({_LISTED}))"
            f" SELECT {_COLUMNS} FROM answers WHERE id NOT IN ({_SPOKEN_FOR})"
            " AND request NOT IN (SELECT request FROM answers WHERE version IN kept"
            " UNION SELECT request FROM reuses WHERE version IN kept)",
            [json.dumps([*versions])],
        )
        return _removable([row for row in rows if row[1] not in needed])

    def replaced(self, *, errors: bool, without: Collection[int] = ()) -> Removable:
        """This prompt's errors, or else samples, that stand behind a newer one in their slot."""
        # A failed call replaces no sample, nor does an imported answer or another model's.
        rows = self._database.query(
            f"SELECT {_COLUMNS} FROM answers AS old WHERE (stop = 'error') = ?"
            " AND version NOT IN (SELECT id FROM versions WHERE prompt != ?)"
            f" AND id NOT IN ({_SPOKEN_FOR}) AND EXISTS (SELECT 1 FROM answers"
            " WHERE (request, twin, sample) = (old.request, old.twin, old.sample) AND id > old.id"
            " AND (old.stop = 'error'"
            " OR (stop != 'error' AND model = old.model AND NOT imported)))",
            [errors, self._prompt],
        )
        return _removable([row for row in rows if row[0] not in without])

    def caches(self) -> Removable:
        return _removable(self._database.query("SELECT rowid, name, length(value) FROM cache"))

    def remove(self, versions: Collection[int], answers: Collection[int]) -> None:
        """Inside a transaction."""
        query, listed = self._database.query, json.dumps([*versions])
        sql = f"DELETE FROM answers WHERE id IN ({_LISTED}) AND id NOT IN ({_SPOKEN_FOR})"
        query(sql, [json.dumps([*answers])])
        query(f"DELETE FROM reuses WHERE version IN ({_LISTED})", [listed])
        query(f"DELETE FROM draws WHERE version IN ({_LISTED})", [listed])
        query(f"UPDATE versions SET parent = NULL WHERE parent IN ({_LISTED})", [listed])
        query(f"DELETE FROM versions WHERE id IN ({_LISTED})", [listed])
        query("DELETE FROM cache")

    def shrink(self) -> None:
        self._database.query("VACUUM")
        self._database.query("PRAGMA wal_checkpoint(TRUNCATE)")


def prompts_in(folder: Path) -> list[str]:
    """The prompts that have a history there, relative to the folder's parent."""
    if not (folder / FILE_NAME).exists():
        return []
    with closing(Database(folder)) as database:
        return [row[0] for row in database.query("SELECT DISTINCT prompt FROM versions ORDER BY 1")]


def _removable(rows: list[tuple[int, object, int]]) -> Removable:
    return Removable(frozenset(row[0] for row in rows), sum(row[2] for row in rows))
