"""Tells when a file that a project depends on is saved, or its store is written to."""

import asyncio
from collections.abc import AsyncIterator, Collection
from pathlib import Path

from poncif.project.project import Project
from poncif.store.store import Store

_DEBOUNCE_MS = 200
_STEP_MS = 20
_SECONDS_BETWEEN_LOOKS = 2.0


def watched_paths(project: Project) -> frozenset[Path]:
    """The prompt, all that it sends, its flags and its checks. A folder stands for all in it."""
    paths = {project.path, project.flags_path, project.cases_path}
    paths |= project.sent_files
    scripts = (check.argument for check in project.checks if check.kind == "python")
    paths |= {Path(script.rpartition(":")[0]) for script in scripts}
    paths |= {Path(each.path) for check in project.checks for each in check.neighbours}
    return frozenset(paths)


async def changes(paths: Collection[Path]) -> AsyncIterator[set[Path]]:
    """Yield the paths that changed. Folders are watched, since editors save by replacing files."""
    from watchfiles import awatch

    # A link changes when it is replaced, and when its target is.
    names = {path.parent.resolve() / path.name: path for path in paths}
    names |= {path.resolve(): path for path in paths}
    folders = {name if name.is_dir() else name.parent for name in names}

    def affected(name: str) -> Path | None:
        path = Path(name)
        return names.get(path) or (None if path.name.startswith(".") else names.get(path.parent))

    async for batch in awatch(
        *(folder for folder in folders if folder.is_dir()),
        watch_filter=lambda _, name: affected(name) is not None,
        debounce=_DEBOUNCE_MS,
        step=_STEP_MS,
        recursive=False,
    ):
        yield {path for _, name in batch if (path := affected(name))}


async def other_writers(store: Store) -> AsyncIterator[None]:
    """Yield after another process has written to the store."""
    seen = await asyncio.to_thread(store.database.outside_changes)
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        before, seen = seen, await asyncio.to_thread(store.database.outside_changes)
        if seen != before:
            yield
