"""Decides what a prompt's part of the store can do without."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from poncif.engine.sheet import has_text_of
from poncif.engine.submitted import Submitted, submitted_batches
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.attachments import is_url
from poncif.store.pruning import Pruning, Removable
from poncif.store.versions import Version
from poncif.text import plural

_COPY = re.compile(r"[0-9a-f]{64}\.(?:jpg|png)")


@dataclass(frozen=True, slots=True)
class Item:
    """One kind of thing that goes."""

    name: str
    words: str
    count: int
    size: int
    """Roughly, in bytes."""


class PrunePlan:
    """Changes nothing until `carry_out()`. Other processes' runs wait while the store is open."""

    def __init__(self, workspace: Workspace, *, keep: int | None, batches: bool) -> None:
        """`keep` lets numbered versions go, all but that many; `batches` gives those up."""
        self._workspace = workspace
        self._store = store = workspace.store
        if not store.claims.take_all():
            hint = "Prune it when that run has ended."
            raise PoncifError(
                "Another poncif is running on this store.", hint=hint, path=store.database.path
            )
        self._pruning = pruning = Pruning(store.database, store.prompt)
        submitted = submitted_batches(store.state)
        self._batches = submitted if batches else []
        self._versions = self._removable_versions(keep, [] if batches else submitted)
        going = {version.id for version in self._versions}
        self._needs = {
            version.id: {row.slot.request for row in workspace.sheet(version).rows}
            for version in store.versions.all()
            if version.id not in going
        }
        self._pictures = _removable_pictures(workspace)
        self._abandoned = pruning.abandoned(going, set().union(*self._needs.values()))
        self._errors = pruning.replaced(errors=True, without=self._abandoned.ids)
        self._samples = pruning.replaced(errors=False, without=self._abandoned.ids)
        self.items = [item for item in self._list() if item.count]

    def carry_out(self) -> None:
        answers = self._abandoned.ids | self._errors.ids | self._samples.ids
        with self._store.database.transaction():
            for version_id, requests in self._needs.items():
                self._store.answers.note_reuse(requests, version_id)
            self._pruning.remove([version.id for version in self._versions], answers)
            for batch in self._batches:
                self._store.state.delete(batch.name)
        for picture in self._pictures:
            try:
                picture.unlink(missing_ok=True)
            except OSError as error:
                raise PoncifError(
                    f"It cannot be deleted: {error.strerror}.", path=picture
                ) from None
        self._pruning.shrink()

    def _removable_versions(self, keep: int | None, awaited: list[Submitted]) -> list[Version]:
        project, versions = self._workspace.project, self._store.versions.all()
        numbered = [version for version in versions if version.number]
        kept = self._pruning.versions_spoken_for() | {batch.version_id for batch in awaited}
        kept |= {version.id for version in numbered[-(keep or len(numbered)) :]}
        improving = self._store.state.get("improve") is not None
        return [
            version
            for version in versions
            if version.id not in kept
            and not (version.note or version.tags or (improving and version.reason))
            and not has_text_of(version, project)
        ]

    def _list(self) -> Iterator[Item]:
        names = [version.name for version in self._versions if version.number]
        drafts, batches = len(self._versions) - len(names), len(self._batches)
        yield Item("versions", f"{plural(len(names), 'version')}: {' '.join(names)}", len(names), 0)
        yield Item("drafts", plural(drafts, "draft"), drafts, 0)
        yield _rows("answers", self._abandoned, "answer", "that no remaining version uses")
        yield _rows("samples", self._samples, "older sample", "replaced by --fresh")
        yield _rows("errors", self._errors, "failed call", "made again since")
        words = f"{plural(batches, 'batch', 'batches')} paid for and not collected"
        yield Item("batches", words, batches, 0)
        size = sum(picture.stat().st_size for picture in self._pictures)
        words = f"{plural(len(self._pictures), 'resized image')}, made again when needed"
        yield Item("images", words, len(self._pictures), size)
        yield _rows("caches", self._pruning.caches(), "cached analysis", "", "cached analyses")


def _removable_pictures(workspace: Workspace) -> list[Path]:
    """Copies of files that no case shows. Downloads stay, since their address may be dead."""
    folder, cases = workspace.project.runs / "images", workspace.project.cases
    files = {source for case in cases for source in case.images.values() if not is_url(source)}
    kept = {workspace.images.get(source).digest for source in files}
    kept |= {record.read_bytes().hex() for record in folder.glob("*.url")}
    copies = (path for path in folder.glob("*") if _COPY.fullmatch(path.name) and path.is_file())
    return [path for path in copies if path.stem not in kept]


def _rows(name: str, rows: Removable, noun: str, why: str, nouns: str = "") -> Item:
    count = len(rows.ids)
    return Item(name, f"{plural(count, noun, nouns)} {why}".rstrip(), count, rows.size)
