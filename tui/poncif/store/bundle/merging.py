"""Merges a bundle into a store, by content: nothing is lost, doubled or renumbered."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from poncif.records import Rating, Recipe
from poncif.store.answers import ANSWER_COLUMNS, Slot
from poncif.store.bundle.format import (
    AnswerRecord,
    Entry,
    Opinion,
    PickRecord,
    UsesRecord,
    VersionRecord,
    damage,
    read_entries,
)
from poncif.store.store import Store
from poncif.store.versions import Version

_NAMES = ANSWER_COLUMNS.split(", ")
_INSERT = (
    "INSERT INTO answers (request, twin, sample, identity, case_key, version, created, imported,"
    f" {ANSWER_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, 1, {', '.join('?' * len(_NAMES))})"
)
_FIND = "SELECT id FROM answers WHERE (request, twin, sample, identity) = (?, ?, ?, ?)"


class Bundle:
    """A file that has been read to its end and found sound."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.picked: set[str] = set()
        versions: set[str] = set()
        answers: set[str] = set()
        for entry in read_entries(path):
            if isinstance(entry, VersionRecord):
                self._check_settings(entry)
                versions.add(entry.id)
            elif isinstance(entry, PickRecord):
                self.picked.update(entry.answers)
                if not answers.issuperset(entry.answers) or entry.winner not in (
                    *entry.answers,
                    None,
                ):
                    raise damage(path, "a pick is of answers that it lacks")
            elif not versions.issuperset([entry.version, *getattr(entry, "redrawn_by", ())]):
                raise damage(path, "an answer is of a version that it lacks")
            elif isinstance(entry, AnswerRecord):
                answers.add(entry.id)

    def _check_settings(self, record: VersionRecord) -> None:
        generation = record.generation
        for text, kind in (
            (generation.tools, list),
            (generation.schema, dict),
            (generation.params, dict),
        ):
            try:
                sound = not text or isinstance(json.loads(text), kind)
            except (ValueError, RecursionError):
                sound = False
            if not sound:
                raise damage(self.path, f"the settings of version {record.id} cannot be read")


