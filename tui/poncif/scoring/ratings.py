"""What a person said of the answers. It never makes one fail."""

from collections.abc import Iterator, Sequence

from poncif.records import FieldSpec
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, rate
from poncif.scoring.scorer import Scorer


class Ratings(Scorer):
    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield rate("rating.up_rate", 1, "opinion")

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        return [result.rating.up if result.rating else None for result in results]
