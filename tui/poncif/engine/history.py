"""A prompt's history, kept up to date by measuring again only the versions that changed."""

import asyncio
import threading
import time
from array import array
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from poncif.analysis.cliches.history import Trace, timeline
from poncif.analysis.report import Figures
from poncif.analysis.versions.digest import Digest, digest
from poncif.analysis.versions.history import History, summarise
from poncif.engine.kept_digests import KeptDigests
from poncif.engine.lineage import Line, Lines, followed_line, line_of, lines_of
from poncif.engine.sheet import Sheet, source_of
from poncif.engine.workspace import Workspace
from poncif.project.front_matter import parse_prompt
from poncif.project.project import Project
from poncif.scoring.fields import text_fields, text_of
from poncif.store.activity import Activity
from poncif.store.versions import Version

_MEASURED_DRAFTS = 10
_SECONDS_BETWEEN_UPDATES = 0.5
_SLOW_STEP = 0.03
_TIMELINE_VERSIONS = 12
_TRACED_A_VERSION = 5


@dataclass(frozen=True, slots=True)
class LoadedHistory:
    versions: list[Version]
    """The numbered ones, oldest first."""
    drafts: list[Version]
    summary: History
    complete: bool
    """False while versions are still being measured."""
    digests: Mapping[int, Digest]
    """By version id."""
    lines: Lines

    def figures(self, version: Version) -> Figures | None:
        """Its metrics and targets, without its answers. None until it is measured."""
        found = self.digests.get(version.id)
        return found.figures if found else None


@dataclass(frozen=True, slots=True)
class Timeline:
    names: list[str]
    """The versions, one for each cell of a trace."""
    traces: list[Trace]
    earlier: int = 0
    """How many older versions are left out."""


@dataclass(slots=True)
class _Entry:
    digest: Digest
    requests: "array[int]"
    """Their hashes: versions share the answers to the requests that they have in common."""
    stamp: object
    """None once it is out of date. It stays on show until it is measured again."""


