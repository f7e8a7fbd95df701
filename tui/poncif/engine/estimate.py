"""What a run is likely to cost, before it starts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from poncif.backends.catalog import is_free
from poncif.backends.prices import CHARACTERS_A_TOKEN, PriceList, Tokens, rough_tokens
from poncif.backends.protocol import Connection
from poncif.engine.run import Run
from poncif.records import Generation
from poncif.store.store import Store
from poncif.text import plural

_SAMPLED_REQUESTS = 20
_TOKENS_AN_ANSWER = 200
_LARGE_CALLS = 200
_LARGE_DOLLARS = 1.0


@dataclass(frozen=True, slots=True)
class Estimate:
    calls: int
    dollars: float | None
    paid: bool

    @property
    def is_large(self) -> bool:
        return self.paid and (self.calls >= _LARGE_CALLS or (self.dollars or 0) >= _LARGE_DOLLARS)

    def __str__(self) -> str:
        calls = plural(self.calls, "call")
        if not self.paid:
            return calls
        if self.dollars is None:
            return f"{calls} at a price that is not known"
        return f"{calls}, about ${max(self.dollars, 0.01):,.2f}"


def estimate(run: Run, store: Store) -> Estimate:
    """From the model's price and the requests' size, or what this prompt cost lately if more."""
    project, unpaid = run.sheet.project, run.unpaid
    calls, sums = len(unpaid), []
    if calls and project.connection:
        generation = run.sheet.version.recipe.generation
        lately = store.answers.typical_cost(store.prompt, generation.model)
        if lately or not is_free(project.connection):
            listed = _list_price(project.connection, generation, _typical_request(run))
            each = max((listed or 0) * run.price_share, lately or 0) or None
            sums.append(each and each * calls)
    pending = set(run.pending)
    questions = run.sheet.questions.load(row for row in run.rows if row not in pending)
    questions += [question for waiting in run.checks_on_judges().values() for question in waiting]
    for judge in project.judges:
        sharing = sum(other.connection == judge.connection for other in project.judges)
        waiting = sum(question.scorer.connection == judge.connection for question in questions)
        judged = len(pending) + math.ceil(waiting / sharing)
        calls += judged
        if judged and not is_free(judge.connection):
            rubric = len(judge.rubric) // CHARACTERS_A_TOKEN
            each = _list_price(
                judge.connection,
                judge.generation,
                _typical_request(run) + rubric + _TOKENS_AN_ANSWER,
            )
            sums.append(each and each * judged)
    dollars = sum(filter(None, sums)) if sums and all(sums) else None
    return Estimate(calls, dollars, bool(sums))


def together(estimates: Sequence[Estimate]) -> Estimate:
    sums = [one.dollars for one in estimates if one.paid]
    dollars = sum(filter(None, sums)) if sums and all(sums) else None
    return Estimate(sum(one.calls for one in estimates), dollars, bool(sums))


def _typical_request(run: Run) -> int:
    rows = run.pending or run.rows
    spread = rows[:: max(1, len(rows) // _SAMPLED_REQUESTS)]
    return round(fmean(rough_tokens(run.sheet.request(row)) for row in spread))


def _list_price(connection: Connection, generation: Generation, tokens: int) -> float | None:
    answered = min(generation.max_tokens or _TOKENS_AN_ANSWER, _TOKENS_AN_ANSWER)
    return PriceList(connection).cost(Tokens(tokens, answered))
