"""Raw answers, and what people said of them."""

import functools
import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from poncif.records import Answer, Document, Generation, Image, Part, Rating, Request, ToolCall
from poncif.store.database import Database
from poncif.store.migrations import answer_identity
from poncif.store.versions import SEVERAL, settings_of

KEY_BYTES = 16
_CHUNK = 500
ANSWER_COLUMNS = (
    "text, stop, detail, duration, tokens_in, tokens_out, cost, model, reasoning, tool_calls"
)
_STORED = (
    f"id, up, case_key, note, tags, version, {ANSWER_COLUMNS} FROM answers"
    " LEFT JOIN ratings ON ratings.answer = id LEFT JOIN notes ON notes.answer = id"
)
_INSERT = (
    "INSERT INTO answers (request, twin, sample, case_key, version, created, identity,"
    f" {ANSWER_COLUMNS}) VALUES ({', '.join('?' * 17)})"
)


class Slot(NamedTuple):
    """Where one sample of one request is kept."""

    request: bytes
    twin: int = 0
    """Tells apart rows that make the same request."""
    sample: int = 0


class Stored(NamedTuple):
    id: int
    answer: Answer
    rating: Rating | None = None
    case_key: str = ""
    """The case that it was drawn for, where that is known."""
    note: str = ""
    tags: tuple[str, ...] = ()
    version_id: int = 0
    """That of the version whose run drew it."""
    earlier: "tuple[Stored, ...]" = ()
    """The samples that it replaced, the latest last."""
    failures: tuple[int, ...] = ()
    """The ids of the calls that failed since the slot's last good answer."""


def request_key(request: Request) -> bytes:
    """Part of the stored format: a change here would make every stored answer unreachable."""
    digest = _prefix(request.generation, request.system).copy()
    for number, message in enumerate(request.messages):
        if number or message.role != "user":
            digest.update(f"m{message.role}:".encode())
        for part in message.parts:
            kind, content = _hashed(part)
            digest.update(f"{kind}{len(content)}:{content}".encode("utf-8", "surrogatepass"))
    return digest.digest()


def _hashed(part: Part) -> tuple[str, str]:
    """A letter for the kind of part, and the text that stands for it."""
    if isinstance(part, str):
        return "t", part
    if isinstance(part, Image):
        return "i", part.digest
    if isinstance(part, Document):
        return "d", part.digest
    if isinstance(part, ToolCall):
        return "c", json.dumps([part.id, part.name, part.arguments])
    return "r", json.dumps([part.call_id, part.text, part.is_error])


