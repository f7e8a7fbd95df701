"""Lists the scorers, and takes a raw answer through them."""

from collections.abc import Sequence

from poncif.errors import PoncifError
from poncif.reading.reasoning import split_reasoning
from poncif.records import Answer, Case
from poncif.scoring.calls import Calls
from poncif.scoring.checks import Checks
from poncif.scoring.fields import Fields, ShapeError
from poncif.scoring.judge import Judging
from poncif.scoring.label import Label
from poncif.scoring.label_sets import LabelSet
from poncif.scoring.match import Match
from poncif.scoring.ratings import Ratings
from poncif.scoring.result import Result
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.scoring.similarity import Similarity
from poncif.scoring.usage import Usage
from poncif.scoring.validity import Validity
from poncif.turns import part_text

SCORERS: list[type[Scorer]] = [
    Label,
    LabelSet,
    Match,
    Similarity,
    Calls,
    Judging,
    Ratings,
    Checks,
    Fields,
    Validity,
    Usage,
]
"""Their metrics are listed in this order."""


class Grader:
    def __init__(self, scoring: Scoring) -> None:
        self.scoring = scoring
        self.scorers = [scorer for kind in SCORERS for scorer in kind.of(scoring)]
        # The answer's shape is read first, since the others build on its fields.
        in_turn = sorted(self.scorers, key=lambda scorer: not isinstance(scorer, Validity))
        self._readers = [scorer for scorer in in_turn if type(scorer).read is not Scorer.read]
        self._markers = [scorer for scorer in in_turn if type(scorer).score is not Scorer.score]

    @property
    def failure(self) -> PoncifError | None:
        return next((scorer.failure for scorer in self.scorers if scorer.failure), None)

    def with_scorer(self, extra: Scorer) -> list[Scorer]:
        """With one that needs a whole run's answers, listed ahead of the plain measures."""
        at = next(at for at, scorer in enumerate(self.scorers) if isinstance(scorer, Fields))
        return [*self.scorers[:at], extra, *self.scorers[at:]]

    def grade(self, case: Case, sample: int, answer: Answer, *, in_prompt: bool = False) -> Result:
        """With all the scores that need no model."""
        text, inline = split_reasoning(answer.text)
        reasoning = f"{answer.reasoning}\n{inline}".strip() if answer.reasoning else inline
        if answer.tool_calls:
            text = "\n".join([text.strip(), *map(part_text, answer.tool_calls)]).strip()
        result = Result(case, sample, answer, "ok", text, reasoning, in_prompt=in_prompt)
        if answer.stop == "error":
            result.status, result.cause = "error", answer.detail or "no answer"
            return result
        if answer.stop == "refused":
            result.status, result.cause = "refused", "the model refused"
        else:
            try:
                for scorer in self._readers:
                    scorer.read(result)
            except ShapeError as error:
                result.status, result.cause = "unparsed", str(error)
            except PoncifError as error:  # a slow `extract` must not cost a paid answer
                scorer.failure = scorer.failure or error
                result.status, result.cause = "unparsed", error.message
        for scorer in self._markers:
            add_scores(result, scorer, ())
        return result


def add_scores(result: Result, scorer: Scorer, replies: Sequence[Answer]) -> bool:
    """True when each of the scorer's scores has a value."""
    if scores := scorer.score(result, replies):
        result.scores = {**result.scores, **scores} if result.scores else scores
    return all(score.value is not None for score in scores.values())
