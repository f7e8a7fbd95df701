"""The settings that affect measuring only: changing one never asks for an answer again."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from poncif.backends.protocol import Connection
from poncif.records import Case, FieldSpec, Generation, Target, Task
from poncif.scoring.slices import Slicing

JUDGE = "judge"
"""The score of the key `judge`. Those of `judges` are named `judge.NAME`."""


def values_of(case: Case) -> dict[str, Any]:
    """What checks and rubrics see: every column, and `expected` whatever its column is called."""
    values = {**case.inputs, **case.meta}
    if case.wanted is not None:
        values["expected"] = case.wanted
    return values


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


class Neighbour(NamedTuple):
    """A file that a Python check imports, as it was when consent was checked."""

    module: str
    path: str
    code: bytes


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    kind: Literal["contains", "contains_any", "equals", "regex", "python", "assertion"]
    argument: str = ""
    """`/absolute/file.py:function`, or the column that holds each case's assertion."""
    texts: tuple[CaseText, ...] = ()
    """The words or the expression."""
    field: str | None = None
    """The field to test; the whole answer when None."""
    negate: bool = False
    code: bytes = b""
    """The Python file as it was when consent was checked: what runs, whatever it holds later."""
    neighbours: tuple[Neighbour, ...] = ()


@dataclass(frozen=True, slots=True)
class Expecting:
    """What the cases expect, beyond labels."""

    column: str = ""
    fields: tuple[str, ...] = ()
    """By dotted name, when objects are expected."""
    tolerance: str = ""
    references: bool = False
    """Whether answers are measured against reference texts."""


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
    expecting: Expecting = Expecting()
    tools: str = ""
    schema: str = ""
    """These two are the measured version's own, as `Generation` holds them."""
    may_run_code: bool = True
    """False leaves the Python checks out, until the user has allowed them."""