@functools.lru_cache(maxsize=16)
def _prefix(generation: Generation, system: str) -> "hashlib.blake2b":
    shared = json.dumps([settings_of(generation), system], sort_keys=True)
    return hashlib.blake2b(shared.encode(), digest_size=KEY_BYTES)


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, slot: Slot, answer: Answer, version_id: int, case_key: str = "") -> int:
        """Store an answer for good. Earlier ones in its slot stay, behind it."""
        now = time.time()
        origin = (*slot, case_key, version_id, now, answer_identity(*slot, now, answer.text))
        return self._database.insert(_INSERT, (*origin, *_encode(answer)))

    def latest(self, requests: Iterable[bytes], served: str = "") -> dict[Slot, Stored]:
        """The answer that counts in every slot of these requests, of the model `served` if any.

        That is the newest, but one's own comes before an imported one, and any before a failure.
        """
        found: dict[Slot, Stored] = {}
        anyone = served in ("", SEVERAL)
        for chunk, marks in _chunks(requests):
            rows = self._database.query(
                f"SELECT request, twin, sample, {_STORED} WHERE request IN ({marks})"
                " AND (? OR model IN ('', ?)) ORDER BY request, twin, sample,"
                " imported DESC, CASE WHEN imported THEN created END, id",
                [*chunk, anyone, served],
            )
            for row in rows:
                slot = Slot(*row[:3])
                found[slot] = _following(found.get(slot), _stored(row[3:]))
        return found

    def last_id(self) -> int:
        return int(self._database.query("SELECT coalesce(max(id), 0) FROM answers")[0][0])

    def other_ratings(self) -> dict[int, list[Rating]]:
        """By answer: the imported ratings that differed from the one that it had."""
        found: dict[int, list[Rating]] = {}
        for answer, up, note in self._database.query("SELECT answer, up, note FROM other_ratings"):
            found.setdefault(answer, []).append(Rating(bool(up), note))
        return found

    def reviewed(self) -> list[tuple[Slot, Stored]]:
        """Every answer with a rating, a note or a tag, even one that a newer sample replaced."""
        rows = self._database.query(
            f"SELECT request, twin, sample, {_STORED}"
            " WHERE id IN (SELECT answer FROM ratings UNION SELECT answer FROM notes) ORDER BY id"
        )
        return [(Slot(*row[:3]), _stored(row[3:])) for row in rows]

    def any_from(self, version_id: int) -> bool:
        """Whether a run of this version has stored anything."""
        sql = "SELECT 1 FROM answers WHERE version = ? ORDER BY id DESC LIMIT 1"
        return bool(self._database.query(sql, [version_id]))

    def any_after(self, answer_id: int, requests: Iterable[bytes]) -> bool:
        """Whether one of these requests has a newer answer than that one."""
        return any(
            self._database.query(
                # The + keeps SQLite on the requests' index, and off a scan of all newer rows.
                f"SELECT 1 FROM answers WHERE request IN ({marks}) AND +id > ? LIMIT 1",
                [*chunk, answer_id],
            )
            for chunk, marks in _chunks(requests)
        )

    def note_reuse(self, requests: Iterable[bytes], version_id: int) -> None:
        """Record that a version rests on other versions' answers, so that pruning keeps them."""
        for chunk, marks in _chunks(requests):
            self._database.query(
                "INSERT OR IGNORE INTO reuses SELECT ?, request FROM answers"
                f" WHERE version != ? AND request IN ({marks})",
                [version_id, version_id, *chunk],
            )

    def rate(self, answer_id: int, rating: Rating | None) -> None:
        if rating is None:
            self._database.query("DELETE FROM ratings WHERE answer = ?", [answer_id])
        else:
            sql = "INSERT OR REPLACE INTO ratings VALUES (?, ?)"
            self._database.query(sql, [answer_id, rating.up])

    def annotate(self, answer_id: int, note: str, tags: Sequence[str]) -> None:
        """Replace an answer's note and tags."""
        if note or tags:
            sql = "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)"
            self._database.query(sql, [answer_id, note, json.dumps([*tags])])
        else:
            self._database.query("DELETE FROM notes WHERE answer = ?", [answer_id])

    def annotation(self, answer_id: int) -> tuple[str, tuple[str, ...]]:
        """An answer's note and tags as they are now: another process may have changed them."""
        rows = self._database.query("SELECT note, tags FROM notes WHERE answer = ?", [answer_id])
        return (rows[0][0], tuple(json.loads(rows[0][1]))) if rows else ("", ())

    def pick(self, one: int, other: int, winner: int | None) -> None:
        """Record a blind choice between two answers; no winner is a tie."""
        sql = "INSERT OR REPLACE INTO picks VALUES (?, ?, ?)"
        self._database.query(sql, [*sorted((one, other)), winner])

    def picks(self) -> dict[frozenset[int], int | None]:
        """The winner of each pair of answers that was judged blind."""
        rows = self._database.query("SELECT first, second, winner FROM picks")
        return {frozenset((first, second)): winner for first, second, winner in rows}

    def typical_cost(self, prompt: str, model: str) -> float | None:
        """The mean cost of this prompt's latest answers from `model`."""
        rows = self._database.query(
            "SELECT avg(cost) FROM (SELECT cost FROM answers WHERE cost IS NOT NULL AND version IN"
            " (SELECT id FROM versions WHERE prompt = ?"
            " AND json_extract(recipe, '$.generation.model') = ?) ORDER BY id DESC LIMIT 100)",
            [prompt, model],
        )
        cost: float | None = rows[0][0]
        return cost


def _chunks(keys: Iterable[bytes]) -> Iterator[tuple[list[bytes], str]]:
    """As many keys as one statement takes, with their placeholders."""
    remaining = iter(keys)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk, ",".join("?" * len(chunk))


def _encode(answer: Answer) -> tuple[object, ...]:
    usage = (answer.duration, answer.tokens_in, answer.tokens_out, answer.cost, answer.model)
    calls = [(call.name, call.arguments) for call in answer.tool_calls]
    written = json.dumps(calls) if calls else ""
    return (answer.text, answer.stop, answer.detail, *usage, answer.reasoning, written)


def _following(before: Stored | None, new: Stored) -> Stored:
    answered = before is not None and before.answer.stop != "error"
    if new.answer.stop == "error":
        shown = before if before and answered else new
        return shown._replace(failures=(*(before.failures if before else ()), new.id))
    if before and answered:
        return new._replace(earlier=(*before.earlier, before._replace(earlier=())))
    return new


def _stored(row: Sequence[Any]) -> Stored:
    answer_id, up, case_key, note, tags, version_id = row[:6]
    rating = None if up is None else Rating(bool(up))
    names = tuple(json.loads(tags)) if tags else ()
    return Stored(answer_id, _decode(row[6:]), rating, case_key, note or "", names, version_id)


def _decode(row: Sequence[Any]) -> Answer:
    *columns, calls = row
    columns.append(tuple(ToolCall(*call) for call in json.loads(calls)) if calls else ())
    return Answer(*columns)
