"""A prompt's versions and drafts."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from poncif.credentials import without_credentials
from poncif.errors import PoncifError
from poncif.records import Generation, Recipe
from poncif.store.database import Database

SEVERAL = "*"
"""Stands for the model that served a version, when a gateway shares its calls among models."""
_ID_LETTERS = 8
_COLUMNS = (
    "id, number, recipe, source, samples, created, last_run, note, tags, parent, reason, served,"
    " judges"
)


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
    served: str = ""
    """The model that its answers name, or `SEVERAL`. Empty until a run has told."""
    judges: Mapping[str, Sequence[str]] | None = field(default=None, compare=False)
    """A judge → its endpoint and program at the last run. Store format 1 kept none."""

    @property
    def is_from_first_release(self) -> bool:
        """Whether its last run was in store format 1."""
        return self.judges is None

    @property
    def model(self) -> str:
        """The model that was asked, with the one that answered where that has another name."""
        asked = self.recipe.generation.model
        if self.served in ("", asked, asked.partition(":")[2]):
            return asked
        return f"{asked} ({'several models' if self.served == SEVERAL else self.served})"

    @property
    def content_id(self) -> str:
        """Names it in every store, whatever its number there."""
        fingerprint = fingerprint_of(self.recipe, self.served)
        return hashlib.sha256(fingerprint.encode()).hexdigest()[:_ID_LETTERS]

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

    def find(self, recipe: Recipe, served: str | None = None) -> Version | None:
        """Of the models that served this recipe, by default the one that was last run."""
        if served is not None:
            found = self._select("AND fingerprint = ?", fingerprint_of(recipe, served))
        else:
            found = self._select("AND recipe = ? ORDER BY last_run DESC", encode_recipe(recipe))
        return next(iter(found), None)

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
        with self._database.transaction():
            # Another process may have learnt since which model serves it.
            known = None if version.served else self.find(version.recipe)
            version = replace(version, served=known.served) if known else version
            now = time.time()
            stored = self.add(replace(version, created=now, last_run=now))
            self._database.query(
                "UPDATE versions SET source = ?, samples = ?, last_run = ?, judges = ?"
                " WHERE id = ?",
                [
                    *(without_credentials(version.source), version.samples, now),
                    *(json.dumps(version.judges), stored.id),
                ],
            )
        return self.get(stored.id)

    def add(self, version: Version) -> Version:
        """As a draft, unless it is there already."""
        fingerprint = fingerprint_of(version.recipe, version.served)
        self._database.query(
            "INSERT OR IGNORE INTO versions (prompt, fingerprint, recipe, source, samples, created,"
            " last_run, parent, reason, served, judges) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *(self._prompt, fingerprint, encode_recipe(version.recipe)),
                *(without_credentials(version.source), version.samples, version.created),
                *(version.last_run, version.parent, version.reason, version.served),
                json.dumps(version.judges),
            ],
        )
        return self._select("AND fingerprint = ?", fingerprint)[0]

    def settle(self, version: Version, served: str) -> Version:
        """Record who serves it. Gives the version that has this already, if there is one."""
        self._database.query(
            "UPDATE OR IGNORE versions SET served = ?, fingerprint = ? WHERE id = ?",
            [served, fingerprint_of(version.recipe, served), version.id],
        )
        return self.begin_run(replace(version, served=served))

    def outdate(self, version: Version) -> None:
        """Keep it for reading, and leave its recipe to a new version."""
        recipe = replace(version.recipe, outdated=True)
        self._database.query(
            "UPDATE OR IGNORE versions SET recipe = ?, fingerprint = ? WHERE id = ?",
            [encode_recipe(recipe), fingerprint_of(recipe, version.served), version.id],
        )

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


def encode_recipe(recipe: Recipe) -> str:
    parts: dict[str, Any] = {"template": recipe.template, "system": recipe.system}
    # Left out when empty, so that a version of store format 1 keeps its fingerprint.
    later = ("inputs", "files", "outdated")
    parts |= {name: value for name in later if (value := getattr(recipe, name))}
    return json.dumps(parts | {"generation": settings_of(recipe.generation)}, sort_keys=True)


def fingerprint_of(recipe: Recipe, served: str = "") -> str:
    digest = hashlib.sha256(encode_recipe(recipe).encode()).hexdigest()
    return f"{digest} {served}" if served else digest


def decode_recipe(text: str) -> Recipe:
    recipe = json.loads(text)
    generation = Generation(**recipe["generation"])
    inputs, files = (tuple(recipe.get(name, ())) for name in ("inputs", "files"))
    outdated = recipe.get("outdated", False)
    return Recipe(recipe["template"], recipe["system"], generation, inputs, files, outdated)


def _decode(row: Sequence[Any]) -> Version:
    values = dict(zip(_COLUMNS.split(", "), row, strict=True))
    values["recipe"] = decode_recipe(values["recipe"])
    values["judges"] = json.loads(values["judges"] or "null")
    values["tags"] = tuple(json.loads(values["tags"]))
    return Version(**values)
