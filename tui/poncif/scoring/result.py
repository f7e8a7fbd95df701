"""One answer, read and scored: the unit that every figure is derived from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal

from poncif.reading.reading import Reading
from poncif.records import Answer, Case, Rating
from poncif.scoring.score import Score

Status = Literal["ok", "unparsed", "refused", "error"]

LABEL = "label"
LABELS = "labels"
MATCH = "match"
"""The names of the main score of each task that has right answers. A field's is `match.FIELD`."""
_NO_SCORES: Mapping[str, Score] = MappingProxyType({})


@dataclass(slots=True)
class Result:
    case: Case
    sample: int
    """Which repeat of the case this is, from 0."""
    answer: Answer
    status: Status
    text: str = ""
    """The answer alone, without its reasoning."""
    reasoning: str = ""
    cause: str = ""
    """Why the status is not `ok`, in a few words that are the same for the same cause."""
    fields: dict[str, Any] = field(default_factory=dict)
    """By dotted name. A plain answer is the field `text`."""
    reading: Reading | None = None
    labels: tuple[str, ...] = ()
    """All that it states, where a case may have several."""
    in_prompt: bool = False
    """The prompt quotes this case as an example, so being right does not count."""
    answer_id: int = 0
    rating: Rating | None = None
    note: str = ""
    tags: tuple[str, ...] = ()
    """These two are what a person wrote on it, with or without a rating."""
    scores: Mapping[str, Score] = field(default_factory=lambda: _NO_SCORES)
    """Replaced whole, never changed, since other threads read it."""

    @property
    def fails(self) -> bool:
        """The one rule for failing. A person's ratings and tags are no part of it."""
        if self.status != "ok":
            return True
        return bool(self.scores) and any(s.passed is False for s in self.scores.values())

    @property
    def fault(self) -> str:
        """Why it fails; empty when it does not."""
        if self.status != "ok":
            return f"{self.status}: {self.cause}"
        failed = ((name, s.reason) for name, s in self.scores.items() if s.passed is False)
        return "; ".join(f"{name}: {reason}" if reason else name for name, reason in failed)

    @property
    def counts(self) -> bool:
        """Whether its passing or failing says anything of the prompt."""
        return self.status != "error" and not self.in_prompt

    @property
    def is_plain(self) -> bool:
        """The whole answer is its only field."""
        return self.fields == {"text": self.text.strip()}

    @property
    def label(self) -> str | None:
        return self.reading.label if self.reading else None

    @property
    def from_prose(self) -> bool:
        return self.status == "ok" and bool(self.reading and self.reading.from_prose)

    @property
    def is_wordy(self) -> bool:
        """Whether a program would have to find the label in the answer's text."""
        return not (self.reading and self.reading.exact) and self.text.strip() != self.label

    @property
    def correct(self) -> bool | None:
        """None when it is out of the score: nothing expected, an error, or a prompt's example."""
        score = self.scores.get(LABEL) or self.scores.get(MATCH) or self.scores.get(LABELS)
        return score.passed if score and score.value is not None else None

    @property
    def truth(self) -> str | None:
        """Its row in the matrix: the label answered if it is accepted, else the main one."""
        score = self.scores.get(LABEL)
        return score.wanted[0] if score and score.value is not None else None
