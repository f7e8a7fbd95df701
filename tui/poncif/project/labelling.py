"""Settles the list of labels, and gives every case's labels in that one spelling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from poncif.analysis.prompt_text import without_tags
from poncif.errors import PoncifError, suggest
from poncif.project.cases import CaseFile, some_cases, split_labels
from poncif.project.values import is_blank
from poncif.reading.spelling import label_key
from poncif.records import Case
from poncif.text import fold

_BETWEEN_LABELS = re.compile(r"[,;/]| o[ru] |[.?!]+$")
_MOST_LOOKED_UP = 300
_NO_VOTES: Mapping[str, str] = {}


@dataclass(frozen=True, slots=True)
class Labelled:
    cases: tuple[Case, ...]
    notices: tuple[str, ...] = ()


def infer_labels(file: CaseFile, prompt: str) -> tuple[str, ...]:
    """One spelling for each label of the cases: the prompt's, or else the commonest."""
    usual = dict.fromkeys(map(label_key, file.spellings), "")
    for spelling, _ in reversed(file.spellings.most_common()):
        usual[label_key(spelling)] = spelling
    if len(usual) > _MOST_LOOKED_UP:
        return tuple(usual.values())
    prompt = unicodedata.normalize("NFC", without_tags(prompt))
    folded = prompt.lower() if prompt.isascii() else "".join((fold(c) or c)[0] for c in prompt)
    written = {key: _spellings_in(prompt, folded, key) for key in usual}
    # "A bug is…" also spells the label BUG; the real list is in the style that most labels share.
    styles = Counter(style for found in written.values() for style in set(map(_style, found)))
    return tuple(
        max(written[key] or [own], key=lambda s: (styles[_style(s)], s == own, s.isupper()))
        for key, own in usual.items()
    )


def _spellings_in(prompt: str, folded: str, key: str) -> list[str]:
    words = key.split()
    if not words or words[0] not in folded:
        return []
    pattern = r"(?<!\w)" + "[ _-]".join(map(re.escape, words)) + r"(?!\w)"
    found = (prompt[match.start() : match.end()] for match in re.finditer(pattern, folded))
    return [spelling for spelling in found if label_key(spelling) == key]


def _style(spelling: str) -> tuple[bool, bool]:
    return spelling.isupper(), spelling.islower()


def with_typed_labels(file: CaseFile, typed: list[tuple[str, ...]]) -> CaseFile:
    """The file, with its cells taken apart in another way: one tuple for each case."""
    pairs = zip(file.cases, typed, strict=True)
    cases = tuple(expecting(case, labels, case.wanted) for case, labels in pairs)
    return replace(file, cases=cases, spellings=Counter(chain.from_iterable(typed)))


@lru_cache(maxsize=1)
def apply_labels(file: CaseFile, labels: tuple[str, ...], *, several: bool = False) -> Labelled:
    """With `several`, `wanted` is the list of labels, of which `[]` expects none."""
    by_key = {label_key(label): label for label in labels}

    @cache
    def declared(typed: tuple[str, ...]) -> tuple[str, ...]:
        if whole := by_key.get(label_key("|".join(typed))):
            return (whole,)
        for label in typed:
            if label_key(label) not in by_key:
                message = f"The label '{label}' is not in the prompt's `labels`."
                raise PoncifError(message, hint=suggest(label, labels), path=file.path)
        return tuple(dict.fromkeys(by_key[label_key(label)] for label in typed))

    cases = []
    for case in file.cases:
        try:
            expected = declared(case.expected)
        except PoncifError as error:
            error.line, error.message = case.line, f"{error.message[:-1]} (case {case.id})."
            raise
        votes = {name: by_key.get(label_key(vote), vote) for name, vote in case.votes.items()}
        if several:
            wanted = None if is_blank(case.wanted) else list(expected)
            cases.append(expecting(case, expected, wanted, votes))
        elif expected == case.expected and votes == case.votes:
            cases.append(case)
        else:
            cases.append(expecting(case, expected, case.wanted, votes))
    return Labelled(tuple(cases), tuple(_notices(file, cases, by_key)))


def expecting(
    case: Case, expected: tuple[str, ...], wanted: Any, votes: Mapping[str, str] = _NO_VOTES
) -> Case:
    # Not `replace`, which takes three times as long for each of 100,000 cases.
    own = (case.id, case.key, case.text, case.inputs, case.images, expected, votes)
    return Case(
        *own, case.line, case.meta, case.files, case.conversation, case.header, case.cells, wanted
    )


def _notices(file: CaseFile, cases: list[Case], labels: dict[str, str]) -> Iterator[str]:
    if not file.roles.label and not file.roles.votes:
        likely = (name for name in file.roles.inputs if _holds_only(labels, name, cases))
        hint = (
            f" If '{column}' holds them, add `expected: {column}`."
            if (column := next(likely, None))
            else ""
        )
        yield f"{file.path.name} has no 'label' or 'expected' column, so nothing is scored.{hint}"
        return
    if unlabelled := [case for case in cases if not case.expected and case.wanted != []]:
        yield f"{some_cases(unlabelled)} no label: run, but left out of the score."
    if len(labels) > max(len(cases) * 0.8, 3) and any(len(key.split()) > 4 for key in labels):
        yield "Nearly every label is unique. If they are sample answers, set `task: generate`."
        return
    for key, label in labels.items():
        pieces = [piece for piece in map(label_key, _BETWEEN_LABELS.split(key)) if piece]
        if pieces and pieces != [key] and all(piece in labels for piece in pieces):
            meant = "|".join(labels[piece] for piece in pieces)
            yield f"'{label}' counts as a class of its own. Did you mean '{meant}'?"


def _holds_only(labels: dict[str, str], column: str, cases: list[Case]) -> bool:
    typed = {label for case in cases[:50] for label in split_labels(case.inputs[column])}
    return bool(typed) and all(label_key(label) in labels for label in typed)
