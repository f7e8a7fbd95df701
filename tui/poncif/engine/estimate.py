"""What a run is likely to cost, before it starts."""

from dataclasses import dataclass

from poncif.backends.catalog import is_free
from poncif.backends.prices import price_of
from poncif.engine.run import Run
from poncif.store.store import Store
from poncif.text import plural

_SAMPLED_REQUESTS = 20
_CHARACTERS_A_TOKEN = 4
_TOKENS_AN_IMAGE = 1500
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
    """From what this prompt cost lately, or else from the model's price and the requests' size."""
    project, calls = run.sheet.project, len(run.pending)
    paid = bool(calls and project.connection and not is_free(project.connection))
    each = _cost_of_one(run, store) if paid else None
    if project.judge:
        answered = (row for row in run.rows if not row.needs_call)
        judged = calls + sum(1 for _ in run.sheet.judge_calls(answered))
        paid |= bool(judged) and not is_free(project.judge.connection)
        calls += judged
    return Estimate(calls, each * calls if each else None, paid)


def _cost_of_one(run: Run, store: Store) -> float | None:
    generation = run.sheet.version.recipe.generation
    if (typical := store.answers.typical_cost(store.prompt, generation.model)) is not None:
        return typical
    if generation.endpoint or (price := price_of(generation.model)) is None:
        return None
    requests = [run.sheet.request(row) for row in run.pending[:_SAMPLED_REQUESTS]]
    tokens = sum(
        (len(request.system) + len(request.text)) // _CHARACTERS_A_TOKEN
        + _TOKENS_AN_IMAGE * len(request.images)
        for request in requests
    )
    answer = min(generation.max_tokens or _TOKENS_AN_ANSWER, _TOKENS_AN_ANSWER)
    return price.cost(tokens // len(requests), answer)
