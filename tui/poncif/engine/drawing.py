"""Which rows a run calls, and how a fresh draw goes on after it was stopped."""

from collections.abc import Sequence

from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.records import Answer
from poncif.text import plural

_FAILURES_OF_THE_HOPELESS = 2


class Draw:
    """The calls of one run. `fresh` begins a draw only where the last one is whole."""

    def __init__(self, sheet: Sheet, rows: Sequence[Row], *, fresh: bool, together: bool) -> None:
        """`together` is whether other runs are part of the same draw."""
        store = sheet.store
        begun = store.draws.of(sheet.version.id)
        owed = [row for row in rows if row.slot in begun and row.needs_call]
        # It has all its answers, and was stopped before its judges or the other runs had ended.
        lingers = bool(begun and not owed and (together or sheet.questions.load(rows)))
        if not fresh:
            self.pending, anew = [row for row in rows if row.needs_call], []
        elif not lingers and all(map(_is_hopeless, owed)):
            self.pending, anew, owed = [*rows], [*rows], []
        else:
            self.pending = [row for row in rows if row.needs_call or row.slot not in begun]
            anew = [row for row in self.pending if row.slot not in begun]
        self.anew = set(anew)
        """The rows that join the draw, once it has its first answer."""
        self.goes_on = bool(owed) or lingers
        self._store = store
        self._after = 0

    def make_way(self, pending: Sequence[Row]) -> None:
        self._after = self._store.answers.last_id()
        for row in pending:
            row.clear()

    def hear(self, answer: Answer, version_id: int) -> None:
        """A draw is recorded with its first answer: one that gets none changes nothing."""
        if self.anew and answer.stop != "error":
            slots, self.anew = [row.slot for row in self.anew], set()
            with self._store.database.transaction():
                self._store.draws.begin(version_id, slots, self._after)

    @property
    def failures(self) -> str:
        """A sentence, if calls failed that were to replace an answer."""
        results = (row.result for row in self.pending if row.earlier)
        if not (failed := [result for result in results if result and result.status == "error"]):
            return ""
        calls, cause = plural(len(failed), "call"), failed[0].answer.detail
        return f"{calls} for new samples failed, and the earlier answers stay. {cause}"


def _is_hopeless(row: Row) -> bool:
    """A case that can never be answered must not keep a draw open for ever."""
    answered = row.earlier or row.stands_in
    return not answered and row.failures >= _FAILURES_OF_THE_HOPELESS
