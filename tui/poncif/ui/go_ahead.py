"""When the app may call a model without asking first."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from poncif.engine.estimate import Estimate
from poncif.engine.sheet import Sheet
from poncif.engine.watcher import last_change
from poncif.project.stray_settings import Stray, stray_settings
from poncif.ui.launch import Start

_FEW_CALLS = 10


@dataclass(slots=True)
class GoAhead:
    model: tuple[str, str] | None = None
    """The model and server that the user has started a run on. No other paid one runs unasked."""
    ran_from: int = 0
    ran_until: int = 0
    """The times of the last run, in nanoseconds. This one is 0 while it goes on."""
    _calls: int = 0
    """The most that the user has agreed to at once, on that model."""
    _other_calls: int | None = 0
    """The same for the models that follow it. None while they follow a run by request."""
    _meant_as_text: set[str] = field(default_factory=set)

    def agree(self, sheet: Sheet, expected: Estimate) -> None:
        earlier = self._calls if self.model == _model_of(sheet) else 0
        self.model, self._calls = _model_of(sheet), max(earlier, expected.calls)
        self._other_calls = None

    @property
    def most_calls(self) -> int:
        return _near(self._calls)

    def may_be_its_own_doing(self, sheet: Sheet, saved: Collection[Path]) -> bool:
        """Whether only the program changed, as it ran. One that writes itself would never stop."""
        until = self.ran_until or time.time_ns()
        files = sheet.project.program.files
        return all(path in files and self.ran_from <= last_change(path) <= until for path in saved)

    def stray_setting(self, sheet: Sheet) -> Stray | None:
        """One in a text that has never run, unless the user has let its key stand."""
        found = [] if sheet.version.id else stray_settings(sheet.source)
        return next((stray for stray in found if stray.key not in self._meant_as_text), None)

    def let_stand(self, sheet: Sheet) -> None:
        self._meant_as_text |= {stray.key for stray in stray_settings(sheet.source)}

    def covers_others(self, sheet: Sheet, expected: Estimate) -> bool:
        """For the models that follow a run of `sheet`: paid ones only after a run by request."""
        too_large = expected.is_large and not sheet.project.budget
        if self._other_calls is None:
            self._other_calls = max(expected.calls, self._calls)
        agreed = self.model is not None and expected.calls <= _near(self._other_calls)
        return not too_large and (agreed or not expected.paid)

    def covers(self, sheet: Sheet, expected: Estimate, start: Start) -> bool:
        is_alike = self.model == _model_of(sheet) and expected.calls <= self.most_calls
        agreed = start == "if_changed" and is_alike
        asked = start == "always" or agreed or (start != "never" and not expected.paid)
        untrusted = any(permission.stops_calls for permission in sheet.project.pending)
        too_large = expected.is_large and not sheet.project.budget
        return asked and not (
            expected.calls and (too_large or untrusted or self.stray_setting(sheet))
        )


def _near(agreed: int) -> int:
    """The most calls that are not far more than those agreed to."""
    return 2 * agreed + _FEW_CALLS


def _model_of(sheet: Sheet) -> tuple[str, str]:
    generation = sheet.version.recipe.generation
    return generation.model, generation.endpoint
