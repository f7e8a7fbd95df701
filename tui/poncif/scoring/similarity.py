"""How many words an answer shares with its reference text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from poncif.records import Answer, Case, FieldSpec
from poncif.scoring.fields import text_of
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Score
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.text import fold

SIMILARITY = "similarity"
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")


class Similarity(Scorer):
    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.expecting.references else []

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield MetricSpec(f"{SIMILARITY}.mean", SIMILARITY, "mean", "fraction", 1, "quality")

    def covers(self, score: str, case: Case) -> bool:
        return bool(_references(case))

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        """Against the closest of several references. An answer that is not valid shares nothing."""
        if not (references := _references(result.case)):
            return {}
        texts = (text_of(result, name) for name in result.fields)
        answer = _words("\n".join(filter(None, texts)))
        best = max(_overlap(answer, _words(reference)) for reference in references)
        return {SIMILARITY: Score(best, reason="the words shared with the reference")}


def _references(case: Case) -> list[str]:
    cells = case.wanted if isinstance(case.wanted, list) else [case.wanted]
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def _words(text: str) -> Counter[str]:
    return Counter(WORD.findall(fold(text)))


def _overlap(answer: Counter[str], reference: Counter[str]) -> float:
    """The F1 of the words, as in ROUGE-1."""
    size = answer.total() + reference.total()
    return 2 * (answer & reference).total() / size if size else 0.0
