"""The Python interface: load a prompt, run it, read its report."""

import asyncio
import os
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from rich.jupyter import JupyterMixin

from poncif.analysis.report import Report
from poncif.engine.run import RunOptions
from poncif.engine.sheet import Measured, Sheet
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.export.document import document
from poncif.project.loader import load_project
from poncif.project.notation import parse_budget
from poncif.project.project import Overrides
from poncif.report.terminal import Printed
from poncif.report.version import version_document
from poncif.scoring.result import Status

T = TypeVar("T")
AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class TargetResult:
    target: str
    value: float | None
    met: bool


@dataclass(frozen=True, slots=True)
class ClicheResult:
    field: str
    pattern: str
    ids: list[str]
    flagged: bool
    prompt_line: int | None


@dataclass(frozen=True, slots=True)
class CaseResult:
    id: str
    sample: int
    status: Status
    text: str
    fields: dict[str, Any]
    label: str | None
    expected: list[str]
    correct: bool | None
    passed: bool
    reasoning: str
    scores: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class PromptReport(JupyterMixin):
    """What `poncif run --json` prints, typed. Rich and notebooks draw it as the boxed report."""

    version: int | None
    model: str
    metrics: dict[str, float | None] = field(repr=False)
    targets: list[TargetResult]
    histograms: dict[str, dict[str, int]] = field(repr=False)
    cliches: list[ClicheResult] = field(repr=False)
    confusion: dict[str, dict[str, int]] = field(repr=False)
    results: list[CaseResult] = field(repr=False)
    missing: int
    _sheet: Sheet = field(repr=False, compare=False)
    _report: Report = field(repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """Every case has an answer, and every target is met."""
        return self._report.targets_met and not (self.missing or self._report.count("error"))

    def to_dict(self) -> dict[str, Any]:
        return document(self._sheet, self._report)

    def __rich__(self) -> Printed:
        return Printed(version_document(Measured(self._sheet, self._report)), boxed=True)


class Prompt:
    """A prompt file. Each call reads the files again, so edits between calls count."""

    def __init__(self, path: Path, overrides: Overrides) -> None:
        self.path = path
        self._overrides = overrides

    def __repr__(self) -> str:
        return f"Prompt({str(self.path)!r})"

    def run(self, *, limit: int | None = None, fresh: bool = False) -> PromptReport:
        """Call the model for each case that has no stored answer. Works in a notebook too."""
        return _wait_for(self.run_async(limit=limit, fresh=fresh))

    async def run_async(self, *, limit: int | None = None, fresh: bool = False) -> PromptReport:
        """`run`, for asynchronous code. Cancelling it loses no answer that has arrived."""
        if limit is not None and limit < 1:
            raise PoncifError("'limit' must be 1 or more.")
        workspace = Workspace(self.path, self._overrides)
        try:
            sheet = workspace.live_sheet(limit=limit)
            outcome = await workspace.run(sheet, RunOptions(fresh=fresh)).execute()
            if outcome.stopped == "fatal":
                raise PoncifError(outcome.message)
            return _report_of(workspace, sheet)
        finally:
            await workspace.close()

    def report(self, version: str | int | None = None) -> PromptReport:
        """A stored version's report (`"v3"` or `3`; the last run by default), with no call."""
        workspace = Workspace(self.path, self._overrides, browsing=True)
        with closing(workspace.store):
            sheet = workspace.sheet(workspace.version(version))
            if sheet.problem:
                raise sheet.problem
            return _report_of(workspace, sheet)


def load(
    path: AnyPath,
    *,
    cases: AnyPath | None = None,
    model: str | None = None,
    base_url: str | None = None,
    concurrency: int | None = None,
    repeats: int | None = None,
    budget: str | float | None = None,
    allow: bool = False,
) -> Prompt:
    """Read and check a prompt file. The keywords are the flags of `poncif run`."""
    for name, count in (("concurrency", concurrency), ("repeats", repeats)):
        if count is not None and count < 1:
            raise PoncifError(f"'{name}' must be 1 or more.")
    overrides = Overrides(
        cases=None if cases is None else Path(cases).absolute(),
        model=model,
        base_url=base_url,
        concurrency=concurrency,
        repeats=repeats,
        budget=None if budget is None else parse_budget(str(budget)),
        allow=allow,
    )
    load_project(Path(path), overrides)
    return Prompt(Path(path).absolute(), overrides)


def _report_of(workspace: Workspace, sheet: Sheet) -> PromptReport:
    report = sheet.report()
    workspace.raise_late_faults(sheet, report)
    entries = document(sheet, report)

    def records(kind: type[T], name: str) -> list[T]:
        names = kind.__annotations__
        return [kind(**{key: entry[key] for key in names}) for entry in entries[name]]

    plain = ("version", "model", "metrics", "histograms", "confusion", "missing")
    return PromptReport(
        **{name: entries[name] for name in plain},
        targets=records(TargetResult, "targets"),
        cliches=records(ClicheResult, "cliches"),
        results=records(CaseResult, "results"),
        _sheet=sheet,
        _report=report,
    )


def _wait_for(work: Coroutine[Any, Any, T]) -> T:
    """On a loop of its own in another thread, since a notebook's thread has one running."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def finish() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.wait([task]))
        return task.result()

    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(finish).result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise
