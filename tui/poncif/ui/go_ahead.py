"""When the app may call a model without asking first."""

from dataclasses import dataclass, field

from poncif.engine.estimate import Estimate
from poncif.engine.sheet import Sheet
from poncif.project.stray_settings import Stray, stray_settings
from poncif.ui.launch import Start


@dataclass(slots=True)
class GoAhead:
    model: str = ""
    """The model that the user has started a run on. Only it runs unasked when it is paid."""
    _meant_as_text: set[str] = field(default_factory=set)

    def stray_setting(self, sheet: Sheet) -> Stray | None:
        """One in a text that has never run, unless the user has let its key stand."""
        found = [] if sheet.version.id else stray_settings(sheet.source)
        return next((stray for stray in found if stray.key not in self._meant_as_text), None)

    def let_stand(self, sheet: Sheet) -> None:
        self._meant_as_text |= {stray.key for stray in stray_settings(sheet.source)}

    def covers_others(self, sheet: Sheet, expected: Estimate) -> bool:
        """For the models that follow a run of `sheet`: paid ones only after a run by request."""
        too_large = expected.is_large and not sheet.project.budget
        return not too_large and bool(self.model or not expected.paid)

    def covers(self, sheet: Sheet, expected: Estimate, start: Start) -> bool:
        agreed = start == "if_changed" and sheet.version.recipe.generation.model == self.model
        asked = start == "always" or agreed or (start != "never" and not expected.paid)
        untrusted = any(permission.stops_calls for permission in sheet.project.pending)
        too_large = expected.is_large and not sheet.project.budget
        return asked and not (
            expected.calls and (too_large or untrusted or self.stray_setting(sheet))
        )
