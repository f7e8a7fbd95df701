"""An answer's prose as a list of words, with the places where it names labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.reading import words
from poncif.reading.conclusions import conclusions_in, own_part
from poncif.reading.index import LabelIndex
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.tokens import BOX, Token, tokens_of, without_middle, words_of

LABEL = "§"

_QUOTATION = re.compile(
    r"""(?<!\w)(?:"[^"\n]*"|«[^«»]*»|“[^“”]*”|['‘](?>[^'’\n]|(?<=\w)['’](?=\w)){1,400}+['’])"""
    r"|~~[^~\n]*~~"
)
_JOINED_BEFORE = re.compile(r"(?i)(?:[^\W_](?<!non)(?<!not)[-_]|\w[.@'’](?<![ldn]['’]))\Z")
_JOINED_AFTER = re.compile(r"_[^\W_]|-(?!type|star|written|\w{3,}ed\b)[^\W_]|@|\.[a-z]|['’]\w|\^")
_OPTION_MARKER = re.compile(r"[\s*]*+\(?([A-Z])[.)] ")
_TICKS = dict.fromkeys("✓✔✅☑", "✓") | dict.fromkeys("✗✘❌", "✗")
_KEPT = words.STOPS | words.MARKS | {BOX, "/", "&", "+", "%", *_TICKS}
_REACH = 50


@dataclass(slots=True)
class Mention:
    label: str
    at: int
    """Its place among the passage's words."""
    before: Sequence[str] = ()
    """Its sentence, up to the label."""
    after: Sequence[str] = ()
    """The rest of its sentence, with the mark that ends it."""
    set_off: bool = False
    """Written as only a label would be: `**bug**`, `BUG`, `card_arrival`, `(B)`."""
    small: bool = False
    """A letter, a number or a word of grammar: `A`, `2`, `no`."""
    everyday: bool = False
    """A word that turns up in any text: `question`, `high`."""


class Passage:
    def __init__(self, text: str, index: LabelIndex) -> None:
        if (marker := _OPTION_MARKER.match(text)) and not index.find(tokens_of(marker[1]), 0):
            text = text[marker.end() :]  # `(A) Yes`, where letters are not the labels
        self.text = _without_quotations(without_middle(text), index)
        self.words: list[str] = []
        """Folded, with `§` for each label."""
        self.tokens: list[Token] = []
        self.mentions: list[Mention] = []
        self._scan(tokens_of(self.text), index)
        if "✓" not in self.words and len({mention.label for mention in self.mentions}) <= 2:
            self.words = ["–" if word == "✗" else word for word in self.words]  # `FAIL ❌`
        del self.words[own_part(self.words) :]
        self.mentions = [mention for mention in self.mentions if mention.at < len(self.words)]
        self.conclusions = conclusions_in(self.words)
        for mention in self.mentions:
            mention.before, mention.after = self.before(mention.at), self.after(mention.at + 1)

    def before(self, at: int) -> list[str]:
        """The sentence so far."""
        start = at
        while start > max(0, at - _REACH) and self.words[start - 1] not in words.STOPS:
            start -= 1
        return self.words[start:at]

    def after(self, at: int) -> list[str]:
        """The rest of the sentence, always ending in a mark."""
        rest = self.words[at : at + _REACH]
        end = next((n for n, word in enumerate(rest) if word in words.STOPS), None)
        return [*rest, "\n"] if end is None else rest[: end + 1]

    def written(self, start: int, size: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[start + size - 1].end]

    def _scan(self, tokens: list[Token], index: LabelIndex) -> None:
        at = 0
        while at < len(tokens):
            token = tokens[at]
            label, following = index.find(tokens, at) or (None, at + 1)
            span = token.start, tokens[following - 1].end
            if label is not None and (mention := self._mention(label, *span)):
                self.mentions.append(mention)
                self.words.append(LABEL)
                self.tokens.append(Token(LABEL, *span, is_word=True))
                at = following
                continue
            if token.is_word or token.text in _KEPT:
                self.words.append(_TICKS.get(token.text, token.text))
                self.tokens.append(token)
            at += 1

    def _mention(self, label: str, start: int, end: int) -> Mention | None:
        """None when the word is part of something else: `bug_fix`, `no doubt`, `a cat`, `4/5`."""
        written = self.text[start:end]
        lead, rest = self.text[max(0, start - 8) : start], self.text[end : end + 30]
        if _JOINED_BEFORE.search(lead) or _JOINED_AFTER.match(rest):
            return None
        if rest.startswith(":") and role_of(written) >= KeyRole.ANSWER:
            return None
        bracketed = lead.endswith("(") and rest.startswith(")") and not lead[-2:-1].isalnum()
        wrapped = lead.rstrip(" \xa0").endswith(tuple("*_`\"'“‘«[{")) and rest.lstrip(
            ". \xa0"
        ).startswith(tuple("*_`\"'”’»]}"))
        is_number = written.lstrip("+-−–")[:1].isdigit() and written[-1].isdigit()
        is_letter = len(written) == 1 and written.isascii() and written.isalpha()
        small = is_number or is_letter or written.lower() in words.GRAMMAR
        is_option = self.words[-1:] in (["option"], ["choice"]) or (start == 0 and rest[:1] == ")")
        shouted = len(written) > 1 and written.isupper()
        set_off = wrapped or shouted or "_" in written or (small and (bracketed or is_option))
        is_answer = wrapped or ":" in self.words[-2:] or "is" in self.words[-2:]
        if is_letter and written not in label and not is_answer:
            return None  # `(a)` numbers a part of the question, and `a` is an article
        if is_number and self._is_a_count(lead, rest):
            return None
        if small and not set_off and not _stands_apart(written, rest, is_letter):
            return None
        everyday = written.lower().removesuffix("s") in words.EVERYDAY
        return Mention(label, len(self.words), (), (), set_off, small, everyday)

    def _is_a_count(self, lead: str, rest: str) -> bool:
        """The top of a scale, as in `4 out of 5`, or the number of an item in a list."""
        if lead.endswith(("out of ", " sur ")) or self.words[-2:] == [LABEL, "/"]:
            return True
        opens_line = self.words[-1:] in ([], ["\n"]) and rest[:2] in (". ", ") ")
        return opens_line and ("\n2. " in self.text or "\n2) " in self.text)


def _stands_apart(written: str, rest: str, is_letter: bool) -> bool:
    """Whether what follows a small label shows it to be no article, pronoun or quantity."""
    following = words_of(rest)[:3]
    if is_letter and rest.lstrip(" ").startswith(("=", "(")) and not rest.startswith(" ("):
        return False
    if not following or not following[0].isalnum():
        return True
    if is_letter and written not in "aAI":
        return written.isupper()
    links = (words.OR, words.BECAUSE, words.BUT, words.WINS)
    if any(phrases.at(following) for phrases in links) or following[0] in ("is", "est", "as"):
        return True
    return not is_letter and following[0] in ("it", "out", "sur", "star", "stars", "etoiles")


def _without_quotations(text: str, index: LabelIndex) -> str:
    """Quoted words are someone else's, unless they are a label, an option or the whole answer."""

    def blanked(quotation: re.Match[str]) -> str:
        inside = quotation[0][1:-1].strip()
        if quotation[0].startswith("~"):
            return ""
        is_own = (
            " " not in inside or inside.startswith("(") or "[[" in inside or quotation[0] == text
        )
        if is_own or index.exactly(inside.rstrip(",")) or text.startswith(":", quotation.end()):
            return quotation[0]
        return "quotation." if inside.endswith(".") else "quotation"

    return _QUOTATION.sub(blanked, text)
