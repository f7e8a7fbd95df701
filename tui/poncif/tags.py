"""The names that a person gives to what is wrong with an answer."""

import re
import unicodedata

from poncif.errors import PoncifError

_LONGEST = 40


def tag_name(typed: str) -> str:
    """One spelling for `#Too long` and `too-long`: `too_long`, which can also name a judge."""
    # Marks count as letters: they are the vowels of Hindi and Thai.
    kept = (
        character if unicodedata.category(character)[0] in "LMN" else " "
        for character in unicodedata.normalize("NFC", typed).lower()
    )
    name = "_".join("".join(kept).split())
    if not name:
        raise PoncifError(f"'{typed}' cannot be a tag.", hint="Use letters or digits.")
    if len(name) > _LONGEST:
        hint = "Put the detail in a note."
        raise PoncifError(f"A tag has {_LONGEST} characters at most.", hint=hint)
    return name


def tags_in(line: str) -> list[str]:
    """The tags of a line, which spaces, commas or # separate."""
    return list(dict.fromkeys(tag_name(word) for word in re.findall(r"[^\s,#]+", line)))
