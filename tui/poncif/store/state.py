"""Small named JSON values: work in progress, and figures that are slow to derive again."""

import json
from contextlib import suppress
from typing import Any

from poncif.errors import PoncifError
from poncif.store.database import Database


class State:
    """What must survive a crash: a submitted batch, the improve loop's rounds."""

    def __init__(self, database: Database, prompt: str) -> None:
        self._database = database
        self._prompt = prompt

    def get(self, name: str) -> Any:
        sql = "SELECT value FROM state WHERE prompt = ? AND name = ?"
        rows = self._database.query(sql, [self._prompt, name])
        return json.loads(rows[0][0]) if rows else None

    def starting_with(self, prefix: str) -> list[Any]:
        sql = "SELECT value FROM state WHERE prompt = ? AND instr(name, ?) = 1"
        return [json.loads(row[0]) for row in self._database.query(sql, [self._prompt, prefix])]

    def put(self, name: str, value: object) -> None:
        sql = "INSERT OR REPLACE INTO state VALUES (?, ?, ?)"
        self._database.query(sql, [self._prompt, name, json.dumps(value)])

    def delete(self, name: str) -> None:
        sql = "DELETE FROM state WHERE prompt = ? AND name = ?"
        self._database.query(sql, [self._prompt, name])


class Cache:
    """One value a name, valid while its `key` is the same. Safe to empty at any time."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, key: str) -> Any:
        sql = "SELECT value FROM cache WHERE name = ? AND key = ?"
        rows = self._database.query(sql, [name, key])
        return json.loads(rows[0][0]) if rows else None

    def put(self, name: str, key: str, value: object) -> None:
        sql = "INSERT OR REPLACE INTO cache VALUES (?, ?, ?)"
        with suppress(PoncifError):  # a full disk must not keep a report from being shown
            self._database.query(sql, [name, key, json.dumps(value)])
