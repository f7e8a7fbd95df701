"""Versions' digests in the store's cache, so that a long history opens without its answers."""

import hashlib
from array import array
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import astuple, replace
from functools import cached_property
from typing import Any

import poncif
from poncif.analysis.histograms import Scale, histograms_of
from poncif.analysis.metrics import Metric
from poncif.analysis.report import Report
from poncif.analysis.targets import judge_targets
from poncif.analysis.versions.columns import Column
from poncif.analysis.versions.digest import Digest, observe_nothing
from poncif.engine.sheet import WORTH_CACHING, scoring_of, source_of
from poncif.project.project import Project
from poncif.records import FieldSpec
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
            return self._digest(kept, version), requests
        except (ValueError, LookupError, TypeError):
            return None  # written in another shape: measure again

    def put(
        self, version: Version, found: Digest, requests: Collection[bytes], before: Moment
    ) -> None:
        """`before` was taken ahead of reading the answers, so that any that came since counts."""
        if not self._is_worth_keeping(version):
            return
        figures = found.figures
        kept = {
            "requests": b64encode(b"".join(requests)).decode(),
            "last_answer": before.last_answer,
            "ratings": before.ratings_of(requests),
            "missing": figures.missing,
            "fields": [astuple(spec) for spec in figures.fields],
            "metrics": [
                (m.name, m.kind, m.value, m.size, m.better, m.label)
                for m in figures.metrics.values()
            ],
            "histograms": [(astuple(h.scale), h.counts) for h in figures.histograms],
            "headline": found.headline,
            "columns": {
                name: (c.kind, self._packed_keys(c.keys), _packed("d", c.values), c.classes)
                for name, c in found.columns.items()
            },
            "answered": self._packed_keys(found.answered),
            "problem": found.problem,
            "sound": found.sound,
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
        return tuple(map(self._case_keys.__getitem__, array("I", b64decode(packed))))

    def _digest(self, kept: dict[str, Any], version: Version) -> Digest:
        columns = {
            name: Column(kind, self._unpacked_keys(keys), array("d", b64decode(values)), classes)
            for name, (kind, keys, values, classes) in kept["columns"].items()
        }
        figures, answered = self._figures(kept, version), self._unpacked_keys(kept["answered"])
        headline = tuple(kept["headline"])
        return Digest(figures, headline, columns, answered, kept["problem"], kept["sound"])

    def _figures(self, kept: dict[str, Any], version: Version) -> Report:
        scoring = scoring_of(self._project)
        fields = tuple(FieldSpec(*spec) for spec in kept["fields"])
        metrics = {
            name: Metric(name, kind, value, size, observe_nothing, better, label)
            for name, kind, value, size, better, label in kept["metrics"]
        }
        histograms = zip(histograms_of((), fields), kept["histograms"], strict=True)
        return Report(
            scoring=scoring,
            source=source_of(version, self._project),
            results=(),
            missing=kept["missing"],
            fields=fields,
            metrics=metrics,
            targets=judge_targets(scoring.targets, metrics),
            histograms=[
                replace(empty, scale=Scale(*scale), counts=counts)
                for empty, (scale, counts) in histograms
            ],
            cliches=[],
            searched=True,
            classification=None,
            fallbacks=Counter(),
        )


def _packed(type_code: str, numbers: Iterable[Any]) -> str:
    return b64encode(array(type_code, numbers)).decode()


def _hashed(inputs: object) -> str:
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()
