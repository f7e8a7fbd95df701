"""When the app may call a model without asking first."""

from dataclasses import dataclass

from poncif.engine.estimate import Estimate
from poncif.engine.sheet import Sheet
from poncif.ui.launch import Start


@dataclass(slots=True)
class GoAhead:
    model: str = ""
    """The model that the user has started a run on. Only it runs unasked when it is paid."""

    def covers(self, sheet: Sheet, expected: Estimate, start: Start) -> bool:
        agreed = start == "if_changed" and sheet.version.recipe.generation.model == self.model
        asked = start == "always" or agreed or (start != "never" and not expected.paid)
        untrusted = any(permission.stops_calls for permission in sheet.project.pending)
        too_large = expected.is_large and not sheet.project.budget
        return asked and not (expected.calls and (too_large or untrusted))
