"""Finds settings that were pasted into a prompt's text, where the model would be sent them."""

import re
from typing import NamedTuple

from poncif.analysis.prompt_text import body_start
from poncif.backends.catalog import split_model
from poncif.errors import PoncifError
from poncif.project.front_matter import parse_prompt

# Not those that a prompt may well open a line with, such as `task`, `labels` or `fields`.
_KEYS = "model|targets|checks|judges?|slices|temperature|max_tokens|repeats|effort|budget|base_url"
_BLOCK = re.compile(rf"^({_KEYS}):.*(?:\n(?:[ \t]+|- ).*)*", re.MULTILINE)


class Stray(NamedTuple):
    key: str
    line: int

    @property
    def sentence(self) -> str:
        return (
            f"Line {self.line}: '{self.key}:' looks like a setting, but the model is sent it as"
            " text. Settings go between the two lines of --- at the top."
        )


def stray_settings(source: str) -> list[Stray]:
    """The blocks of the body that would be valid in the front matter."""
    return [
        Stray(block[1], source.count("\n", 0, block.start()) + 1)
        for block in _BLOCK.finditer(source, body_start(source))
        if _is_setting(block[0])
    ]


def _is_setting(block: str) -> bool:
    try:
        file = parse_prompt(f"---\n{block}\n---\n")
        file.targets()
        if file.settings.model:
            split_model(file.settings.model)
    except PoncifError:
        return False
    return bool(file.settings.model_fields_set)
