"""A prompt file with all that it refers to, read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from poncif.backends.protocol import Connection
from poncif.errors import PoncifError
from poncif.records import Case, FieldSpec, Generation, Recipe, Target, Task, wording_of
from poncif.scoring.settings import Check, Expecting, Judge, Scoring
from poncif.scoring.slices import Slicing

PermissionKind = Literal["command", "python", "base_url", "files"]


@dataclass(frozen=True, slots=True)
class Overrides:
    """What the command line says in place of the file."""

    cases: Path | None = None
    model: str | None = None
    base_url: str | None = None
    concurrency: int | None = None
    repeats: int | None = None
    budget: "Budget | None" = None
    allow: bool = False
    """Consent, for this launch, to all that the file asks to run or contact."""


@dataclass(frozen=True, slots=True)
class Budget:
    amount: float
    unit: Literal["dollars", "calls"]

    def __str__(self) -> str:
        return f"${self.amount:g}" if self.unit == "dollars" else f"{self.amount:g} calls"


@dataclass(frozen=True, slots=True)
class Permission:
    """Something that the file asks for and that the user has not allowed yet."""

    kind: PermissionKind
    description: str
    """Completes "This file asks to …"."""
    fingerprint: str

    @property
    def stops_calls(self) -> bool:
        """Without the others a run goes on, with no key or no Python checks."""
        return self.kind in ("command", "files")


@dataclass(frozen=True, slots=True)
class Flags:
    """The contents of `NAME.cliches`."""

    flagged: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Program:
    """What the answers of a `cmd:` model rest on."""

    digest: str = ""
    files: frozenset[Path] = frozenset()
    """To watch. A folder stands for all that is in it."""
    problem: PoncifError | None = None
    """Why it cannot run. Its stored versions can still be read."""
    by_products: tuple[tuple[Path, str], ...] = ()
    """Its logs and caches, each with the digest that it counts as."""


@dataclass(frozen=True, slots=True)
class Project:
    path: Path
    source: str
    """The whole prompt file, with `\\n` line ends."""
    template: str
    system: str
    generation: Generation | None
    """None when no flag, key or variable names a model."""
    connection: Connection | None
    cases_path: Path
    cases: tuple[Case, ...]
    runs: Path
    """The store's folder."""
    task: Task = "generate"
    labels: tuple[str, ...] = ()
    labels_declared: bool = False
    extract: str | None = None
    fields: tuple[FieldSpec, ...] = ()
    targets: tuple[Target, ...] = ()
    flags: Flags = Flags()
    judges: tuple[Judge, ...] = ()
    checks: tuple[Check, ...] = ()
    expecting: Expecting = field(default_factory=Expecting)
    slices: tuple[Slicing, ...] = ()
    repeats: int = 1
    timeout: float = 120.0
    budget: Budget | None = None
    pending: tuple[Permission, ...] = ()
    notices: tuple[str, ...] = ()
    key_lines: Mapping[str, int] = field(default_factory=dict)
    """Where each key of the front matter stands, for messages."""
    inputs: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """These two are the recipe's."""
    sent_columns: frozenset[str] = frozenset()
    """The columns that reach the model, images included."""
    tool_names: tuple[str, ...] = ()
    structure_paths: tuple[Path, ...] = ()
    """The files of `tools` and `schema`."""
    program: Program = Program()

    def require_consent(self) -> None:
        """Raise if the file asks for something without which no model may be called."""
        for permission in self.pending:
            if permission.stops_calls:
                message = f"This file asks to {permission.description}."
                raise PoncifError(message, hint="If you trust it, pass --allow.", path=self.path)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def scoring(self) -> Scoring:
        allowed = not any(permission.kind == "python" for permission in self.pending)
        return Scoring(
            task=self.task,
            fields=self.fields,
            labels=self.labels,
            extract=self.extract,
            targets=self.targets,
            flagged=self.flags.flagged,
            dismissed=self.flags.dismissed,
            checks=self.checks,
            judges=self.judges,
            expecting=self.expecting,
            slices=self.slices,
            tools=self.generation.tools if self.generation else "",
            schema=self.generation.schema if self.generation else "",
            may_run_code=allowed,
        )

    @property
    def wording(self) -> str:
        return wording_of(self.system, self.template)

    @property
    def flags_path(self) -> Path:
        return self.path.with_suffix(".cliches")

    @property
    def recipe(self) -> Recipe | None:
        if self.generation is None:
            return None
        return Recipe(self.template, self.system, self.generation, self.inputs, self.files)

    @property
    def sent_files(self) -> set[Path]:
        """The tools, the schema, and the files and images on disk that the cases name."""
        sources = {file.source for case in self.cases for file in case.files.values()}
        sources |= {s for case in self.cases for s in case.images.values() if "://" not in s}
        return {*self.structure_paths, *map(Path, sources)}
