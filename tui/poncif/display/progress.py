"""How far a run is, in one line."""

from rich.text import Text

from poncif.display.style import ACCENT, MUTED
from poncif.engine.run import Run
from poncif.units import clock, dollars


def progress_bar(fraction: float, width: int) -> Text:
    filled = int(fraction * width)
    return Text.assemble(("▰" * filled, ACCENT), ("▱" * (width - filled), MUTED))


def run_progress(run: Run, width: int) -> Text:
    """`▰▰▰▱▱ 21/30  eta 0:19  $0.14`"""
    text = progress_bar(run.done / max(run.total, 1), width)
    text.append(f" {run.done:,}/{run.total:,}")
    if (left := run.seconds_left) is not None:
        text.append(f"  eta {clock(left)}", MUTED)
    if run.meter.cost:
        text.append(f"  {dollars(run.meter.cost)}")
    return text
