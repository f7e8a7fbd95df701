"""Tells which requests got a new answer or rating, from this process or another."""

from collections.abc import Container
from dataclasses import dataclass

from poncif.store.database import Database


@dataclass(frozen=True, slots=True)
class Moment:
    """How far the store had got."""

    last_answer: int
    ratings: set[tuple[bytes, int, int]]
    """The request, answer and thumb of each."""

    def ratings_of(self, requests: Container[bytes]) -> list[list[int]]:
        return sorted([answer, up] for request, answer, up in self.ratings if request in requests)


class Activity:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_answer: int | None = None
        self._ratings: set[tuple[bytes, int, int]] = set()

    def now(self) -> Moment:
        query = self._database.query
        last_answer = query("SELECT coalesce(max(id), 0) FROM answers")[0][0]
        # CROSS makes SQLite start from the few ratings, not from every answer.
        ratings = query("SELECT request, id, up FROM ratings CROSS JOIN answers ON answer = id")
        return Moment(last_answer, set(ratings))

    def since_last_look(self) -> set[bytes]:
        """The first look only sets the starting point for answers."""
        query, now = self._database.query, self.now()
        if self._last_answer is None:
            self._last_answer = now.last_answer
        new = query("SELECT id, request FROM answers WHERE id > ?", [self._last_answer])
        requests = {row[1] for row in new} | {row[0] for row in now.ratings ^ self._ratings}
        self._last_answer = max((row[0] for row in new), default=self._last_answer)
        self._ratings = now.ratings
        return requests
