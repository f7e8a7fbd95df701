"""Versions' digests in the store's cache, so that a long history opens without its answers."""

import hashlib
from array import array
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from pydantic import TypeAdapter

import poncif
from poncif.analysis.columns import Column
from poncif.analysis.versions.digest import Digest
from poncif.engine.search import WORTH_CACHING
from poncif.engine.sheet import source_of
from poncif.project.project import Project
from poncif.store.activity import Moment
from poncif.store.answers import KEY_BYTES
from poncif.store.store import Store
from poncif.store.versions import Version


class KeptDigests:
    """A digest holds while the files are the same, and its requests get no answer or rating."""

    def __init__(self, store: Store, project: Project, measuring: object) -> None:
        """`measuring` is all that the figures depend on, apart from a version and its answers."""
        self._store = store
        self._project = project
        self._measuring = measuring
        self._unpacked: dict[str, tuple[str, ...]] = {}

    def get(self, version: Version, now: Moment) -> tuple[Digest, set[bytes]] | None:
        """The digest, and the requests that it rests on."""
        if not self._is_worth_keeping(version):
            return None
        try:
            if (kept := self._store.cache.get(*self._address(version))) is None:
                return None
            joined = b64decode(kept["requests"])
            requests = {joined[at : at + KEY_BYTES] for at in range(0, len(joined), KEY_BYTES)}
            if kept["ratings"] != now.ratings_of(requests):
                return None
            if self._store.answers.any_after(kept["last_answer"], requests):
                return None
            columns = {name: self._unpack(packed) for name, packed in kept["columns"].items()}
            return replace(_digests().validate_python(kept["digest"]), columns=columns), requests
        except (ValueError, LookupError, TypeError):
            return None  # written in another shape: measure again

    def put(
        self, version: Version, found: Digest, requests: Collection[bytes], before: Moment
    ) -> None:
        """`before` was taken ahead of reading the answers, so that any that came since counts."""
        if not self._is_worth_keeping(version):
            return
        kept = {
            "requests": b64encode(b"".join(requests)).decode(),
            "last_answer": before.last_answer,
            "ratings": before.ratings_of(requests),
            "digest": _digests().dump_python(replace(found, columns={}), mode="json"),
            "columns": {name: self._pack(column) for name, column in found.columns.items()},
        }
        self._store.cache.put(*self._address(version), kept)

    def _is_worth_keeping(self, version: Version) -> bool:
        # A Python check may read anything, so nothing tells when its verdicts change.
        coded = any(check.kind == "python" for check in self._project.checks)
        return not coded and len(self._project.cases) * version.samples >= WORTH_CACHING

    def _address(self, version: Version) -> tuple[str, str]:
        inputs = (self._shared_key, version.samples, source_of(version, self._project))
        return f"digest/{version.id}", _hashed(inputs)

    @cached_property
    def _shared_key(self) -> str:
        return _hashed((poncif.__version__, self._measuring))

    @cached_property
    def _case_keys(self) -> list[str]:
        return [case.key for case in self._project.cases]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self._case_keys)}

    def _packed_keys(self, keys: Iterable[str]) -> str:
        return _packed("I", map(self._places.__getitem__, keys))

    def _unpacked_keys(self, packed: str) -> tuple[str, ...]:
        # Most columns of most versions have the same keys, and share them.
        if packed not in self._unpacked:
            places = array("I", b64decode(packed))
            self._unpacked[packed] = tuple(map(self._case_keys.__getitem__, places))
        return self._unpacked[packed]

    def _pack(self, column: Column) -> Sequence[Any]:
        lists = (column.keys, column.lost, column.scored, column.failed)
        keys = [None if keys is None else self._packed_keys(keys) for keys in lists]
        return (
            column.statistic,
            _packed("d", column.values),
            column.classes,
            *keys,
            column.judged_by,
        )

    def _unpack(self, packed: Sequence[Any]) -> Column:
        statistic, values, classes, keys, lost, scored, failed, judged_by = packed
        return Column(
            statistic,
            self._unpacked_keys(keys),
            array("d", b64decode(values)),
            classes,
            None if scored is None else self._unpacked_keys(scored),
            self._unpacked_keys(lost),
            self._unpacked_keys(failed),
            tuple(judged_by),
        )


@cache
def _digests() -> TypeAdapter[Digest]:
    return TypeAdapter(Digest)


def _packed(type_code: str, numbers: Iterable[Any]) -> str:
    return b64encode(array(type_code, numbers)).decode()


def _hashed(inputs: object) -> str:
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()
