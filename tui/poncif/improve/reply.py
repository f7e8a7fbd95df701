"""Reads the rewritten prompt out of a writer's reply."""

import re
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from poncif.errors import PoncifError
from poncif.project.front_matter import read_keys
from poncif.reading.json_finder import find_object
from poncif.reading.reasoning import split_reasoning
from poncif.text import fold, one_line

_TAG = re.compile(r"<(/?)prompt>", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})[\w-]*[ \t]*$", re.MULTILINE)
_FENCED = re.compile(r"^(`{3,})(?!json)[\w-]*[ \t]*\n(.*)\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_REFUSAL = re.compile(r"\W*(?:sorry|i['’]m sorry|i can['’]?t|i cannot|i won['’]t|désolé)", re.I)
_WORD = re.compile(r"\w{4,}")
_LONGEST_REASON = 160
_MOST_TAGS = 30


class Rewrite(NamedTuple):
    body: str
    reason: str
    system: str
    """Empty to leave it as it is."""
    max_tokens: int
    """0 to leave it as it is."""


class _Block(NamedTuple):
    """The text between two tags, which may only have been mentioned."""

    text: str
    before: str
    after: str
    is_closed: bool


def read_rewrite(reply: str, old_body: str) -> Rewrite:
    """Tags are asked for; a fence, JSON or bare text will do."""
    reply = reply.replace("\r\n", "\n")
    rest = split_reasoning(reply)[0]
    document = find_object(rest, ["prompt"]) or {}
    if block := _tagged(reply, old_body):
        body, document = _unfenced(block.text.strip(), old_body), {}
        rest = split_reasoning(block.before)[0] + block.after
    elif isinstance(document.get("prompt"), str):
        body, rest = document["prompt"].replace("\r\n", "\n"), ""
    else:
        body = _untagged(rest, old_body)
    if not body.strip():
        said = f": {one_line(reply, 60)}" if reply.strip() else "."
        raise PoncifError(f"The writer's reply holds no prompt{said}")
    keys: dict[str, Any] = {}
    with suppress(PoncifError):  # a writer may give its settings as front matter
        keys = read_keys(body).value or {}
    reason, system, tokens = (
        _between(name, rest) or str((keys | document).get(name) or "").strip()
        for name in ("reason", "system", "max_tokens")
    )
    limit = int(tokens[:9]) if tokens.isdecimal() else 0
    return Rewrite(body.strip(), one_line(reason, _LONGEST_REASON), system, limit)


def is_refusal(reply: str) -> bool:
    return bool(_REFUSAL.match(reply))


def _tagged(reply: str, old_body: str) -> _Block | None:
    """Of all the ways to pair the tags, the one that looks most like a rewrite of `old_body`."""
    own_tags = len(_TAG.findall(old_body))

    def likeness(block: _Block) -> tuple[bool, bool, bool, bool, int]:
        alike = _resembles(block.text, old_body)
        return (
            _is_set_apart(block),
            len(_TAG.findall(block.text)) == own_tags,
            alike,
            block.text.split() != old_body.split(),
            len(block.before) if alike else len(block.text),
        )

    def is_meant(block: _Block) -> bool:
        leads = block.before.rpartition("\n")[2].strip()[-1:] in ("", ">", ":")
        is_mention = block.text.strip(" `'\"").lower() in ("and", "...", "…")
        return not is_mention and ((leads and block.is_closed) or _resembles(block.text, old_body))

    return max(filter(is_meant, _blocks(reply)), key=likeness, default=None)


def _blocks(reply: str) -> list[_Block]:
    """Thinking is not cut out first, since the prompt itself may speak of thinking tags."""
    marked = split_reasoning(_TAG.sub(lambda tag: f"\0{tag.start()}\0", reply))[0]
    tags = [tag for tag in _TAG.finditer(reply) if f"\0{tag.start()}\0" in marked][-_MOST_TAGS:]
    blocks = [
        _Block(reply[one.end() : other.start()], reply[: one.start()], reply[other.end() :], True)
        for one, other in combinations(tags, 2)
        if not one[1] and other[1]
    ]
    if tags and not tags[-1][1] and not reply.endswith("`", 0, tags[-1].start()):
        blocks.append(_Block(reply[tags[-1].end() :], reply[: tags[-1].start()], "", False))
    return blocks


def _is_set_apart(block: _Block) -> bool:
    """Its tags stand on lines of their own, and hold no other such block's end before its start."""
    if block.before.rpartition("\n")[2].strip() or not block.text.startswith("\n"):
        return False
    inner = [
        line.strip().lower() for line in block.text.split("\n") if _TAG.fullmatch(line.strip())
    ]
    return block.is_closed and inner == ["<prompt>", "</prompt>"] * (len(inner) // 2)


def _unfenced(body: str, old_body: str) -> str:
    """Without a code fence around the whole, whose end may lie outside the tags."""
    fences = list(_FENCE.finditer(body))
    if not fences or fences[0].start() or _FENCE.match(old_body.strip()):
        return body
    if len(fences) % 2:
        return body[fences[0].end() :]
    return body[fences[0].end() : fences[-1].start()] if fences[-1].end() == len(body) else body


def _untagged(text: str, old_body: str) -> str:
    text = re.sub(r"(?is)\A\s*<reason>.*?</reason>", "", text).strip()
    if (fenced := _FENCED.search(text)) and _is_wrapper(fenced, old_body):
        return fenced[2]
    return text if _resembles(text, old_body) and not _TAG.search(text) else ""


def _between(name: str, text: str) -> str:
    found = re.findall(rf"(?is)<{name}>((?:(?!<{name}>).)*?)</{name}>", text)
    return max((words.strip() for words in found if words.strip() != "and"), key=len, default="")


def _is_wrapper(fenced: re.Match[str], old_body: str) -> bool:
    """A fence around the prompt, not one inside it."""
    outside = fenced.string[: fenced.start()] + fenced.string[fenced.end() :]
    return "{{" not in outside and ("```" not in old_body or len(outside) < len(fenced[2]))


def _resembles(text: str, old_body: str) -> bool:
    if is_refusal(text):
        return False
    old, new = (set(_WORD.findall(fold(body))) for body in (old_body, text))
    return "{{" in text or len(old & new) >= min(2, len(old))
