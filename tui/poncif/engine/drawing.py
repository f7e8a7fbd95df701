"""Which rows a run calls, and how a fresh draw goes on after it was stopped."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from poncif.engine.rows import Row
from poncif.store.answers import Slot, Stored

_FAILURES_OF_THE_HOPELESS = 2


class Plan(NamedTuple):
    pending: list[Row]
    anew: list[Row]
    """Those of them that join a fresh draw, once it has its first answer."""


def plan_calls(rows: Sequence[Row], begun: Mapping[Slot, int], *, fresh: bool) -> Plan:
    """`begun` is the version's unfinished draw. `fresh` starts another only when that is whole."""
    if not fresh:
        return Plan([row for row in rows if row.needs_call], [])
    if not any(row.slot in begun and row.needs_call and not _is_hopeless(row) for row in rows):
        return Plan([*rows], [*rows])
    pending = [row for row in rows if row.needs_call or row.slot not in begun]
    return Plan(pending, [row for row in pending if row.slot not in begun])


def _is_hopeless(row: Row) -> bool:
    """A case that can never be answered must not keep a draw open for ever."""
    answered = row.earlier or row.stands_in
    return not answered and row.failures >= _FAILURES_OF_THE_HOPELESS


def samples_before(stored: Stored, after: int | None, *, drawing: bool) -> tuple[Stored, ...]:
    """A slot's good samples from before the last draw. `after` is its mark in an unfinished one."""
    if stored.answer.stop == "error":
        return ()
    if not drawing:
        return stored.earlier
    samples = (*stored.earlier, stored._replace(earlier=()))
    return tuple(sample for sample in samples if after is None or sample.id <= after)
