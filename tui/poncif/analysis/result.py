"""One answer, read: the unit that every figure is derived from."""

from dataclasses import dataclass, field
from typing import Any, Literal

from poncif.analysis.labels.reading import Reading
from poncif.records import Answer, Case, Rating

Status = Literal["ok", "unparsed", "refused", "error"]


@dataclass(slots=True)
class Result:
    case: Case
    sample: int
    """Which repeat of the case this is, from 0."""
    answer: Answer
    status: Status
    cause: str = ""
    """Why the status is not `ok`, in a few words that are the same for the same cause."""
    fields: dict[str, Any] = field(default_factory=dict)
    """By dotted name. A plain answer is the field `text`."""
    reading: Reading | None = None
    in_prompt: bool = False
    """The prompt quotes this case as an example, so it is left out of the score."""
    answer_id: int = 0
    rating: Rating | None = None
    judge: float | None = None
    checks: dict[str, bool] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """The whole answer is its only field."""
        return self.fields == {"text": self.answer.text.strip()}

    @property
    def label(self) -> str | None:
        return self.reading.label if self.reading else None

    @property
    def correct(self) -> bool | None:
        """None when it is out of the score: no expected label, an error, or a prompt's example."""
        if not self.case.expected or self.status == "error" or self.in_prompt:
            return None
        return self.label in self.case.expected

    @property
    def truth(self) -> str | None:
        """Its row in the matrix: the label answered if it is accepted, else the main one."""
        correct = self.correct
        if correct is None:
            return None
        return self.label if correct else self.case.expected[0]
