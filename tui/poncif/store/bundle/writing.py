"""Writes a prompt's history as a bundle."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, BinaryIO

from poncif import limits
from poncif.credentials import in_front_matter, keys_in_the_environment, without_keys
from poncif.errors import PoncifError
from poncif.store.answers import ANSWER_COLUMNS
from poncif.store.bundle.format import BundleHeader, EndRecord
from poncif.store.store import Store
from poncif.store.versions import Version, encode_recipe, settings_of

Json = dict[str, Any]

_REQUESTS_A_RECORD = 10_000
_HIDDEN = "[key]"
_LISTED = "SELECT value FROM json_each(?1)"
_REQUESTS = (
    f"SELECT request, version FROM answers WHERE version IN ({_LISTED})"
    f" UNION SELECT request, version FROM reuses WHERE version IN ({_LISTED})"
)


class BundleWriter:
    """Failed calls stay behind: they are no answers, and may quote what a program was given."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._secrets = keys_in_the_environment()
        self._ids: dict[int, str] = {}
        self.counts: Counter[str] = Counter()
        self.withheld: list[Version] = []
        """Those whose own settings hold a key, which cannot go without changing what they are."""

    def write(self, file: BinaryIO) -> None:
        room = limits.BUNDLE_BYTES
        packing = gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)
        with packing as packed, self._store.database.transaction(writing=False):
            packed.write(f"{BundleHeader(prompt=self._store.prompt).model_dump_json()}\n".encode())
            for record in self._records():
                text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
                for secret in self._secrets:
                    text = text.replace(secret, _HIDDEN)
                room -= packed.write(f"{text}\n".encode("utf-8", "replace"))
                self.counts[record["kind"]] += 1
                if room < 0 or self.counts["answer"] > limits.BUNDLE_RECORDS:
                    hint = "Prune it first, with 'poncif prune --keep N'."
                    raise PoncifError("This history is too large for a bundle.", hint=hint)
            packed.write(f"{EndRecord(records=self.counts.total()).model_dump_json()}\n".encode())

    def _records(self) -> Iterator[Json]:
        versions = self._store.versions.all()
        self.withheld = [version for version in versions if self._holds_a_key(version)]
        versions = [version for version in versions if version not in self.withheld]
        self._ids = {version.id: version.content_id for version in versions}
        yield from map(self._version, versions)
        picks = self._store.database.query(
            "SELECT * FROM picks UNION ALL SELECT * FROM other_picks"
        )
        wanted = {answer for first, second, _ in picks for answer in (first, second)}
        picked: dict[int | None, str] = {}
        for answer_id, record in self._answers():
            if answer_id in wanted:
                picked[answer_id] = record["id"]
            yield record
        for version in versions:
            yield from self._uses(version)
        for first, second, winner in picks:
            if first in picked and second in picked:
                pair = [picked[first], picked[second]]
                yield {"kind": "pick", "answers": pair, "winner": picked.get(winner)}

    def _holds_a_key(self, version: Version) -> bool:
        generation, whole = version.recipe.generation, encode_recipe(version.recipe)
        settings = f"{generation.model} {generation.params}"
        return without_keys(settings) != settings or any(
            secret in whole for secret in self._secrets
        )

    def _version(self, version: Version) -> Json:
        fields = asdict(version)
        return {
            "kind": "version",
            **fields.pop("recipe"),
            **fields,
            "id": version.content_id,
            "generation": settings_of(version.recipe.generation),
            "source": in_front_matter(version.source, without_keys),
            "parent": self._ids.get(version.parent or 0),
        }

    def _answers(self) -> Iterator[tuple[int, Json]]:
        others, redrawn = self._store.answers.other_ratings(), self._redrawn()
        names = ("twin", "sample", "case_key", "created", *ANSWER_COLUMNS.split(", "))
        rows = self._store.database.stream(
            "SELECT id, identity, request, version, user, up, note, tags,"
            f" {', '.join(names)} FROM answers"
            f" JOIN (SELECT request, min(version) AS user FROM ({_REQUESTS}) GROUP BY request)"
            " USING (request) LEFT JOIN ratings ON ratings.answer = id"
            " LEFT JOIN notes ON notes.answer = id WHERE stop != 'error' ORDER BY id",
            [json.dumps([*self._ids])],
        )
        for answer_id, identity, request, version, user, up, note, tags, *values in rows:
            record = dict(zip(names, values, strict=True))
            opinions = [asdict(rating) for rating in others.get(answer_id, ())]
            if up is not None or note:
                opinions.insert(0, {"up": None if up is None else bool(up), "note": note or ""})
            yield (
                answer_id,
                {
                    "kind": "answer",
                    "id": identity.hex(),
                    "request": request.hex(),
                    "version": self._ids.get(version) or self._ids[user],
                    **record,
                    "tool_calls": json.loads(record["tool_calls"] or "[]"),
                    "opinions": opinions,
                    "tags": json.loads(tags or "[]"),
                    "redrawn_by": redrawn.get(answer_id, []),
                },
            )

    def _redrawn(self) -> dict[int, list[str]]:
        """The answers that an unfinished draw has yet to replace → the versions that it is of."""
        found = defaultdict(list)
        for version_id, name in self._ids.items():
            begun = self._store.draws.of(version_id)
            latest = self._store.answers.latest({slot.request for slot in begun})
            for slot, after in begun.items():
                if slot in latest and latest[slot].id <= after:
                    found[latest[slot].id].append(name)
        return found

    def _uses(self, version: Version) -> Iterator[Json]:
        sql = "SELECT lower(hex(request)) FROM reuses WHERE version = ?"
        requests = [row[0] for row in self._store.database.query(sql, [version.id])]
        for at in range(0, len(requests), _REQUESTS_A_RECORD):
            some = requests[at : at + _REQUESTS_A_RECORD]
            yield {"kind": "uses", "version": version.content_id, "requests": some}
