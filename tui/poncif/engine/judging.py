"""Has today's judges score stored answers, so that a changed rubric hides no fall from them."""

from poncif.engine.backend_pool import BackendPool
from poncif.engine.meter import Meter
from poncif.engine.run import Run, RunOptions
from poncif.engine.sheet import Sheet


class JudgingRun(Run):
    """It never calls the version's own model, and leaves the version as it is."""

    def __init__(self, sheet: Sheet, backends: BackendPool, meter: Meter) -> None:
        answered = [row for row in sheet.rows if not row.needs_call]
        options = RunOptions(rows=answered, meter=meter, keep_draft=True, together=True)
        super().__init__(sheet, sheet.store, backends, options)

    async def _answer_rows(self) -> None:
        """Each has its answer."""