class Merge:
    """What the receiver has stays as it is, and stays the one on show."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._query = store.database.query
        self._answer_ids: dict[str | None, int | None] = {None: None}
        self._redrawn: list[tuple[int, Slot, int]] = []
        self._own_runs = [version.last_run for version in store.versions.all()]
        self.versions: dict[str, tuple[VersionRecord, Version]] = {}
        """By the bundle's id: as it is there, and here."""
        self.added: Counter[str] = Counter()

    def take(self, bundle: Bundle) -> None:
        """All of it, or nothing."""
        with self._store.database.transaction():
            for entry in read_entries(bundle.path):
                self._take_entry(entry, bundle)
            self._owe_redraws()
            self._query("DELETE FROM cache")

    def _take_entry(self, entry: Entry, bundle: Bundle) -> None:
        if isinstance(entry, VersionRecord):
            self.versions[entry.id] = entry, self._version(entry)
        elif isinstance(entry, AnswerRecord):
            answer_id = self._answer(entry)
            if entry.id in bundle.picked:
                self._answer_ids[entry.id] = answer_id
        elif isinstance(entry, UsesRecord):
            version_id = self._id_of(entry.version)
            rows = ((version_id, bytes.fromhex(request)) for request in entry.requests)
            self._store.database.repeat("INSERT OR IGNORE INTO reuses VALUES (?, ?)", rows)
        else:
            self._pick(entry)

    def _id_of(self, name: str) -> int:
        return self.versions[name][1].id

    def _version(self, record: VersionRecord) -> Version:
        versions = self._store.versions
        sent = record.inputs, record.files, record.outdated
        recipe = Recipe(record.template, record.system, record.generation, *sent)
        # Where either side has yet to learn which model serves it, it is the same version.
        version = versions.find(recipe, record.served) or versions.find(
            recipe, "" if record.served else None
        )
        if version is None:
            version = versions.add(self._new_version(record, recipe))
            self.added["versions"] += 1
        if record.number and not version.number:
            number = max(record.number, versions.next_number())
            self._query("UPDATE versions SET number = ? WHERE id = ?", [number, version.id])
        tags = dict.fromkeys([*version.tags, *record.tags])
        return versions.annotate(version, _joined(version.note, record.note), [*tags])

    def _new_version(self, record: VersionRecord, recipe: Recipe) -> Version:
        kept = record.model_dump(include={"samples", "created", "reason", "served", "judges"})
        version = Version(0, None, recipe, record.source, last_run=record.last_run, **kept)
        if record.parent in self.versions:
            version = replace(version, parent=self._id_of(record.parent or ""))
        if self._own_runs:  # the last run, which `show` falls back on, stays the receiver's own
            version = replace(version, last_run=min(record.last_run, min(self._own_runs) - 1))
        return version

    def _answer(self, record: AnswerRecord) -> int:
        slot = Slot(bytes.fromhex(record.request), record.twin, record.sample)
        place, version_id = (*slot, bytes.fromhex(record.id)), self._id_of(record.version)
        if known := self._query(_FIND, place):
            answer_id: int = known[0][0]
            self._store.answers.note_reuse([slot.request], version_id)
        else:
            calls = json.dumps(record.tool_calls) if record.tool_calls else ""
            values = (calls if name == "tool_calls" else getattr(record, name) for name in _NAMES)
            origin = (*place, record.case_key, version_id, record.created)
            answer_id = self._store.database.insert(_INSERT, (*origin, *values))
            self.added["answers"] += 1
        for opinion in record.opinions:
            self._opinion(answer_id, opinion)
        if record.tags:
            self._annotate(answer_id, "", record.tags)
        self._redrawn += [(self._id_of(name), slot, answer_id) for name in record.redrawn_by]
        return answer_id

    def _opinion(self, answer_id: int, opinion: Opinion) -> None:
        own = self._query("SELECT up FROM ratings WHERE answer = ?", [answer_id])
        if opinion.up is not None and own and bool(own[0][0]) != opinion.up:
            sql = "SELECT note FROM other_ratings WHERE answer = ? AND up = ?"
            known = self._query(sql, [answer_id, opinion.up])
            note = _joined(known[0][0] if known else "", opinion.note)
            sql = "INSERT OR REPLACE INTO other_ratings VALUES (?, ?, ?)"
            self._query(sql, [answer_id, opinion.up, note])
            if not known:
                self.added["differing_ratings"] += 1
            return
        if opinion.up is not None and not own:
            self._store.answers.rate(answer_id, Rating(opinion.up))
            self.added["ratings"] += 1
        self._annotate(answer_id, opinion.note, [])

    def _annotate(self, answer_id: int, note: str, tags: list[str]) -> None:
        old_note, old_tags = self._store.answers.annotation(answer_id)
        new_note, new_tags = _joined(old_note, note), [*dict.fromkeys([*old_tags, *tags])]
        self._store.answers.annotate(answer_id, new_note, new_tags)
        if new_note != old_note:
            self.added["notes"] += 1
        self.added["tags"] += len(new_tags) - len(old_tags)

    def _pick(self, record: PickRecord) -> None:
        pair = sorted(self._answer_ids[name] or 0 for name in record.answers)
        winner = self._answer_ids[record.winner]
        own, others = (
            self._query(f"SELECT winner FROM {table} WHERE (first, second) = (?, ?)", pair)
            for table in ("picks", "other_picks")
        )
        if (winner,) not in (*own, *others):
            table = "other_picks" if own else "picks"
            self._query(f"INSERT INTO {table} VALUES (?, ?, ?)", [*pair, winner])
            self.added["differing_picks" if own else "picks"] += 1

    def _owe_redraws(self) -> None:
        """The sender's unfinished draw is unfinished here too, where its answers are on show."""
        latest = self._store.answers.latest({slot.request for _, slot, _ in self._redrawn})
        for version_id, slot, answer_id in self._redrawn:
            imported = self._query("SELECT imported FROM answers WHERE id = ?", [answer_id])[0][0]
            if imported and latest[slot].id == answer_id:
                self._store.draws.begin(version_id, [slot], answer_id)
        for _, version in self.versions.values():
            self._store.draws.end_if_whole(version.id)


def _joined(ours: str, theirs: str) -> str:
    """Two notes as one, each line once, so that notes sent back and forth do not grow."""
    new = [line for line in theirs.splitlines() if line not in ours.splitlines()]
    return "\n".join([ours, *new]) if ours else theirs
