"""Reads the set of labels that an answer states, for cases that have several."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from poncif.reading import structured, words
from poncif.reading.index import WRAPPING, LabelIndex
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.label_lists import NONE, is_none, names_listed
from poncif.reading.labels import compiled, extracted
from poncif.reading.passage import Mention, Passage
from poncif.reading.prose import Claim, are_joined, since_correction
from poncif.reading.reading import NO_LABEL
from poncif.reading.spelling import label_key
from poncif.reading.stance import Stance, stance_of
from poncif.reading.tokens import without_middle, words_of
from poncif.reading.words import TRUTHS

_SINGULARS = {"tags": "label", "topics": "label", "classes": "class", "class": "class"}
_SINGULARS |= {word: word for word in ("analysis", "options", "choices", "previous", "keywords")}


@dataclass(frozen=True, slots=True)
class SetReading:
    labels: frozenset[str] | None
    """In their declared spelling. Empty when the answer says that none applies; None if unread."""
    how: str
    """In words for the detail view."""
    strays: tuple[str, ...] = ()
    """Items of the list that are not labels: with any, the set is not the expected one."""
    from_prose: bool = False


class LabelSetReader:
    def __init__(self, labels: Sequence[str], extract: str | None = None) -> None:
        self._index = LabelIndex(labels)
        self._extract = compiled(extract)

    def read(self, text: str) -> SetReading:
        """`text` is the answer alone, without the model's reasoning."""
        if self._extract is None:
            return self._read(text)
        if (piece := extracted(self._extract, text)) is None:
            return SetReading(None, "`extract` does not match")
        return replace(self._read(piece), from_prose=False)

    def _read(self, text: str) -> SetReading:
        text = structured.unfenced(text)
        found = structured.json_in(text)
        if found is not None and (reading := self._in_json(found)):
            return reading
        if text[:1] + text[-1:] == "{}":
            return SetReading(None, "no JSON field holds labels")
        tags = [part for part in structured.tag_parts(text) if _role(part.name) >= KeyRole.ANSWER]
        if tags:
            text = "\n".join(part.value for part in tags)
        text = without_middle(structured.without_asides(text))
        return self._in_field(text) or self._in_list(text) or self._in_prose(text)

    def _in_json(self, found: Any) -> SetReading | None:
        if isinstance(found, list):
            return self._of_names([self._name_of(item) for item in found], "a JSON list")
        if not isinstance(found, dict):
            return self._read(str(found or "none"))
        flags = {structured.label_of_flag(name, self._index): on for name, on in found.items()}
        flags.pop(None, None)
        if flags and not any(isinstance(on, list | dict) for on in flags.values()):
            return _of([label for label, on in flags.items() if label and _is_on(on)], "JSON flags")
        for role in (KeyRole.FINAL, KeyRole.ANSWER, KeyRole.HEADLINE, KeyRole.UNKNOWN):
            named = [value for name, value in found.items() if _role(name) == role]
            readings = [reading for value in named if (reading := self._in_json(value))]
            if role < KeyRole.ANSWER:
                readings = [one for one in readings if one.labels and not one.from_prose]
                if not readings and named == [[]]:
                    return _of((), "a JSON list")
            if readings:
                labels = [label for reading in readings for label in reading.labels or ()]
                return replace(readings[0], labels=frozenset(labels)) if labels else readings[0]
        return None

    def _name_of(self, item: Any) -> str:
        """An item, or the label in `{"label": "joy", "present": true}`; empty if it is off."""
        if not isinstance(item, dict):
            return str(item)
        if any(value is False for value in item.values()):
            return ""
        texts = [str(value) for name, value in item.items() if role_of(name) >= KeyRole.UNKNOWN]
        return next((text for text in texts if self._index.exactly(text)), "".join(texts[:1]))

    def _in_field(self, text: str) -> SetReading | None:
        """The list after the last `Labels:`, which outranks the words around it."""
        lines = text.split("\n")
        for at in reversed(range(len(lines))):
            key, colon, rest = lines[at].rpartition(". ")[2].partition(":")
            if colon and _role(key) >= KeyRole.ANSWER:
                block = "\n".join([rest.strip(" *"), *lines[at + 1 :]])
                if names := names_listed(block, self._index):
                    return replace(self._of_names(names, "given as the answer"), from_prose=True)
        return None

    def _in_list(self, text: str) -> SetReading | None:
        names = names_listed(text, self._index)
        return self._of_names(names, "a list") if names else None

    def _of_names(self, names: list[str], how: str) -> SetReading:
        labels = {name: self._index.exactly(name) for name in names}
        strays = (name for name, label in labels.items() if label is None and not is_none(name))
        known = frozenset(filter(None, labels.values()))
        return SetReading(known, how, tuple(name.strip(WRAPPING) for name in strays))

    def _in_prose(self, text: str) -> SetReading:
        passage = Passage(text, self._index)
        claims = [Claim(one.label, stance_of(one, passage), one) for one in passage.mentions]
        for claim in claims:
            before = claim.mention.before
            if words.IS.ends(before) and _role(" ".join(before[-3:])) >= KeyRole.ANSWER:
                claim.stance = Stance.CONCLUDED if claim.stance > Stance.ASIDE else claim.stance
        for first, second in pairwise(claims):
            if are_joined(passage, first, second):
                between = passage.words[first.mention.at : second.mention.at]
                if first.stance == Stance.ASIDE and _is_listed_plainly(first.mention):
                    first.stance = Stance.NAMED
                if first.stance > Stance.ASIDE and ("or" in between or "ou" in between):
                    return SetReading(None, "hesitates between labels")
                if not words.VERB.at(second.mention.after) or second.stance > Stance.DENIED:
                    second.stance = first.stance
        claims = since_correction(passage, claims)
        concluded = [claim for claim in claims if claim.stance >= Stance.CONCLUDED]
        if claims and not concluded and words.DECLINES.within(passage.words):
            return SetReading(None, "declines to choose")
        if stated := concluded or [claim for claim in claims if claim.stance >= Stance.NAMED]:
            return _of({one.mention.label for one in stated}, "stated in a sentence", prose=True)
        opening = passage.after(0)
        if NONE.at(opening) or (
            opening[0] in words.NOT and _role(" ".join(opening)) >= KeyRole.ANSWER
        ):
            return _of((), "says that none applies", prose=True)
        return SetReading(None, NO_LABEL)


def _of(labels: Iterable[str], how: str, *, prose: bool = False) -> SetReading:
    return SetReading(frozenset(labels), how, from_prose=prose)


def _is_listed_plainly(mention: Mention) -> bool:
    """Letters and everyday words are labels when they open a list that is not supposed."""
    is_supposed = words.SUPPOSES.within(mention.before) or words.CONCEDES.within(mention.before)
    is_echoed = words.ASIDE.within(mention.before) or mention.after[-1] == "?"
    return (mention.small or mention.everyday) and not is_supposed and not is_echoed


def _role(name: str) -> KeyRole:
    """As `role_of`, for a name that may be in the plural."""
    said = words_of(name.replace("(s)", "").replace("_", " "))
    return role_of(" ".join(_SINGULARS.get(word) or word.removesuffix("s") for word in said))


def _is_on(flag: Any) -> bool:
    """True, `yes`, 1, or a score from 0.5."""
    if isinstance(flag, int | float):
        return flag >= 0.5
    return label_key(str(flag)) in (*TRUTHS[True], "1", "present")
