"""What the app is started with."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from poncif.project.project import Overrides

Start = Literal["never", "if_free", "if_changed", "always"]
"""When a reload may call the model. `if_changed` also calls a paid one that the user has run."""


@dataclass(frozen=True, slots=True)
class Launch:
    prompt: Path
    overrides: Overrides = field(default_factory=Overrides)
    run: bool = True
    fresh: bool = False
    limit: int | None = None
    keys: dict[str, str] = field(default_factory=dict)
    """The user's own keys, by command."""
    others: tuple[Overrides, ...] = ()
    """For each further model of the command line."""

    @property
    def start(self) -> Start:
        """A paid model is not called on opening, unless the command line names it."""
        if not self.run:
            return "never"
        return "always" if self.overrides.model or self.others else "if_free"
