"""Refuses a rewrite that breaks the prompt or cheats, before any call is spent on it."""

import re
from collections.abc import Sequence

from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.prompt_text import body_start
from poncif.analysis.report import Report
from poncif.project.front_matter import read_keys
from poncif.project.restore import with_key
from poncif.records import Case
from poncif.text import fold, plural
from poncif.turns import markers

_PLACEHOLDER = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}", re.DOTALL)
_NAME = re.compile(r"[^\W\d]\w*")
_GROWTH = 1.5
_MOST_TOKENS = 4096
_ALLOWANCE = 800
_ALLOWANCE_FOR_RULES = 1200  # where answers are right or wrong
_ALLOWANCE_A_LABEL = 400


def body_of(source: str) -> str:
    return source[body_start(source) :]


def settings_of(source: str) -> str:
    return source[: body_start(source)]


def wording_of(source: str) -> str:
    """The `system` key and the body, as one text."""
    system = (read_keys(source).value or {}).get("system")
    return f"{system}\n\n{body_of(source)}" if system else body_of(source)


def with_room(source: str, tokens: int) -> str:
    """`source` with its `max_tokens` raised to that, if it has a lower one."""
    limit, tokens = (read_keys(source).value or {}).get("max_tokens"), min(tokens, _MOST_TOKENS)
    return with_key(source, "max_tokens", str(tokens)) if limit and int(limit) < tokens else source


def with_body(source: str, body: str) -> str:
    """`source` with its own front matter, whatever `body` claims to bring."""
    while start := body_start(body):
        body = body[start:]
    return settings_of(source) + body.strip() + "\n"


def placeholders(source: str) -> dict[str, str]:
    """Each name that the prompt prints → the tag as written."""
    tags = _PLACEHOLDER.finditer(wording_of(source))
    return {name[0]: tag[0] for tag in tags if (name := _NAME.search(tag[1]))}


def longest_wording(start: Report) -> int:
    """Set by the prompt that the loop started from, so that growth does not compound."""
    room = _ALLOWANCE if start.scoring.task == "generate" else _ALLOWANCE_FOR_RULES
    room += _ALLOWANCE_A_LABEL * len(start.scoring.labels)
    return int(len(wording_of(start.source)) * _GROWTH) + room


def objection(source: str, parent: Report, held_out: Sequence[Case], longest: int) -> str | None:
    """Why `source` cannot follow the prompt that `parent` measures, in words after "It"."""
    old, new = wording_of(parent.source), wording_of(source)
    if old.split() == new.split() and settings_of(source) == settings_of(parent.source):
        return "changes nothing"
    if markers(old) and not markers(new):
        return "loses the lines that start its turns"
    had, has = placeholders(parent.source), placeholders(source)
    if lost := [tag for name, tag in had.items() if name not in has]:
        return f"loses the placeholder {lost[0]}"
    # Another column may give the answer away.
    if had and (added := [tag for name, tag in has.items() if name not in had]):
        return f"adds the placeholder {added[0]}"
    if lost := [word for word in _format_words(parent) if _says(old, word) > _says(new, word)]:
        return f"loses '{lost[0]}' from the output format"
    if len(new) > longest:
        return f"bloats the prompt to {len(new):,} characters, over the limit of {longest:,}"
    if copied := cases_in_prompt(held_out, new) - cases_in_prompt(held_out, old):
        return f"copies {plural(len(copied), 'held-out case')}"
    return None


def _format_words(report: Report) -> list[str]:
    fields = [spec.name for spec in report.fields]
    keys = [] if fields == ["text"] and not report.scoring.fields else ["JSON", *fields]
    return [*(key.rpartition(".")[2] for key in keys), *report.scoring.labels]


def _says(body: str, word: str) -> bool:
    text = fold(_PLACEHOLDER.sub(" ", body))
    return bool(re.search(rf"(?<!\w){re.escape(fold(word))}(?!\w)", text))
