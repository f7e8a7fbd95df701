"""The metrics that a run's clichés give."""

from collections.abc import Iterable, Iterator, Sequence

from poncif.analysis.cliches import Pattern
from poncif.analysis.run_cliches import Cliche, count_pattern
from poncif.records import FieldSpec
from poncif.scoring.fields import text_fields
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring

CLICHE_SHARE, ANY_CLICHE_SHARE, FLAGGED_SHARE = "cliche_share", "any_cliche_share", "flagged_share"


class ClicheShares(Scorer):
    """The shares of valid answers that hold the top cliché, a field's, any, and any flagged one."""

    def __init__(
        self,
        scoring: Scoring,
        cliches: Sequence[Cliche],
        fields: Sequence[FieldSpec],
        *,
        searched: bool,
    ) -> None:
        super().__init__(scoring)
        self._rivals = {FLAGGED_SHARE: [_holders(at for at in cliches if at.flagged)]}
        """For each score, the answers that hold each cliché that could be its top one."""
        if not searched:
            return
        found, names = [cliche for cliche in cliches if cliche.discovered], text_fields(fields)
        self._rivals[CLICHE_SHARE] = [_holders([cliche]) for cliche in found]
        self._rivals[ANY_CLICHE_SHARE] = [_holders(at for at in cliches if not at.offered)]
        for name in names:
            # A flagged pattern's members hold it in any field.
            own = (
                count_pattern(Pattern.parse(cliche.pattern), cliche.members, [name])
                if cliche.flagged and len(names) > 1
                else cliche
                for cliche in found
                if cliche.field == name
            )
            self._rivals[f"{name}.{CLICHE_SHARE}"] = [_holders([cliche]) for cliche in own]

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        generates = self.scoring.task == "generate"
        yield rate(CLICHE_SHARE, -1, "quality" if generates else "detail")
        yield rate(FLAGGED_SHARE, -1, "quality" if self.scoring.flagged else "detail")
        if generates:
            yield rate(ANY_CLICHE_SHARE, -1)
            yield from (rate(f"{name}.{CLICHE_SHARE}", -1) for name in text_fields(fields))

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        if (rivals := self._rivals.get(score)) is None:
            return [None] * len(results)
        # A slice has a top cliché of its own; one answer alone is held to the run's.
        among = set(map(id, results))
        rivals = rivals if len(among) > 1 else rivals[:1]
        top = max(rivals, key=lambda holders: len(holders & among), default=set())
        return [id(result) in top if result.status == "ok" else None for result in results]


def _holders(cliches: Iterable[Cliche]) -> set[int]:
    return {id(result) for cliche in cliches for result in cliche.members}
