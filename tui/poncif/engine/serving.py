"""Tells a server that now answers as another model from a gateway that mixes models."""

from collections.abc import Sequence
from dataclasses import replace

from poncif.engine.rows import Row
from poncif.engine.sheet import Sheet
from poncif.records import Answer
from poncif.store.versions import SEVERAL


def served_by(models: Sequence[str]) -> str:
    """From the model of each answer in turn: the one that serves now, or `SEVERAL`."""
    if len(set(models)) < 2:
        return models[0] if models else ""
    newest = models[-1]
    before = models.index(newest)
    after = next(at for at, model in enumerate(reversed(models)) if model != newest)
    # Calls in flight as a server changes model come back in any order.
    jumbled = len(models) - before - after
    changed_over = len(set(models)) == 2 and jumbled <= min(before, after)
    return newest if changed_over else SEVERAL


class Serving:
    """Keeps the answers of one run's sheet from being mixed."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._heard: list[str] = []
        self._expected = ""
        self.mixes = False

    @property
    def asks_in_vain(self) -> bool:
        """Whether outdated rows are being asked for again, of what turns out to be a gateway."""
        return self.mixes and bool(self._expected)

    def begin(self, pending: Sequence[Row]) -> None:
        """Before any call, once the sheet's version is in the store."""
        sheet, going = self._sheet, set(pending)
        stored = {result.answer.model for result in sheet.results()} - {""}
        if sheet.version.number and not sheet.version.served and len(stored) == 1:
            sheet.version = sheet.store.versions.settle(sheet.version, stored.pop())
        kept = [row.result for row in sheet.rows if row.result and row not in going]
        kept.sort(key=lambda result: result.answer_id)
        self._heard = [model for result in kept if (model := result.answer.model)]
        self.mixes = sheet.version.served == SEVERAL

    def hear(self, answer: Answer) -> None:
        if answer.model:
            self._heard.append(answer.model)
            self.mixes = self.mixes or self._expected not in ("", answer.model)

    def outdated(self, rows: Sequence[Row]) -> list[Row]:
        """Those that a former model answered. If it answers one again, the server mixes."""
        if (served := self._served()) in ("", SEVERAL):
            return []
        self._expected = served
        others = [row for row in rows if _is_of_another(row, served)]
        found = self._sheet.store.answers.latest({row.slot.request for row in others}, served)
        return [r for r in others if r.slot not in found or found[r.slot].answer.stop == "error"]

    def settle(self) -> None:
        """Make the sheet that of the version which its answers belong to."""
        sheet, served = self._sheet, self._served()
        store, old = sheet.store, sheet.version
        if not served:
            return
        # A numbered version's answers are history, and stay as they are.
        is_open = not old.served and (not old.number or set(self._heard) == {served})
        if served != old.served and (is_open or served == SEVERAL):
            sheet.version = store.versions.settle(old, served)
        elif served != old.served:
            sheet.version = store.versions.begin_run(replace(old, served=served, parent=old.id))
            sheet.parent = store.versions.with_id(sheet.version.parent or 0)
        if sheet.version.id != old.id:
            store.draws.hand_over(old.id, sheet.version.id)
        if served != SEVERAL and served != old.served and {*self._heard, old.served} - {served, ""}:
            for row in sheet.rows:
                row.earlier = ()
                if _is_of_another(row, served):
                    row.result, row.stands_in = None, False
            sheet.fill_from_store([row for row in sheet.rows if row.result is None])
        if sheet.version.id != old.id:
            answered = {row.slot.request for row in sheet.rows if row.result}
            store.answers.note_reuse(answered, sheet.version.id)

    def _served(self) -> str:
        return SEVERAL if self.mixes else self._expected or served_by(self._heard)


def _is_of_another(row: Row, served: str) -> bool:
    return row.result is not None and row.result.answer.model not in ("", served)
