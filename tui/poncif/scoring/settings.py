"""The settings that affect measuring only: changing one never asks for an answer again."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from poncif.backends.protocol import Connection
from poncif.records import Case, FieldSpec, Generation, Target, Task
from poncif.scoring.slices import Slicing

JUDGE = "judge"
"""The score of the key `judge`. Those of `judges` are named `judge.NAME`."""


class CaseText(Protocol):
    """A rubric or a check's words, which may hold placeholders."""

    @property
    def source(self) -> str: ...

    def fill(self, case: Case) -> tuple[str, ...]:
        """One text; several for a cell that holds a list; none when a cell in it is empty."""


@dataclass(frozen=True, slots=True)
class Judge:
    name: str
    """That of its score."""
    template: CaseText
    generation: Generation
    connection: Connection = field(repr=False)
    """Out of its `repr`, which names cached figures: the connection changes no score."""
    scale: tuple[float, float] | None = None
    """The lowest and highest mark. None for a judge that says pass or fail."""
    sees_images: bool = False
    sees_documents: bool = False

    @property
    def rubric(self) -> str:
        """As typed."""
        return self.template.source

    @property
    def metric(self) -> str:
        return f"{JUDGE}.mean" if self.name == JUDGE else self.name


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
    slices: tuple[Slicing, ...] = ()
    answer_columns: tuple[str, ...] = ()
    """Those that hold what is expected under another name than `expected` or `label`."""
    tools: str = ""
    schema: str = ""
    """These two are the measured version's own, as `Generation` holds them."""
    may_run_code: bool = True
    """False leaves the Python checks out, until the user has allowed them."""
