"""Tells when a file that a project depends on is saved, or its store is written to."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import aclosing, suppress
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.attachments import stamp_of
from poncif.project.project import Project
from poncif.store.store import Store

_DEBOUNCE_MS = 200
_STEP_MS = 20
_SECONDS_BETWEEN_SWEEPS = 0.5
_SHARE_FOR_SWEEPS = 0.03
_FEW_FILES = 50
_SMALL_FILE = 100_000

_Stamps = dict[Path, object]
_SECONDS_BETWEEN_LOOKS = 2.0


def watched_paths(project: Project) -> frozenset[Path]:
    """The prompt, what it sends, its program, flags and checks. A folder stands for all in it."""
    paths = {project.path, project.flags_path, project.cases_path}
    paths |= project.sent_files | project.program.files
    scripts = (check.argument for check in project.checks if check.kind == "python")
    paths |= {Path(script.rpartition(":")[0]) for script in scripts}
    paths |= {Path(each.path) for check in project.checks for each in check.neighbours}
    return frozenset(paths)


class Watcher:
    """The system's events only hasten it. What counts is that a file is not as it was last seen.

    So nothing is missed while a folder is away, a watch is being set, or events are coarse.
    """

    def __init__(self) -> None:
        self._seen: dict[Path, object] = {}

    async def changes(self, paths: Collection[Path], read_at: int) -> AsyncGenerator[set[Path]]:
        """Yield the paths that changed. `read_at` is when their reading began, in nanoseconds."""
        by_content = len(paths) <= _FEW_FILES
        self._seen = await asyncio.to_thread(self._first_look, paths, read_at, by_content)
        places, names = await asyncio.to_thread(_places, paths)
        while True:
            folders = {folder: stamp_of(folder) for folder in places}
            due = 0.0
            async with aclosing(_wakings(folders, names)) as wakings:
                async for touched in wakings:
                    started = time.monotonic()
                    sweeps = started >= due
                    now = await asyncio.to_thread(_stamps, paths if sweeps else touched, by_content)
                    if sweeps:
                        due = started + (time.monotonic() - started) / _SHARE_FOR_SWEEPS
                    changed = {path for path, stamp in now.items() if stamp != self._seen[path]}
                    self._seen |= now
                    if changed:
                        yield changed
                    if sweeps and any(stamp_of(f) != known for f, known in folders.items()):
                        break  # the folder may be a new one, which the watch is not on

    def _first_look(self, paths: Collection[Path], read_at: int, by_content: bool) -> _Stamps:
        stamps = _stamps(paths, by_content)
        for path in paths:
            if path in self._seen:
                stamps[path] = self._seen[path]
            elif last_change(path) >= read_at:
                stamps[path] = "saved while it was read"
        return stamps


def last_change(path: Path) -> int:
    """In nanoseconds; 0 when there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return 0
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _places(paths: Collection[Path]) -> tuple[set[Path], dict[Path, Path]]:
    """The folders to watch, since editors save by replacing files, and each path's names there."""
    # A link changes when it is replaced, and when its target is.
    names = {path.parent.resolve() / path.name: path for path in paths}
    names |= {path.resolve(): path for path in paths}
    return {name if name.is_dir() else name.parent for name in names}, names


async def _wakings(folders: Collection[Path], names: dict[Path, Path]) -> AsyncGenerator[set[Path]]:
    """The paths that the system says were touched, and an empty set now and then."""
    from watchfiles import awatch

    def affected(name: str) -> Path | None:
        path = Path(name)
        return names.get(path) or names.get(path.parent)

    yield set()
    # With no folder left, or none of the system's watches, the sweeps go on alone.
    with suppress(OSError, RuntimeError):
        if present := [folder for folder in folders if folder.is_dir()]:
            async for batch in awatch(
                *present,
                watch_filter=lambda _, name: affected(name) is not None,
                debounce=_DEBOUNCE_MS,
                step=_STEP_MS,
                recursive=False,
                rust_timeout=round(_SECONDS_BETWEEN_SWEEPS * 1000),
                yield_on_timeout=True,
            ):
                yield {path for _, name in batch if (path := affected(name))}
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
        yield set()


def _stamps(paths: Collection[Path], by_content: bool) -> _Stamps:
    return {path: _stamp(path, by_content) for path in paths}


def _stamp(path: Path, by_content: bool) -> object:
    """With a small file's bytes, since some disks keep times to the second."""
    with suppress(OSError, ValueError):
        if path.is_dir():
            inside = (file for file in path.iterdir() if not file.name.startswith("."))
            return {file.name: file.is_dir() or stamp_of(file) for file in inside}
        if by_content and path.is_file() and path.stat().st_size <= _SMALL_FILE:
            return stamp_of(path), path.read_bytes()
    return stamp_of(path)


async def other_writers(store: Store) -> AsyncIterator[None]:
    """Yield after another process has written to the store, deleted it or replaced it."""

    def look() -> tuple[int, int]:
        store.database.follow_file()
        return store.database.outside_changes(), len(store.database.upsets)

    seen = await asyncio.to_thread(look)
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        with suppress(PoncifError):  # the same fault shows at the next run
            before, seen = seen, await asyncio.to_thread(look)
            if seen != before:
                yield
