"""The improve loop's progress on standard error: live on a terminal, plain lines in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from poncif.cli.console import console, say
from poncif.display.progress import run_progress
from poncif.display.style import MUTED, line
from poncif.engine.events import Notice, Preparing
from poncif.improve.records import Event, Listener, Round, RoundEnded, RoundStarted, RunStarted
from poncif.text import plural

_BAR_WIDTH = 24
_ROUNDS_IN_VIEW = 6


@contextmanager
def following() -> Iterator[Listener]:
    if not sys.stderr.isatty():
        yield Log()
        return
    board = _Board()
    with Live(board, console=console(stderr=True), transient=True, refresh_per_second=8):
        yield board


class Log:
    def __init__(self) -> None:
        self._said = ""

    def __call__(self, event: Event) -> None:
        match event:
            case RoundEnded(past):
                outcome = f"{past.fate}, {past.detail}"
                self._say(f"Round {past.number}: {past.proposal.reason}: {outcome}")
            case RunStarted(run, title):
                self._say(f"{title.capitalize()}: {plural(len(run.pending), 'call')}")
            case Notice(message) | Preparing(message, None):
                self._say(message)

    def _say(self, message: str) -> None:
        if message != self._said:
            self._said = message
            say(message)


class _Board:
    """The closing summary repeats the rounds, so nothing here has to stay on the screen."""

    def __init__(self) -> None:
        self._rounds: list[Round] = []
        self._round: RoundStarted | None = None
        self._running: RunStarted | None = None
        self._notice = ""

    def __call__(self, event: Event) -> None:
        self._notice = event.message if isinstance(event, Notice | Preparing) else ""
        match event:
            case RoundStarted():
                self._round, self._running = event, None
            case RunStarted():
                self._running = event
            case RoundEnded(past):
                self._rounds.append(past)
                self._round = self._running = None

    def __rich__(self) -> RenderableType:
        # Rich draws from another thread, so each attribute is read once.
        current, running = self._round, self._running
        lines: list[RenderableType] = [*self._rounds[-_ROUNDS_IN_VIEW:]]
        if current:
            lines.append(Text(f"{current.number:>2} ", MUTED) + line(current.reason, "bold"))
        status = Text("   ", no_wrap=True, overflow="ellipsis")
        if running:
            status += Text(f"{running.title}  ") + run_progress(running.run, _BAR_WIDTH) + "  "
        return Group(*lines, status + line(self._notice, MUTED))
