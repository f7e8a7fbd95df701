"""What the app is started with."""

from dataclasses import dataclass, field
from pathlib import Path

from poncif.project.project import Overrides


@dataclass(frozen=True, slots=True)
class Launch:
    prompt: Path
    overrides: Overrides = field(default_factory=Overrides)
    run: bool = True
    fresh: bool = False
    limit: int | None = None
    keys: dict[str, str] = field(default_factory=dict)
    """The user's own keys, by command."""
