"""A run's progress on standard error: a bar on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from poncif.cli.console import console, say
from poncif.engine.events import Event, Notice, Preparing, Ready
from poncif.engine.grid import Job, run_together
from poncif.engine.run import Run
from poncif.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_SECONDS_BETWEEN_LINES = 5.0
_BAR_WIDTH = 30


async def run_with_progress(jobs: Sequence[Job], *, in_turn: bool = False) -> None:
    announced: set[Ready] = set()
    bars = [_Progress(job.run, job.title, announced) for job in jobs]
    for job, progress in zip(jobs, bars, strict=True):
        job.listener = progress.note if sys.stderr.isatty() else progress.log
    if not sys.stderr.isatty():
        await run_together(jobs, in_turn=in_turn)
        return
    from rich.console import Group
    from rich.live import Live

    shown = Group(*bars)
    with Live(shown, console=console(stderr=True), transient=True, refresh_per_second=8) as live:
        for progress in bars:
            progress.say = lambda message: live.console.print(printable(message))
        await run_together(jobs, in_turn=in_turn)


class _Progress:
    def __init__(self, run: Run, title: str, announced: set[Ready]) -> None:
        self._run = run
        self._title = title
        self._last: Event | None = None
        self._logged = 0.0
        self._said = ""
        self.say: Callable[[str], None] = say
        """Prints a line that stays."""
        self._announced = announced

    def note(self, event: Event) -> None:
        self._last = event
        if isinstance(event, Ready) and event.payer and event not in self._announced:
            self._announced.add(event)
            self.say(f"{event.model} is paid by {event.payer}.")

    def log(self, event: Event) -> None:
        self.note(event)
        now = time.monotonic()
        if isinstance(event, Preparing | Notice):
            due, message = now - self._logged > 1, event.message
        else:
            run = self._run
            due = now - self._logged > _SECONDS_BETWEEN_LINES or run.done == run.total
            message = f"{run.done}/{run.total}"
        if due and message != self._said:
            self._logged, self._said = now, message
            say(f"{self._title}: {message}")

    def __rich__(self) -> "RenderableType":
        from rich.text import Text

        from poncif.display.progress import progress_bar, run_progress
        from poncif.display.style import MUTED, line

        event, title = self._last, line(self._title + " ", "bold")
        if isinstance(event, Preparing):
            filled = "" if event.fraction is None else progress_bar(event.fraction, _BAR_WIDTH)
            return Text.assemble(title, " ", filled, " ", line(event.message))
        notice = line(event.message, MUTED) if isinstance(event, Notice) else ""
        status = run_progress(self._run, _BAR_WIDTH)
        return Text.assemble(title, " ", status, "  ", notice, no_wrap=True, overflow="ellipsis")