class Histories:
    """Keeps no answer, only a digest of each version."""

    def __init__(self, workspace: Workspace, line: Line | None = None) -> None:
        """`line` is the model for the star to follow, in place of the one that is being tuned."""
        self._workspace, self._line = workspace, line
        self._activity = Activity(workspace.store.database)
        self._entries: dict[int, _Entry] = {}
        self._project = workspace.project
        self._measuring: object = None
        self._kept: KeptDigests | None = None
        self._summary: History | None = None
        self._summarised: list[Digest] = []
        self._others: set[int] = set()
        # A cancelled update's thread may still be at work when the next one starts.
        self._lock = threading.Lock()

    async def updates(
        self, pause: Callable[[], Awaitable[None]] | None = None
    ) -> AsyncIterator[LoadedHistory]:
        """What is known at once, then more as versions are measured, the newest first.

        `pause` is awaited after each step that was slow.
        """
        steps, done = self._steps(), False
        while not done:
            started = time.monotonic()
            loaded = await asyncio.to_thread(self._advance, steps)
            if loaded:
                done = loaded.complete
                yield loaded
            if pause and not done and time.monotonic() - started > _SLOW_STEP:
                await pause()

    def load(self) -> LoadedHistory:
        with self._lock:
            versions, stale = self._refresh()
            for version in stale:
                self._measure(version)
            return self._loaded(versions, complete=True)

    def _advance(self, steps: Iterator[LoadedHistory | None]) -> LoadedHistory | None:
        with self._lock:
            return next(steps)

    def _steps(self) -> Iterator[LoadedHistory | None]:
        """Each step is short, so that cancelling an update ends its work soon."""
        versions, stale = self._refresh()
        due = 0.0
        for version in stale:
            if time.monotonic() >= due:
                yield self._loaded(versions, complete=False)
                if self._entries:  # the first figures go out as soon as there are any
                    due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            self._measure(version)
            yield None
        yield self._loaded(versions, complete=True)

    def _refresh(self) -> tuple[list[Version], list[Version]]:
        """All the versions, and those to measure."""
        project = self._project = self._workspace.project
        measuring, touched = _measuring_of(project), self._activity.since_last_look()
        versions = self._workspace.store.versions.all()
        wanted = [v for v in reversed(versions) if v.number]
        wanted += [v for v in reversed(versions) if not v.number][:_MEASURED_DRAFTS]
        self._entries = {v.id: self._entries[v.id] for v in wanted if v.id in self._entries}
        remeasured, self._measuring = measuring != self._measuring, measuring
        self._kept = KeptDigests(self._workspace.store, project, measuring)
        hashes = set(map(hash, touched))
        for entry in self._entries.values():
            shares = bool(hashes) and not hashes.isdisjoint(entry.requests)
            if remeasured or shares:
                entry.stamp = None
        stamps = {version_id: entry.stamp for version_id, entry in self._entries.items()}
        return versions, [v for v in wanted if stamps.get(v.id) != _stamp(v, project)]

    def _measure(self, version: Version) -> None:
        assert self._kept, "measuring follows a refresh"
        now, stamp = self._activity.now(), _stamp(version, self._project)
        if kept := self._kept.get(version, now):
            found, requests = kept
        else:
            sheet = self._workspace.sheet(version)
            found, requests = digest(sheet.report()), sheet.requests()
            if sheet.project is not self._project:
                stamp = None  # the files were read again since this update began
            if sheet.problem:
                found = replace(found, problem="the cases no longer fit its template")
            elif stamp:
                self._kept.put(version, found, requests, now)
        self._entries[version.id] = _Entry(found, array("q", map(hash, requests)), stamp)

    def _loaded(self, versions: list[Version], *, complete: bool) -> LoadedHistory:
        digests = {version_id: entry.digest for version_id, entry in self._entries.items()}
        numbered = [version for version in versions if version.number]
        known = {v.number or 0: digests[v.id] for v in numbered if v.id in digests}
        drafts = [version for version in versions if not version.number]
        line = self._line or followed_line(numbered, self._chosen_model())
        others = {v.number or 0 for v in numbered if line_of(v.recipe) != line}
        if others != self._others:
            self._others, self._summary = others, None
        summary = self._summarise(known, complete=complete)
        return LoadedHistory(numbered, drafts, summary, complete, digests, lines_of(numbered, line))

    def _chosen_model(self) -> str | None:
        return self._workspace.overrides.model or parse_prompt(self._project.source).settings.model

    def _summarise(self, digests: dict[int, Digest], *, complete: bool) -> History:
        """The star and the plateaus move only once every version is measured."""
        listed = list(digests.values())
        if self._summary and [*map(id, listed)] == [*map(id, self._summarised)]:
            return self._summary
        summary = summarise(digests, rank=complete, others=self._others)
        if complete:
            self._summary, self._summarised = summary, listed
        elif self._summary:
            return replace(self._summary, headline=summary.headline, rows=summary.rows)
        return summary


def cliche_timeline(workspace: Workspace, last: int = _TIMELINE_VERSIONS) -> Timeline:
    """The main clichés of the `last` versions, each counted in all of them. Blocks."""
    numbered = workspace.store.versions.numbered()
    if workspace.project.task == "classify":
        return Timeline([], [])
    shown = numbered[-last:]
    traces = timeline([_patterns_and_texts(workspace.sheet(version)) for version in shown])
    return Timeline([version.name for version in shown], traces, len(numbered) - len(shown))


def _patterns_and_texts(sheet: Sheet) -> tuple[list[str], list[str]]:
    report = sheet.report()
    fields = text_fields(report.fields)
    patterns = [
        cliche.pattern
        for rank, cliche in enumerate(report.cliches)
        if rank < _TRACED_A_VERSION or cliche.flagged
    ]
    valid = (result for result in report.results if result.status == "ok")
    return patterns, ["\n".join(text_of(r, field) or "" for field in fields) for r in valid]


def _stamp(version: Version, project: Project) -> object:
    """What one version's figures depend on, apart from its answers."""
    return version.samples, version.last_run, source_of(version, project)


def _measuring_of(project: Project) -> object:
    """What every version's figures depend on."""
    files = sorted({source for case in project.cases for source in case.images.values()})
    changed = {file: _last_change(Path(file)) for file in files}
    return project.scoring, project.cases, changed


def _last_change(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None  # an image's URL, or a file that has just gone
