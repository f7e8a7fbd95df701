"""The settings that affect measuring only: changing one never asks for an answer again."""

from dataclasses import dataclass, field
from typing import Literal

from poncif.backends.protocol import Connection
from poncif.records import FieldSpec, Generation, Target, Task


@dataclass(frozen=True, slots=True)
class Judge:
    name: str
    """That of its score."""
    rubric: str
    generation: Generation
    connection: Connection = field(repr=False)
    """Out of its `repr`, which names cached figures: the connection changes no score."""
    low: float = 1
    high: float = 5
    sees_images: bool = False


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    kind: Literal["contains", "regex", "python"]
    argument: str
    """The words, the expression, or `/absolute/file.py:function`."""
    field: str | None = None
    """The field to test; the whole answer when None."""
    negate: bool = False
    code: bytes = b""
    """The Python file as it was when consent was checked: what runs, whatever it holds later."""


@dataclass(frozen=True, slots=True)
class Scoring:
    task: Task = "generate"
    fields: tuple[FieldSpec, ...] = ()
    labels: tuple[str, ...] = ()
    extract: str | None = None
    targets: tuple[Target, ...] = ()
    flagged: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    judges: tuple[Judge, ...] = ()
    may_run_code: bool = True
    """False leaves the Python checks out, until the user has allowed them."""
