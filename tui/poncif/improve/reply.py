"""Reads the rewritten prompt out of a writer's reply."""

import re

from poncif.errors import PoncifError
from poncif.reading.json_finder import find_object
from poncif.text import fold, one_line

_REASON = re.compile(r"<reason>(.*?)</reason>", re.DOTALL | re.IGNORECASE)
_TAGGED = re.compile(r"<prompt>(.*?)(?:</prompt>|\Z)", re.DOTALL | re.IGNORECASE)
_OUTER_TAGS = re.compile(r"<prompt>(.*)</prompt>", re.DOTALL | re.IGNORECASE)
_FENCED = re.compile(r"^(`{3,})(?!json)[\w-]*[ \t]*\n(.*)\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
_REFUSAL = re.compile(r"\W*(?:sorry|i['’]m sorry|i can['’]?t|i cannot|i won['’]t|désolé)", re.I)
_WORD = re.compile(r"\w{4,}")
_LONGEST_REASON = 160


def read_rewrite(reply: str, old_body: str) -> tuple[str, str]:
    """The new body and the reason given. Tags are asked for; a fence, JSON or bare text will do."""
    stated = _REASON.search(reply)
    reason, rest = stated[1] if stated else "", _REASON.sub("", reply, count=1).strip()
    document = find_object(rest, ["prompt"]) or {}
    if tagged := (_OUTER_TAGS if _TAGGED.search(old_body) else _TAGGED).findall(rest):
        body = max(tagged, key=len)
    elif isinstance(document.get("prompt"), str):
        body, reason = document["prompt"], reason or str(document.get("reason", ""))
    elif (fenced := _FENCED.search(rest)) and _is_wrapper(fenced, old_body):
        body = fenced[2]
    elif _resembles(rest, old_body):
        body = rest
    else:
        body = ""
    if not body.strip():
        said = f": {one_line(reply, 60)}" if reply.strip() else "."
        raise PoncifError(f"The writer's reply holds no prompt{said}")
    return body.replace("\r\n", "\n").strip(), one_line(reason, _LONGEST_REASON)


def is_refusal(reply: str) -> bool:
    return bool(_REFUSAL.match(reply))


def _is_wrapper(fenced: re.Match[str], old_body: str) -> bool:
    """A fence around the prompt, not one inside it."""
    outside = fenced.string[: fenced.start()] + fenced.string[fenced.end() :]
    return "{{" not in outside and ("```" not in old_body or len(outside) < len(fenced[2]))


def _resembles(text: str, old_body: str) -> bool:
    if is_refusal(text):
        return False
    old, new = (set(_WORD.findall(fold(body))) for body in (old_body, text))
    return "{{" in text or len(old & new) >= min(2, len(old))
