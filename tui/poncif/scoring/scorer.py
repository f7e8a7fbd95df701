"""What a scorer is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from poncif.backends.protocol import Connection
from poncif.errors import PoncifError
from poncif.records import Answer, Case, FieldSpec, Request
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Score
from poncif.scoring.settings import Scoring


class Scorer:
    """Most scorers give only `metrics` and `score`."""

    connection: Connection | None = None
    """The model that answers its `requests`."""
    failure: PoncifError | None = None
    """A fault in the user's own code or settings. It is reported after the run, which goes on."""

    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring

    @classmethod
    def of(cls, scoring: Scoring) -> Iterable[Self]:
        """The scorers of this kind that the settings call for: none, one or several."""
        return [cls(scoring)]

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterable[MetricSpec]:
        """`fields` are those declared, or else those that the answers have."""
        raise NotImplementedError

    def read(self, result: Result) -> None:
        """Take what it needs out of a valid answer. `ShapeError` makes the answer `unparsed`."""

    def requests(self, result: Result, sent: Request) -> Iterable[Request]:
        """What to ask its model of a valid answer. The next is asked while a score has no value."""
        return ()

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        """By name, for any answer but an error. `replies` are those to its requests so far."""
        return {}

    def covers(self, score: str, case: Case) -> bool:
        """False for a case that never gets this score, since it expects nothing of the kind."""
        return True

    def assumes(self, score: str, results: Sequence[Result]) -> int:
        """How many of these results' values stand in for a verdict that has not been given."""
        return 0

    def judged_by(self, score: str, results: Sequence[Result]) -> set[str]:
        """The models whose verdicts these results' values rest on."""
        return set()

    def omits(self, score: str, results: Sequence[Result]) -> int:
        """How many valid answers leave out what this score measures."""
        return 0

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        """One for each result. Plain facts, such as lengths, are read here and never kept."""
        return [found.value if (found := r.scores.get(score)) else None for r in results]
