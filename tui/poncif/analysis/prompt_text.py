"""Reads a prompt file's text: where its body starts, and its language."""

import re
from typing import Literal

from poncif.text import fold

Language = Literal["en", "fr", "es", "de", "it", "pt"]

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_TEMPLATE_TAG = re.compile(r"\{\{[^{}]*\}\}|\{%[^{}]*%\}")
_COMMON_WORDS: dict[Language, str] = {
    "en": "the and of to this for with is you your in only answer write one each that",
    "fr": "le la les des du et une un ce cette pour avec est tu vous dans reponds ecris pas qui en",
    "es": "el los las del y una un este esta para con es responde escribe solo que en la",
    "de": "der die das und ein eine fur mit ist du nur nicht antworte schreibe den",
    "it": "il gli della di e una un questo questa per con rispondi scrivi solo che la",
    "pt": "o os do da e uma um este esta para com responda escreva apenas que nao",
}


def body_start(source: str) -> int:
    """The offset at which the prompt itself begins."""
    front_matter = _FRONT_MATTER.match(source)
    return front_matter.end() if front_matter else 0


def without_tags(text: str) -> str:
    """`text` with a space for each placeholder and condition."""
    return _TEMPLATE_TAG.sub(" ", text)


def language_of(source: str) -> Language:
    """The language that the prompt is written in; English when in doubt."""
    words = re.findall(r"\w+", fold(without_tags(source[body_start(source) :])))

    def hits(language: Language) -> int:
        common = set(_COMMON_WORDS[language].split())
        return sum(word in common for word in words)

    return max(_COMMON_WORDS, key=hits)
