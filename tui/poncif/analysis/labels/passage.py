"""An answer's prose as an outline, with the places where it names labels."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from poncif.analysis.labels import cues
from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.spelling import label_key
from poncif.analysis.labels.tokens import Token, tokenise, word_set

# A verdict opens or closes an answer, so the middle of a very long one is skipped.
_EDGE_CHARACTERS = 6000
_CONTEXT_CHARACTERS = 240
_QUOTATION = re.compile(
    r""""[^"\n]*"|«[^«»]*»|“[^“”]*”|(?<!\w)['‘](?:[^'’\n]|(?<=\w)['’](?=\w)){1,400}+['’]|^>.*""",
    re.MULTILINE,
)
_OPENING_MARK = re.compile(r"""(?:[*_`"'“‘\[{]|«\s?)$""")
_CLOSING_MARK = re.compile(r"""[.,!]?(?:[*_`"'”’\]}]|\s?»)""")
_JOINED_BEFORE = re.compile(r"(?:[^\W_](?<!non)(?<!not)(?<!mi)[-_]|\w[.@]|~~)$", re.IGNORECASE)
_JOINED_AFTER = re.compile(r"_[^\W_]|-(?!type|star|written|\w{3,}ed\b)[^\W_]|@|\.[a-z]|['’]\w")
_LIST_NUMBER = re.compile(r"^[ \t*#]*(\d+)[.)][ \t*]+\S", re.MULTILINE)
_DENOMINATOR = re.compile(r"(?:\d\W{0,2} ?(?:/|out of|sur) ?|#)$")
_AS_A_GRADE = re.compile(r"(?<!\w)(?:an?|une?) (?:[^\W\d]+ )?$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n|]")
_PUNCTUATION = frozenset(".,;:!?\n|/&+%()[]–")
_TICKS = dict.fromkeys("✓✔✅☑", "✓") | dict.fromkeys("✗✘❌", "✗")
_TITLE_AT_THE_END = re.compile(r"[a-zà-ÿ] [A-ZÀ-Ý][.!]?")
_DECORATIVE_CROSS = re.compile(r"(?<=\w : )✗(?= § )")
# Labels that are also words of grammar, and those that are also everyday nouns or adjectives.
_SMALL_WORDS = word_set("yes no oui non none other others autre autres aucun aucune one maybe")
_EVERYDAY_WORDS = word_set(
    "question information info request demande help aide problem probleme issue general unknown"
    " true false vrai faux ok good bad high low medium normal correct support time"
)


@dataclass(slots=True)
class Mention:
    label: str
    span: tuple[int, int]
    place: int
    """Where its `§` is in the outline."""
    emphasised: bool
    """In bold, quotes or code."""
    as_name: bool
    """Written as only a label would be: `BUG`, `card_arrival`, `send it to Sales.`"""
    everyday: bool
    """The same word turns up in any text: `question`, `no`, `2`."""


