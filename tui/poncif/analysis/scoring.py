"""The settings that affect measuring only: changing one re-scores with no model call."""

from dataclasses import dataclass

from poncif.records import FieldSpec, Target, Task


@dataclass(frozen=True, slots=True)
class Scoring:
    task: Task = "generate"
    fields: tuple[FieldSpec, ...] = ()
    labels: tuple[str, ...] = ()
    extract: str | None = None
    targets: tuple[Target, ...] = ()
    flagged: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    """The names of the user's own checks."""
    judge_scale: tuple[float, float] | None = None
