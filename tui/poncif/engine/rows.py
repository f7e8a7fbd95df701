"""A row is one sample of one case, answered or not, with its place in the store."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from poncif.records import Case
from poncif.scoring.result import Result
from poncif.store.answers import Slot, Stored


@dataclass(slots=True, eq=False)
class Row:
    case: Case
    slot: Slot
    result: Result | None = None
    preview: str | None = None
    """The text so far while a call is in flight; None otherwise."""
    earlier: tuple[Stored, ...] = ()
    """The samples that fresh draws replaced, the latest last."""
    stands_in: bool = False
    """Its result is from before an unfinished fresh draw, whose call for it failed."""
    failures: int = 0
    """Calls that failed since its last good answer."""

    @property
    def needs_call(self) -> bool:
        return self.result is None or self.result.status == "error" or self.stands_in

    @property
    def stored(self) -> Stored | None:
        if (result := self.result) is None:
            return None
        kept = Stored(result.answer_id, result.answer, result.rating)
        return kept._replace(note=result.note, tags=result.tags, earlier=self.earlier)

    def clear(self) -> None:
        """Make way for a new answer."""
        if (stored := self.stored) and stored.answer.stop != "error":
            self.earlier = (*self.earlier, stored._replace(earlier=()))
        self.result, self.stands_in = None, False


def number_twins(requests: Mapping[str, bytes], stored: Mapping[Slot, Stored]) -> dict[str, int]:
    """Cases that make the same request are separate samples: this says which is whose.

    `requests` and the result are both by the case's key. A case keeps the number under which it
    was answered, so that sorting, inserting or leaving out rows moves no answer. The others take
    the lowest free ones, with any answers left there.
    """
    twins: dict[str, int] = {}
    taken: defaultdict[bytes, set[int]] = defaultdict(set)
    for (request, twin, _), answer in stored.items():
        owner = answer.case_key
        if requests.get(owner) == request and owner not in twins and twin not in taken[request]:
            twins[owner] = twin
            taken[request].add(twin)
    lowest: dict[bytes, int] = {}
    for key in sorted(requests.keys() - twins.keys()):
        request = requests[key]
        used = taken.get(request, ())
        twin = lowest.get(request, 0)
        while twin in used:
            twin += 1
        twins[key], lowest[request] = twin, twin + 1
    return twins


def samples_before(stored: Stored, after: int | None, *, drawing: bool) -> tuple[Stored, ...]:
    """A slot's good samples from before the last draw. `after` is its mark in an unfinished one."""
    if stored.answer.stop == "error":
        return ()
    if not drawing:
        return stored.earlier
    samples = (*stored.earlier, stored._replace(earlier=()))
    return tuple(sample for sample in samples if after is None or sample.id <= after)
