"""The most that a loop is likely to cost, before it starts."""

from poncif.backends.catalog import is_free
from poncif.engine.estimate import Estimate, estimate
from poncif.engine.events import ignore
from poncif.engine.workspace import Workspace
from poncif.improve.bench import Bench
from poncif.improve.records import ImproveOptions
from poncif.improve.sense import SAMPLE
from poncif.improve.writer import writer_connection


def estimate_loop(workspace: Workspace, options: ImproveOptions) -> Estimate:
    """If every round runs to its end, within the budget. Most loops spend far less. May block."""
    bench = Bench(workspace, options, ignore)
    start, split, budget = bench.start, bench.split, bench.project.budget
    first = estimate(bench.plan(start, split.used), workspace.store)
    one_round = estimate(bench.plan(start, split.search, anew=True), workspace.store)
    closing = estimate(bench.plan(start, split.held_out, anew=True), workspace.store)
    writing = 1 + (SAMPLE if bench.project.task == "generate" else 0)
    calls = first.calls + options.rounds * (one_round.calls + writing) + closing.calls
    each = one_round.dollars / one_round.calls if one_round.dollars else None
    if budget and budget.unit == "calls":
        calls = min(calls, int(budget.amount))
    elif budget and each:
        calls = min(calls, int(budget.amount / each))
    paid = one_round.paid or not is_free(writer_connection(bench.project, options.writer))
    return Estimate(calls, each and each * calls, paid)
