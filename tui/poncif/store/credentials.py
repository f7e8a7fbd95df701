"""Keeps a login or a key that is written in a `base_url` out of the store."""

import re
from collections.abc import Callable

_BASE_URL = re.compile(
    r"""(?P<start>\bbase[_ -]?url["']?\s*:\s*(?:[>|][-+]?\s+)?["']?https?://)"""
    r"""(?:[^\s/"]*@)?(?P<place>[^\s?"'},]*)(?:\?[^\s"'},]*)?""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def without_credentials(source: str) -> str:
    """A prompt file, with no login or query in its front matter's addresses."""
    return in_front_matter(source, lambda keys: _BASE_URL.sub(r"\g<start>\g<place>", keys))


def in_front_matter(source: str, change: Callable[[str], str]) -> str:
    return _FRONT_MATTER.sub(lambda keys: change(keys[0]), source)
