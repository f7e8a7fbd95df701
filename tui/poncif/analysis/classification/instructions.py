"""What a prompt already says about its labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from poncif.analysis.prompt_text import body_start, without_tags
from poncif.reading.index import LabelIndex
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.tokens import tokens_of
from poncif.text import fold
from poncif.turns import example_turns

_SYSTEM = re.compile(r"^system *:(.*(?:\n(?:[ \t].*)?$)*)", re.MULTILINE)
_BULLET = re.compile(r"^\s*+(?:[-*•+|]|#++|\d++[.)])\s++")
_HEAD = re.compile(r"([^:=(|–—→]{1,60}?)(?:[:=(|–—→]| - |$)")
_ANSWERS_AN_EXAMPLE = re.compile(r"""(?:→|⇒|[-=]>|["»”] ?[:=–—-])[^\w]*([^→⇒>"»”]+)\W*$""")
_LIST_SEPARATOR = re.compile(r"[,/|;]|\s(?:or|ou|and|et|oder|o)\s")
_WRAPPING = " \t*`\"'«»“”[](){}\u00a0"
_ONE_LABEL = re.compile(
    r"\b(?:only|just|nothing else|exactly one|one word|single (?:word|label)|uniquement|seulement"
    r"|seule?|rien d'autre|exactement une?|solo|nur|soltanto|apenas)\b"
)
_ANSWERING = re.compile(r"\b(?:answer|reply|respond|output|return|repon|renv|rispon|antwort)")
_REASONING = re.compile(
    r"\b(?:reasoning|rationale|step by step|think(?:ing)?>|think (?:first|it through|before)"
    r"|explain (?:your|briefly|first)|justif(?:y|ie|iez|ication)|raisonnement|etape par etape"
    r"|reflechis|explique[zr]? (?:ton|votre|d'abord)|razonamiento|begrundung|ragionamento"
    r"|raciocinio)"
)
_REFUSING = re.compile(r"\b(?:no|not|don't|never|without|sans|pas|aucune?|ne|sin|ohne|senza|sem)\b")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_SHORTEST_DEFINITION = 2
_SHORTEST_RULE = 5


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    labels: tuple[str, ...]
    other_words: int


class Instructions:
    """The prompt's body and system prompt. Its other settings never reach the model."""

    def __init__(self, source: str, labels: Sequence[str]) -> None:
        start = body_start(source)
        self._settings = source[:start]
        system = _SYSTEM.search(self._settings)
        text = without_tags(f"{system[1] if system else ''}\n{source[start:]}")
        self._index = LabelIndex(labels)
        self._lines = [self._read(line) for line in text.splitlines() if line.strip()]
        self._sentences = [
            self._read(sentence)
            for line in self._lines
            if not self._example_label(line)
            for sentence in _SENTENCE_BREAK.split(line.text)
        ]
        lines = source.split("\n")
        self._replies = [
            self._read(" ".join(lines[reply.start : reply.stop - 1])).labels
            for _, reply in example_turns(source)
        ]
        self.named = {label for line in self._lines for label in line.labels}

    def setting(self, key: str) -> str:
        """The value on the key's own line; `…` for a nested one; empty when it is not set."""
        found = re.search(rf"^{key} *:([^#\n]*)", self._settings, re.MULTILINE)
        return (found[1].strip() or "…") if found else ""

    @property
    def asks_for_one_label(self) -> bool:
        return self.asks_for_json or any(
            _ONE_LABEL.search(text) and _ANSWERING.search(text) for text in self._folded()
        )

    @property
    def asks_for_json(self) -> bool:
        return bool(self.setting("fields") or self.setting("schema")) or any(
            "json" in text for text in self._folded()
        )

    @property
    def asks_for_reasoning(self) -> bool:
        return any(
            (cue := _REASONING.search(text)) and not _REFUSING.search(text[: cue.start()][-25:])
            for text in self._folded()
        )

    def defines(self, label: str) -> bool:
        """Whether a line or a sentence is about this label alone, and is not an example."""
        lines = (line for line in self._lines if not self._example_label(line))
        return any(
            line.other_words >= _SHORTEST_DEFINITION
            and self._index.exactly(_head(line.text)) == label
            for line in lines
        ) or self._has_rule({label})

    def tells_apart(self, one: str, other: str) -> bool:
        """Whether a sentence is about these two labels and no other."""
        return self._has_rule({one, other})

    def examples_of(self, label: str) -> int:
        listed = sum(self._example_label(line) == label for line in self._lines)
        return listed + self._replies.count((label,))

    def unknown_labels(self) -> list[str]:
        """The names that stand in a list of labels, and that are not labels."""
        heads = [_head(line.text) for line in self._lines if not self._example_label(line)]
        bullets = [line.text for line in self._lines if _BULLET.match(line.text)]
        lists = [[_head(text) for text in bullets], [head for head in heads if head.isupper()]]
        lists += [list(_items(line.text)) for line in self._lines if len(line.labels) > 1]
        unknown = []
        for items in lists:
            known = [item for item in items if self._index.exactly(item)]
            if len(known) > 1:
                unknown += [item for item in items if self._is_like(item, known)]
        return list(dict.fromkeys(unknown))

    def _is_like(self, item: str, known: list[str]) -> bool:
        """Whether an item that names no label is written as the labels beside it are."""
        if not item or self._read(item).labels or role_of(item) >= KeyRole.ANSWER:
            return False
        longest = max(len(label.split()) for label in known)
        return len(item.split()) <= longest and _style(item) in map(_style, known)

    def _has_rule(self, labels: set[str]) -> bool:
        return any(
            sum(bool(self._index.exactly(item)) for item in _items(sentence.text)) < 2
            for sentence in self._sentences
            if set(sentence.labels) == labels and sentence.other_words >= _SHORTEST_RULE
        )

    def _folded(self) -> Iterator[str]:
        return (fold(sentence.text).replace("’", "'") for sentence in self._sentences)

    def _example_label(self, line: _Line) -> str | None:
        """The label of `"…" → BUG`, or of a `Label: BUG` line."""
        if not line.labels:
            return None
        key, _, value = line.text.partition(":")
        if len(key.split()) <= 2 and role_of(key) >= KeyRole.ANSWER:
            return self._index.exactly(value)
        answer = _ANSWERS_AN_EXAMPLE.search(line.text[-200:])
        return self._index.exactly(answer[1]) if answer else None

    def _read(self, text: str) -> _Line:
        tokens = tokens_of(text)
        labels, others, at = [], 0, 0
        while at < len(tokens):
            if found := self._index.find(tokens, at):
                label, at = found
                labels.append(label)
            else:
                others, at = others + tokens[at].is_word, at + 1
        return _Line(text, tuple(dict.fromkeys(labels)), others)


def _head(line: str) -> str:
    """What opens a line, after its bullet and before its colon or dash."""
    head = _HEAD.match(_BULLET.sub("", line).lstrip())
    return head[1].strip(_WRAPPING) if head else ""


def _items(line: str) -> Iterator[str]:
    """The items of `Choose from: A, B or C.`, without the words around the list."""
    pieces = _LIST_SEPARATOR.split(line)
    for place, piece in enumerate(pieces):
        if place == 0:
            piece = re.split(r"[:(\[]|\b(?:as|of|from|en|parmi|comme|entre) ", piece)[-1]
        yield re.split(r"[.:!?()]", piece)[0].strip(_WRAPPING)


def _style(name: str) -> tuple[bool, bool]:
    return name.isupper(), name.islower()
