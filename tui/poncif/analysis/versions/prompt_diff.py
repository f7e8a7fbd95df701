"""What changed in the prompt, word by word, and in its settings."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, Literal, NamedTuple

from poncif.records import Recipe
from poncif.scoring.fields import flatten

_WORDS = re.compile(r"\w+|[^\S\n]+|.", re.DOTALL)
_STRUCTURES = ("tools", "schema", "params")
_MOST_WORD_PAIRS = 4_000_000  # matching is quadratic; a larger rewrite is shown as whole lines


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


class Setting(NamedTuple):
    name: str
    a: str | float | None
    b: str | float | None


def word_diff(before: str, after: str) -> list[Piece]:
    """Without the added pieces it reads `before`; without the removed ones, `after`."""
    pieces: list[Piece] = []
    for old, new in _aligned(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        pieces += [Piece("same", old)] if old == new else _changed_words(old, new)
    runs = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.kind)
    return [Piece(kind, "".join(piece.text for piece in run)) for kind, run in runs]


def changed_settings(a: Recipe, b: Recipe) -> list[Setting]:
    """Tools, a schema and params are compared member by member: `tools.refund.description`."""
    before, after = _settings(a), _settings(b)
    pairs = (Setting(name, before.get(name), after.get(name)) for name in before | after)
    changed = [setting for setting in pairs if setting.a != setting.b]
    for key in _STRUCTURES:
        differs = getattr(a.generation, key) != getattr(b.generation, key)
        if differs and not any(setting.name.startswith(f"{key}.") for setting in changed):
            changed.append(Setting(key, "one order", "another"))
    return changed


def _settings(recipe: Recipe) -> dict[str, Any]:
    settings = asdict(recipe.generation)
    settings["inputs"] = ", ".join(recipe.inputs) or None
    settings["files"] = ", ".join(recipe.files) or None
    for key in _STRUCTURES:
        value = json.loads(settings.pop(key) or "{}")
        if isinstance(value, list):
            value = {tool.pop("name"): tool for tool in value}
        for name, item in flatten(value, f"{key}.").items():
            settings[name] = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
    return settings


def _aligned(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[str, str]]:
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > 1000)
    for _, a_start, a_end, b_start, b_end in matcher.get_opcodes():
        yield "".join(before[a_start:a_end]), "".join(after[b_start:b_end])


def _changed_words(before: str, after: str) -> Iterator[Piece]:
    words = _WORDS.findall(before), _WORDS.findall(after)
    fits = len(words[0]) * len(words[1]) <= _MOST_WORD_PAIRS
    spans = list(_aligned(*words)) if fits else [(before, after)]
    removed = added = ""
    for at, (old, new) in enumerate(spans):
        # A space between two changed words is part of the change, or it reads as confetti.
        if old != new or (old == " " and 0 < at < len(spans) - 1):
            removed, added = removed + old, added + new
        else:
            yield from (Piece("removed", removed), Piece("added", added), Piece("same", old))
            removed = added = ""
    yield from (Piece("removed", removed), Piece("added", added))
