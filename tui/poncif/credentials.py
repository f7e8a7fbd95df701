"""Keeps a key that is written in an address, a command or `params` out of the store."""

import hashlib
import os
import re
from collections.abc import Callable

_BASE_URL = re.compile(
    r"""(?P<start>\bbase[_ -]?url["']?\s*:\s*(?:[>|][-+]?\s+)?["']?https?://)"""
    r"""(?:[^\s/"]*@)?(?P<place>[^\s?"'},]*)(?:\?[^\s"'},]*)?""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMAND_OR_COMMENT = re.compile(r"\bcmd:.*(?:\n[ \t]+.*)*|#.*")
_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_SECRET_VALUE = re.compile(r"\w[\w.+/=-]{11,}")
_PLAIN_WORDS = re.compile(r"[a-z]+(?:[_.-][a-z]+)+")
_TOKEN = r"(?=[\w-]*\d)[\w-]{16,}"
_WRITTEN_KEY = re.compile(
    rf"\b(?:sk-|gsk_|hf_|xai-|AIza){_TOKEN}(?![\w-]|\.\w)"
    rf"|(?P<name>(?:\bkey|api[_-]?key|token|secret|password|bearer)[\\\"']*[ :=]+[\\\"']*){_TOKEN}"
    r"|(?P<login>://[^/\s:@]*:)(?!hidden-)[^/\s@$]+(?=@)",
    re.IGNORECASE,
)


def keys_in_the_environment() -> list[str]:
    """A value such as that of SORT_KEY=customer_name is no key."""
    return [
        value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) and _SECRET_VALUE.fullmatch(value)
        if "API" in name.upper() or not (name.endswith("KEY") and _PLAIN_WORDS.fullmatch(value))
    ]


def without_keys(text: str) -> str:
    """With a mark such as `hidden-3f9a` for each key. Two keys get two marks."""
    for key in keys_in_the_environment():
        text = text.replace(key, _mark(key))
    return _WRITTEN_KEY.sub(_marked, text)


def _marked(found: re.Match[str]) -> str:
    start = found["name"] or found["login"] or ""
    return start + _mark(found[0].removeprefix(start))


def _mark(key: str) -> str:
    return f"hidden-{hashlib.sha256(ascii(key).encode()).hexdigest()[:4]}"


def without_credentials(source: str) -> str:
    """A prompt file, with no key in its front matter's addresses, commands or comments."""

    def hide(keys: str) -> str:
        keys = _BASE_URL.sub(r"\g<start>\g<place>", keys)
        return _COMMAND_OR_COMMENT.sub(lambda found: without_keys(found[0]), keys)

    return in_front_matter(source, hide)


def in_front_matter(source: str, change: Callable[[str], str]) -> str:
    return _FRONT_MATTER.sub(lambda keys: change(keys[0]), source)
