"""A case and its answer in words, the same in the app, the reports and the exports."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from poncif.display.style import BAD, MUTED, WARN, plain, tick
from poncif.scoring.result import LABEL, LABELS, MATCH
from poncif.text import one_line
from poncif.turns import part_text
from poncif.units import number

if TYPE_CHECKING:
    from poncif.records import Case
    from poncif.scoring.result import Result

_MARKS = {"unparsed": ("?", WARN), "refused": ("⊘", "magenta"), "error": ("!", f"bold {BAD}")}


def outcome_mark(result: Result) -> Text:
    """One sign for each outcome, so that none rests on colour."""
    if result.status != "ok":
        return Text(*_MARKS[result.status])
    if result.fails:
        return tick(False)
    unscored = result.in_prompt or any(score.value is None for score in result.scores.values())
    return Text("·", MUTED) if unscored else tick(True)


def score_lines(result: Result) -> Iterator[Text]:
    """Each score with its reason: `✗ check.polite  contains “no”`, `judge 4  Sharp.`"""
    for name, score in result.scores.items():
        if score.passed is None:
            heading = plain(f"{name} {number(score.value)}")
        else:
            heading = Text.assemble(tick(score.passed), " ", plain(name))
        yield Text.assemble(heading, "  ", plain(score.reason, MUTED)) if score.reason else heading


def remarks_on(result: Result) -> Iterator[Text]:
    """What the answer's own mark leaves unsaid: why it is not valid, or its telling scores."""
    if result.status != "ok":
        yield plain(one_line(result.fault), WARN)
        return
    for (name, score), words in zip(result.scores.items(), score_lines(result), strict=True):
        if name == MATCH and isinstance(score.wanted, dict):
            continue  # each wrong field has its own line
        if not score.passed or score.reason:
            yield plain(score.reason, MUTED) if name in (LABEL, LABELS, MATCH) else words


def input_of(case: Case) -> str:
    """Its text, after the names of its images and files."""
    files = [file.source for file in case.files.values()]
    names = [source.rpartition("/")[2] for source in (*case.images.values(), *files)]
    is_path = any(case.text.endswith(name) for name in names[len(case.images) :])
    return " ".join(filter(None, [*names, "" if is_path else case.text]))


def field_texts(result: Result) -> Iterator[tuple[str, str]]:
    """Nothing for a plain answer, which is its own only field, nor for one that is not valid."""
    if result.status == "ok" and result.answer.tool_calls:
        yield from (("call", part_text(call)) for call in result.answer.tool_calls)
    elif result.status == "ok" and not result.is_plain:
        for name, value in result.fields.items():
            yield name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
