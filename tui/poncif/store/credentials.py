"""Keeps a login or a key that is written in a `base_url` out of the store."""

import re

_BASE_URL = re.compile(
    r"""(?P<start>\bbase[_ -]?url["']?\s*:\s*(?:[>|][-+]?\s+)?["']?https?://)"""
    r"""(?:[^\s/"]*@)?(?P<place>[^\s?"'},]*)(?:\?[^\s"'},]*)?""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def without_credentials(source: str) -> str:
    """A prompt file, with no login or query in its front matter's addresses."""
    return _FRONT_MATTER.sub(lambda keys: _BASE_URL.sub(r"\g<start>\g<place>", keys[0]), source)
