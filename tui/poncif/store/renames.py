"""Finds the history of a prompt that was renamed or moved."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from poncif.store.database import Database
from poncif.store.state import State
from poncif.store.versions import Version, Versions

# Shares of words in common, in order. A file that kept its name needs fewer.
_ALIKE, _ALIKE_BY_NAME = 0.7, 0.3
_COMPARED_WORDS = 3000
_COMPARED_VERSIONS = 5
_FORMER_NAMES = "former names"


def former_name(database: Database, root: Path, prompt: str, wording: str) -> str | None:
    """For a prompt with no history: the likest of those that have one, and whose file is gone."""
    names = [row[0] for row in database.query("SELECT DISTINCT prompt FROM versions")]
    if prompt in names:
        return None
    gone = [name for name in names if not _exists(root, name)]
    ranked = [(_likeness(Versions(database, name).all(), wording), name) for name in gone]
    namesakes = [name for name in gone if PurePosixPath(name).name == PurePosixPath(prompt).name]
    alike = [
        (likeness, name in namesakes, name)
        for likeness, name in ranked
        if likeness >= (_ALIKE_BY_NAME if name in namesakes else _ALIKE)
    ]
    return max(alike)[-1] if alike else None


def rename(database: Database, old: str, new: str) -> None:
    with database.transaction():
        versions, state = Versions(database, old).all(), State(database, old)
        if not versions or Versions(database, new).all():
            return  # another process came first
        last = max(version.id for version in versions)
        state.put(_FORMER_NAMES, (state.get(_FORMER_NAMES) or {}) | {old: last})
        database.query("UPDATE versions SET prompt = ? WHERE prompt = ?", [new, old])
        database.query("UPDATE OR REPLACE state SET prompt = ? WHERE prompt = ?", [new, old])


def give_back(database: Database, prompt: str, wording: str) -> None:
    """A file that is back beside the one that took its history, as after a merge, gets a copy."""
    if Versions(database, prompt).all():
        return
    for taker, last in _takers(database, prompt):
        versions = [version for version in Versions(database, taker).all() if version.id <= last]
        if _likeness(versions, wording) >= _ALIKE:
            _copy(database, versions, Versions(database, prompt))
            return


def _takers(database: Database, prompt: str) -> Iterator[tuple[str, int]]:
    sql = "SELECT prompt, value FROM state WHERE name = ?"
    for taker, value in database.query(sql, [_FORMER_NAMES]):
        if last := json.loads(value).get(prompt):
            yield taker, last


def _copy(database: Database, versions: list[Version], to: Versions) -> None:
    with database.transaction():
        for version in versions:
            copy = to.annotate(to.add(version), version.note, version.tags)
            database.query("UPDATE versions SET number = ? WHERE id = ?", [version.number, copy.id])
            database.query(
                "INSERT OR IGNORE INTO reuses SELECT ?1, request FROM answers WHERE version = ?2"
                " UNION SELECT ?1, request FROM reuses WHERE version = ?2",
                [copy.id, version.id],
            )


def _exists(root: Path, name: str) -> bool:
    # Spelt as it is listed: some disks would find `Demo.md` for `demo.md`.
    path = root / name
    return path.is_file() and any(other.name == path.name for other in path.parent.iterdir())


def _likeness(versions: list[Version], wording: str) -> float:
    if any(version.recipe.wording == wording for version in versions):
        return 1.0
    latest = sorted(versions, key=lambda version: -version.last_run)[:_COMPARED_VERSIONS]
    words = wording.split()[:_COMPARED_WORDS]
    return max(
        (
            SequenceMatcher(None, version.recipe.wording.split()[:_COMPARED_WORDS], words).ratio()
            for version in latest
        ),
        default=0.0,
    )
