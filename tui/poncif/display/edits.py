"""What one version changed, in a few words, and which words two answers do not share."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.style import ACCENT, BAD, GOOD, dotted, line

if TYPE_CHECKING:
    from poncif.records import Recipe

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_RUN = 3  # words in a row that two answers must share; fewer are shared by chance
_LEAST_SHARED = 0.15


@lru_cache(maxsize=256)
def edit_summary(before: Recipe, after: Recipe) -> Text:
    """`temperature 0.2 · + Never promise a date. · − Be warm.`"""
    from poncif.analysis.versions.prompt_diff import changed_settings

    settings = [
        line(f"{setting.name} {'unset' if setting.b is None else setting.b}", ACCENT, 40)
        for setting in changed_settings(before, after)
    ]
    old, new = before.wording.splitlines(), after.wording.splitlines()
    removed, added = _trimmed(_words_only_in(old, new), _words_only_in(new, old))
    edits = [
        Text.assemble((f"{sign} ", style), line(" ".join(words), width=80))
        for sign, style, words in (("+", GOOD, added), ("−", BAD, removed))
        if words
    ]
    if not edits and before.wording != after.wording:
        edits = [Text("the same words, laid out anew")]
    return dotted([*settings, *edits])


def unshared(text: str, other: str) -> list[tuple[int, int]]:
    """The stretches of `text` that `other` lacks. None when the two have little in common."""
    words = list(_WORD.finditer(text))
    theirs = set(_runs(_WORD.findall(other)))
    runs = [run in theirs for run in _runs([word[0] for word in words])]
    shared = [any(runs[at : at + _RUN]) for at in range(len(words))]
    if sum(shared) < _LEAST_SHARED * len(words):
        return []
    spans: list[tuple[int, int]] = []
    for at, word in enumerate(words):
        if not shared[at]:
            start = spans.pop()[0] if at and not shared[at - 1] else word.start()
            spans.append((start, word.end()))
    return spans


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    padded = [""] * (_RUN - 1) + words + [""] * (_RUN - 1)
    return [tuple(padded[at : at + _RUN]) for at in range(len(words) + _RUN - 1)]


def _words_only_in(lines: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [word for text in lines if text not in known for word in text.split()]


def _trimmed(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Without the words that both start with, or end with."""
    for _ in ("start", "end"):
        pairs = enumerate(zip(old, new, strict=False))
        same = next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
        old, new = old[same:][::-1], new[same:][::-1]
    return old, new