class Passage:
    def __init__(self, text: str, index: LabelIndex) -> None:
        self.text = text
        self.mentions: list[Mention] = []
        self._index = index
        self._pieces: list[str] = []
        self._size = 0
        for start, end in _windows(text):
            self._scan(start, end)
        self.outline = "".join(self._pieces)
        self.outline = _DECORATIVE_CROSS.sub("–", self.outline)
        if len({mention.label for mention in self.mentions}) == 1:
            self.outline = self.outline.replace("✗", "–")  # in `FAIL ❌` it strikes nothing out

    def before(self, mention: Mention) -> str:
        return self.outline[max(0, mention.place - _CONTEXT_CHARACTERS) : mention.place]

    def after(self, mention: Mention) -> str:
        return self.outline[mention.place + 2 : mention.place + _CONTEXT_CHARACTERS]

    def between(self, first: Mention, second: Mention) -> str:
        return self.outline[first.place + 2 : second.place]

    def _scan(self, start: int, end: int) -> None:
        quotations = _quotations(self.text, start, end)
        tokens = self._own_words(tokenise(self.text, start, end), quotations)
        numbered = [item.start(1) for item in _LIST_NUMBER.finditer(self.text, start, end)]
        at = 0
        while at < len(tokens):
            token = tokens[at]
            label, following = self._index.find(tokens, at) or (None, at + 1)
            span = token.start, tokens[following - 1].end
            if (
                label is not None
                and not (len(numbered) > 1 and token.start in numbered)
                and not _is_quoted(self.text, span, quotations)
                and (mention := self._mention(label, span, tokens[following : following + 1]))
            ):
                self.mentions.append(mention)
                self._add("§")
                at = following
                continue
            if token.is_word or token.text in _PUNCTUATION or token.text in _TICKS:
                self._add(_TICKS.get(token.text, token.text))
            at += 1
        self._add("\n")

    def _own_words(self, tokens: list[Token], quotations: list[tuple[int, int]]) -> list[Token]:
        """A quotation with no label shrinks to one word, so that its `not` negates nothing."""
        for start, end in reversed(quotations):
            first, last = (bisect_left(tokens, at, key=attrgetter("start")) for at in (start, end))
            if last - first < 2 or self.text[start] == ">" or self.text.startswith(":", end):
                continue
            if not any(self._index.find(tokens, at) for at in range(first, last)):
                stop = tokens[last - 1 : last] if tokens[last - 1].text in ".!?" else []
                tokens[first:last] = [Token("quotation", start, end, is_word=True), *stop]
        return tokens

    def _add(self, piece: str) -> None:
        if piece != "\n" or (self._pieces and self._pieces[-1] != "\n "):
            self._pieces.append(f"{piece} ")
            self._size += len(piece) + 1

    def _mention(self, label: str, span: tuple[int, int], next_: list[Token]) -> Mention | None:
        """None when the word is struck out, or part of something else: `bug_fix`, `no doubt`."""
        start, end = span
        written, lead = self.text[start:end], self.text[max(0, start - 12) : start]
        if _JOINED_BEFORE.search(lead) or _JOINED_AFTER.match(self.text, end):
            return None
        key = label_key(label)
        emphasised = bool(_OPENING_MARK.search(lead) and _CLOSING_MARK.match(self.text, end))
        is_capitalised = len(written) > 1 and written.isupper()
        is_title = _TITLE_AT_THE_END.fullmatch(f"{lead[-2:]}{written[0]}{self.text[end : end + 1]}")
        as_name = "_" in written or is_capitalised or bool(is_title)
        numeric, letter = key.lstrip("+-").isdigit(), len(key) == 1 and key.isascii()
        small = numeric or letter or key in _SMALL_WORDS
        if numeric and _DENOMINATOR.search(lead):
            return None
        if small and not (emphasised or as_name):
            following = f"{next_[0].text} " if next_ else ""
            is_listed = self._pieces[-2:] in (["§ ", "or "], ["§ ", "ou "])
            stands_apart = is_listed or cues.FOLLOWS_A_SMALL_WORD.match(following)
            if not stands_apart or (letter and written != label):
                return None
            as_name = numeric and bool(_AS_A_GRADE.search(lead))  # `a solid 4`
        everyday = small or key in _EVERYDAY_WORDS
        return Mention(label, span, self._size, emphasised, as_name, everyday)


def sentence_before(before: str) -> str:
    return _SENTENCE_END.split(before)[-1].lstrip(" ")


def sentence_after(after: str) -> str:
    """The rest of the sentence, with the mark that ends it."""
    end = _SENTENCE_END.search(after)
    return after[: end.end()] if end else after


def _windows(text: str) -> list[tuple[int, int]]:
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if end - start <= 2 * _EDGE_CHARACTERS:
        return [(start, end)]
    head, tail = start + _EDGE_CHARACTERS, end - _EDGE_CHARACTERS
    # Cut between sentences, so that no label is parted from its negation.
    last_stop = max(text.rfind(".", start, head), text.rfind("\n", start, head))
    first_stop = _SENTENCE_END.search(text, tail, end - _EDGE_CHARACTERS // 2)
    return [
        (start, last_stop + 1 if last_stop > start else head),
        (first_stop.end() if first_stop else tail, end),
    ]


def _quotations(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """An answer that is all one quotation quotes nothing."""
    spans = [quotation.span() for quotation in _QUOTATION.finditer(text, start, end)]
    return [] if spans == [(start, end)] else spans


def _is_quoted(text: str, span: tuple[int, int], quotations: list[tuple[int, int]]) -> bool:
    """Whether the label is one word among others that the answer quotes."""
    for start, end in quotations:
        if start < span[0] < end:
            others = re.findall(r"\w+", f"{text[start : span[0]]} {text[span[1] : end]}")
            return len(others) >= (3 if text[start] == ">" else 2)
    return False
