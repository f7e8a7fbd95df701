"""A prompt's versions and drafts."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from poncif.errors import PoncifError
from poncif.records import Generation, Recipe
from poncif.store.credentials import without_credentials
from poncif.store.database import Database

_COLUMNS = "id, number, recipe, source, samples, created, last_run, note, tags, parent, reason"


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    """0 until its first run starts."""
    number: int | None
    """None for a draft: no run of it has finished."""
    recipe: Recipe
    source: str
    """The whole prompt file, as last run, without any credentials in its `base_url`."""
    samples: int = 1
    """The repeats of its last run."""
    created: float = 0.0
    last_run: float = 0.0
    note: str = ""
    tags: tuple[str, ...] = ()
    parent: int | None = None
    """The id of the version that the improve loop derived it from."""
    reason: str = ""

    @property
    def name(self) -> str:
        return "draft" if self.number is None else f"v{self.number}"


def settings_of(generation: Generation) -> dict[str, Any]:
    """The settings that are set, so that one added in a later release changes no identity."""
    return {name: value for name, value in asdict(generation).items() if value not in (None, "")}


class Versions:
    def __init__(self, database: Database, prompt: str) -> None:
        self._database = database
        self._prompt = prompt

    def all(self) -> list[Version]:
        """Numbered versions in order, then drafts from the oldest."""
        return self._select("ORDER BY number IS NULL, number, id")

    def numbered(self) -> list[Version]:
        return self._select("AND number IS NOT NULL ORDER BY number")

    def find(self, recipe: Recipe) -> Version | None:
        return next(iter(self._select("AND fingerprint = ?", fingerprint_of(recipe))), None)

    def get(self, version_id: int) -> Version:
        if (version := self.with_id(version_id)) is None:
            raise PoncifError("This version was pruned from the store.", hint="Run it again.")
        return version

    def with_id(self, version_id: int) -> Version | None:
        return next(iter(self._select("AND id = ?", version_id)), None)

    def next_number(self) -> int:
        sql = "SELECT coalesce(max(number), 0) + 1 FROM versions WHERE prompt = ?"
        return int(self._database.query(sql, [self._prompt])[0][0])

    def begin_run(self, version: Version) -> Version:
        """Record that a run starts; a new recipe becomes a draft."""
        now, fingerprint = time.time(), fingerprint_of(version.recipe)
        source = without_credentials(version.source)
        self._database.query(
            "INSERT INTO versions"
            " (prompt, fingerprint, recipe, source, samples, created, last_run, parent, reason)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (prompt, fingerprint) DO UPDATE"
            " SET source = excluded.source, samples = excluded.samples,"
            " last_run = excluded.last_run",
            [
                *(self._prompt, fingerprint, _encode(version.recipe), source),
                *(version.samples, now, now, version.parent, version.reason),
            ],
        )
        return self._select("AND fingerprint = ?", fingerprint)[0]

    def give_number(self, version: Version) -> Version:
        with self._database.transaction():
            sql = "UPDATE versions SET number = ? WHERE id = ? AND number IS NULL"
            self._database.query(sql, [self.next_number(), version.id])
        return self.get(version.id)

    def annotate(self, version: Version, note: str, tags: Sequence[str]) -> Version:
        sql = "UPDATE versions SET note = ?, tags = ? WHERE id = ?"
        self._database.query(sql, [note, json.dumps(list(tags)), version.id])
        return self.get(version.id)

    def _select(self, clause: str, *parameters: object) -> list[Version]:
        sql = f"SELECT {_COLUMNS} FROM versions WHERE prompt = ? {clause}"
        try:
            return [_decode(row) for row in self._database.query(sql, [self._prompt, *parameters])]
        except (ValueError, LookupError, TypeError) as error:
            raise self._database.damage("a version cannot be read") from error


def _encode(recipe: Recipe) -> str:
    parts: dict[str, Any] = {"template": recipe.template, "system": recipe.system}
    # Left out when empty, so that a version of store format 1 keeps its fingerprint.
    parts |= {name: value for name in ("inputs", "files") if (value := getattr(recipe, name))}
    return json.dumps(parts | {"generation": settings_of(recipe.generation)}, sort_keys=True)


def fingerprint_of(recipe: Recipe) -> str:
    return hashlib.sha256(_encode(recipe).encode()).hexdigest()


def _decode(row: Sequence[Any]) -> Version:
    values = dict(zip(_COLUMNS.split(", "), row, strict=True))
    recipe = json.loads(values["recipe"])
    generation = Generation(**recipe["generation"])
    inputs, files = (tuple(recipe.get(name, ())) for name in ("inputs", "files"))
    values["recipe"] = Recipe(recipe["template"], recipe["system"], generation, inputs, files)
    values["tags"] = tuple(json.loads(values["tags"]))
    return Version(**values)
