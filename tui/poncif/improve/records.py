"""What the loop is asked, and what it tells its listener."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from rich.text import Text

from poncif.display.improvement import Fate, round_line
from poncif.engine import events
from poncif.engine.run import Run

Stopped = Literal["targets_met", "plateau", "rounds", "budget"]


@dataclass(frozen=True, slots=True)
class ImproveOptions:
    writer: str | None = None
    """The prompt's own model when None."""
    rounds: int = 9
    patience: int = 5
    """Rounds in a row with nothing kept that make a plateau."""
    seed: int = 0
    limit: int | None = None
    fresh: bool = False


@dataclass(frozen=True, slots=True)
class Proposal:
    source: str
    """The whole prompt file."""
    reason: str
    move: str = ""
    """Names the move that made it; empty when the writer did."""
    shown: Sequence[str] = ()
    """The keys of the cases that the writer read."""


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    proposal: Proposal
    """Its source is empty when the writer gave none."""
    fate: Fate
    detail: str
    version: str = ""
    """`v4`, `draft`, or empty when it never ran."""
    cliches: Sequence[str] = ()
    """The clichés that the candidate showed."""
    cut_off: bool = False
    """Its answers ran into `max_tokens` much more often than its parent's."""
    doubt: str = ""
    """Why it is not known that a kept candidate's answers still do the task."""

    def __rich__(self) -> Text:
        return round_line(self.number, self.fate, self.version, self.proposal.reason, self.detail)


def streak_of(rounds: Sequence[Round]) -> Sequence[Round]:
    """The rounds since the last one that was kept."""
    return rounds[max((past.number for past in rounds if past.fate == "kept"), default=0) :]


@dataclass(frozen=True, slots=True)
class RoundStarted:
    number: int
    reason: str


@dataclass(frozen=True, slots=True)
class RunStarted:
    """The run's own events follow."""

    run: Run
    title: str


@dataclass(frozen=True, slots=True)
class RoundEnded:
    round: Round


Event = RoundStarted | RunStarted | RoundEnded | events.Event
Listener = Callable[[Event], None]
