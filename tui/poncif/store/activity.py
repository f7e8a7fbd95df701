"""Tells which requests got a new answer or rating, from this process or another."""

from dataclasses import dataclass

from poncif.store.database import Database


@dataclass(frozen=True, slots=True)
class Touched:
    requests: set[bytes]
    versions: set[int]
    """The ids of those that made the new answers, a judge's scores among them."""


class Activity:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_answer: int | None = None
        self._ratings: set[tuple[bytes, int, int]] = set()

    def since_last_look(self) -> Touched:
        """The first look only sets the starting point for answers."""
        query = self._database.query
        if self._last_answer is None:
            self._last_answer = query("SELECT coalesce(max(id), 0) FROM answers")[0][0]
        new = query("SELECT id, request, version FROM answers WHERE id > ?", [self._last_answer])
        ratings = set(query("SELECT request, id, up FROM ratings JOIN answers ON answer = id"))
        requests = {row[1] for row in new} | {row[0] for row in ratings ^ self._ratings}
        self._last_answer = max((row[0] for row in new), default=self._last_answer)
        self._ratings = ratings
        return Touched(requests, {row[2] for row in new})
