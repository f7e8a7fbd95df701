"""Batches that are paid for and not collected yet."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from poncif.errors import PoncifError
from poncif.store.answers import Slot
from poncif.store.state import State
from poncif.text import plural

_PREFIX = "batch/"
UNCONFIRMED = "unconfirmed batch"
"""Names the size of a batch that was sent and whose id has not come back."""
MAY_EXIST = (
    "may have reached the server, but its id never came back. Look for it in the Anthropic"
    " Console and cancel it; running again pays for these cases anew."
)
_SECONDS_KEPT = 29 * 24 * 3600  # then the API drops the results


@dataclass(frozen=True, slots=True)
class Submitted:
    id: str
    version_id: int
    model: str
    endpoint: str
    prefill: str | None
    custom_ids: list[str]
    created: float
    case_keys: dict[str, str] = field(default_factory=dict)
    """Custom id → the case that it was sent for."""

    @property
    def name(self) -> str:
        return _PREFIX + self.id

    def save(self, state: State) -> None:
        state.put(self.name, asdict(self))


def submitted_batches(state: State) -> list[Submitted]:
    """Oldest first."""
    batches = (Submitted(**entry) for entry in state.starting_with(_PREFIX))
    alive = (batch for batch in batches if time.time() - batch.created < _SECONDS_KEPT)
    return sorted(alive, key=lambda batch: batch.created)


def refuse_unconfirmed(state: State) -> None:
    """Once, so that the user can look for it before paying again."""
    if size := state.get(UNCONFIRMED):
        state.delete(UNCONFIRMED)
        raise PoncifError(f"A batch of {plural(size, 'request')} {MAY_EXIST}")


def refuse_submitted(state: State, slots: Sequence[Slot], prompt: Path) -> None:
    """Raises if a batch holds the answer to any of `slots`."""
    for batch in submitted_batches(state):
        sent = set(batch.custom_ids)
        if count := sum(custom_id(slot) in sent for slot in slots):
            raise PoncifError(
                f"The batch {batch.id} holds {plural(count, 'answer')} of this run, paid for.",
                hint="Collect it with 'poncif run --batch', or pass --fresh to pay again.",
                path=prompt,
            )


def custom_id(slot: Slot) -> str:
    """Says where an answer belongs, whatever has become of the prompt and its cases since."""
    return f"{slot.request.hex()}-{slot.twin}-{slot.sample}"


def slot_of(custom: str) -> Slot:
    request, twin, sample = custom.split("-")
    return Slot(bytes.fromhex(request), int(twin), int(sample))
