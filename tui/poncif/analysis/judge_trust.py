"""How a pass-or-fail judge's verdicts stand against a person's own tags or ratings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from poncif.analysis.problems import tags_of
from poncif.errors import PoncifError
from poncif.scoring.result import Result
from poncif.scoring.settings import JUDGE, Judge
from poncif.tags import tag_name
from poncif.text import fold, plural

_WORDS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
_IN_QUOTES = re.compile(r'["“«]([^"“”«»\n]+)["”»]')
_PASSAGE = 8  # words in a row
_FEWEST_UNMARKED = 3  # words of an answer that stands whole in a rubric, without quotation marks
_MOST_SHARING = 2  # a passage that more answers hold is a stock phrase, and points to none of them


@dataclass(slots=True)
class Trust:
    judge: str
    """Its key under `judges`."""
    tag: str
    """The tag that it is checked against; empty when it is checked against ratings."""
    caught: list[Result] = field(default_factory=list)
    missed: list[Result] = field(default_factory=list)
    false_alarms: list[Result] = field(default_factory=list)
    cleared: list[Result] = field(default_factory=list)
    quoted: int = 0
    unjudged: int = 0
    """These two count the reviewed answers that are left out."""

    @property
    def score(self) -> str:
        return f"{JUDGE}.{self.judge}"

    @property
    def reviewed(self) -> int:
        return sum(map(len, (self.caught, self.missed, self.false_alarms, self.cleared)))

    @property
    def disputed(self) -> list[Result]:
        return [*self.missed, *self.false_alarms]

    @property
    def counts(self) -> str:
        alarms = plural(len(self.false_alarms), "false alarm")
        return f"{len(self.caught):,} caught, {len(self.missed):,} missed, {alarms}"

    @property
    def sentence(self) -> str:
        against = f"#{self.tag}" if self.tag else "your ratings"
        words = f"Against {against}, on {plural(self.reviewed, 'answer')}: {self.counts}."
        reasons = {"quoted in the rubric": self.quoted, "not judged": self.unjudged}
        left_out = ", ".join(f"{count:,} {why}" for why, count in reasons.items() if count)
        return f"{words} Left out: {left_out}." if left_out else words

    @property
    def objection(self) -> str:
        """What a target on this judge must say. Empty when the judge never contradicts you."""
        # An answer may be rated down for a fault that is none of this judge's business.
        wrong = len(self.disputed if self.tag else self.false_alarms)
        return f"disagrees with you on {wrong:,} of {self.reviewed:,}" if wrong else ""


def key_of(judge: Judge) -> str:
    return judge.name.removeprefix(f"{JUDGE}.")


def tag_of(judge: Judge) -> str:
    """The tag that has its name; empty when no tag can."""
    try:
        return tag_name(key_of(judge))
    except PoncifError:
        return ""


def trust_in(judge: Judge, reviewed: Sequence[Result]) -> Trust | None:
    """A tag names a fault, so the judge should fail the answers that have it, and no others.

    None when there is nothing to check the judge against.
    """
    tag = tag_of(judge) if tag_of(judge) in tags_of(reviewed) else ""
    results = [r for r in reviewed if judge.name in r.scores and (tag or r.rating)]
    if judge.scale or not results:
        return None
    trust = Trust(key_of(judge), tag)
    quoted = _quoted(judge.rubric, {result.text for result in results})
    for result in results:
        passed = result.scores[judge.name].passed
        faulty = tag in result.tags if tag else not (result.rating and result.rating.up)
        if result.text in quoted:
            trust.quoted += 1
        elif passed is None:
            trust.unjudged += 1
        elif faulty:
            (trust.missed if passed else trust.caught).append(result)
        else:
            (trust.cleared if passed else trust.false_alarms).append(result)
    return trust


def _quoted(rubric: str, texts: set[str]) -> set[str]:
    """The answers that the rubric holds whole, or by a passage of their own."""
    whole = _spelt(rubric)
    marked = {_spelt(quotation) for quotation in _IN_QUOTES.findall(rubric)}
    passages = _passages(whole) | {mark for mark in marked if len(mark.split()) >= _FEWEST_UNMARKED}
    spelt = {text: _spelt(text) for text in texts}
    held = {text: {p for p in passages if p in words} for text, words in spelt.items()}
    holders = Counter(passage for found in held.values() for passage in found)

    def is_source(text: str) -> bool:
        """Not when another answer holds all of its passages and more: that one was quoted."""
        is_telling = any(holders[passage] <= _MOST_SHARING for passage in held[text])
        return is_telling and not any(held[text] < other for other in held.values())

    return {
        text
        for text, words in spelt.items()
        if words in marked
        or (len(words.split()) >= _FEWEST_UNMARKED and words in whole)
        or is_source(text)
    }


def _spelt(text: str) -> str:
    """Its words alone, with a space around each, so that `in` finds whole words only."""
    return f" {' '.join(_WORDS.findall(fold(text)))} "


def _passages(spelt: str) -> set[str]:
    words = spelt.split()
    starts = range(len(words) - _PASSAGE + 1)
    return {f" {' '.join(words[at : at + _PASSAGE])} " for at in starts}
