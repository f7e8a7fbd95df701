"""What the answers took: time, tokens and money."""

from collections.abc import Iterator, Sequence

from poncif.records import FieldSpec
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec
from poncif.scoring.scorer import Scorer


class Usage(Scorer):
    """Each score is named after the member of `Answer` that holds it."""

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield MetricSpec("duration.mean", "duration", "mean", "seconds", -1, "usage")
        yield MetricSpec("cost", "cost", "total", "dollars", -1, "usage")
        yield MetricSpec("tokens.in", "tokens_in", "total", "number", -1, "usage")
        yield MetricSpec("tokens.out", "tokens_out", "total", "number", -1, "usage")

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        return [None if r.status == "error" else getattr(r.answer, score) for r in results]
