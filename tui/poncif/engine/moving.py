"""Follows a prompt that was renamed or moved, so that it keeps its history."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.files import read_text
from poncif.project.front_matter import parse_prompt
from poncif.project.locations import project_folder
from poncif.project.outside import repository_of
from poncif.records import wording_of
from poncif.store.database import FILE_NAME
from poncif.store.store import Store

_MOST_NEIGHBOURS = 200


def open_store(prompt: Path, *, browsing: bool = False) -> Store:
    """The prompt's store. When `browsing`, a history that is elsewhere is read where it is."""
    root = project_folder(prompt)
    store = Store(root / "runs", prompt, browsing=browsing)
    try:
        if store.versions.all() or (wording := _wording(prompt)) is None:
            return store
        store.find_history(wording)
        if store.versions.all() or not (former := _store_left_behind(prompt, root, wording)):
            return store
        if browsing:
            store.close()
            return former
        with closing(former):
            _copy_history(former, store)
        return store
    except BaseException:
        store.close()
        raise


def _wording(prompt: Path) -> str | None:
    with suppress(PoncifError):  # a fault in the file is for whatever loads it
        file = parse_prompt(read_text(prompt))
        return wording_of(file.settings.system.strip(), file.body)
    return None


def _store_left_behind(prompt: Path, root: Path, wording: str) -> Store | None:
    for folder in _neighbours(root):
        with suppress(PoncifError, OSError):
            if folder != root and (folder / "runs" / FILE_NAME).is_file():
                # Only read, since it may be another project's, of an earlier release.
                store = Store(folder / "runs", prompt, browsing=True, read_only=True)
                if store.find_history(wording):
                    return store
                store.close()
    return None


def _neighbours(root: Path) -> Iterator[Path]:
    """The folders in this one and, inside a git repository, those above it and beside them."""
    top = next(iter(repository_of(root)), root)
    for folder in (root, *(above for above in root.parents if above.is_relative_to(top))):
        yield folder
        with suppress(OSError):
            yield from islice(folder.iterdir(), _MOST_NEIGHBOURS)


def _copy_history(former: Store, store: Store) -> None:
    from poncif.store.bundle.merging import Bundle, Merge
    from poncif.store.bundle.writing import BundleWriter

    with tempfile.TemporaryDirectory(prefix="poncif-") as folder:
        path = Path(folder, "history")
        with path.open("wb") as file:
            BundleWriter(former).write(file)
        Merge(store).take(Bundle(path))
