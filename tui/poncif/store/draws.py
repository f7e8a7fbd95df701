"""Fresh draws that have begun and are not whole yet."""

from collections.abc import Iterable

from poncif.store.answers import Slot
from poncif.store.database import Database


class Draws:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, version_id: int) -> dict[Slot, int]:
        """The slots that are being drawn anew → the id that an answer must exceed to be new."""
        sql = "SELECT request, twin, sample, after FROM draws WHERE version = ?"
        return {Slot(*row[:3]): row[3] for row in self._database.query(sql, [version_id])}

    def begin(self, version_id: int, slots: Iterable[Slot], after: int) -> None:
        """Inside a transaction."""
        sql = "INSERT OR REPLACE INTO draws VALUES (?, ?, ?, ?, ?)"
        self._database.repeat(sql, ((version_id, *slot, after) for slot in slots))

    def end_if_whole(self, version_id: int) -> None:
        self._database.query(
            "DELETE FROM draws WHERE version = ?1 AND NOT EXISTS (SELECT 1 FROM draws AS owed"
            " WHERE version = ?1 AND NOT EXISTS (SELECT 1 FROM answers"
            " WHERE (request, twin, sample) = (owed.request, owed.twin, owed.sample)"
            " AND id > owed.after AND stop != 'error'))",
            [version_id],
        )

    def hand_over(self, old_id: int, new_id: int) -> None:
        sql = "UPDATE OR REPLACE draws SET version = ? WHERE version = ?"
        self._database.query(sql, [new_id, old_id])
