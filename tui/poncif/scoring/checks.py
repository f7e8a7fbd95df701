"""The user's own checks, by words, by a regular expression or in Python."""

import functools
import inspect
import json
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from poncif.errors import PoncifError
from poncif.expressions import expression
from poncif.records import Answer, FieldSpec
from poncif.scoring.fields import text_of
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Score, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Check, Scoring
from poncif.text import fold, one_line

CHECK = "check."
_PASS_MARK = 0.5
_PASSED = Score(1.0, True)
_RETURNS = "true or false, a number from 0 to 1, that and a reason, or {'pass': …, 'reason': …}"


class Checks(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        super().__init__(scoring)
        allowed = (c for c in scoring.checks if scoring.may_run_code or c.kind != "python")
        self._tests = {CHECK + check.name: _test_for(check) for check in allowed}

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.checks else []

    def metrics(self, fields: Sequence[FieldSpec]) -> list[MetricSpec]:
        return [rate(CHECK + check.name, 1, "quality") for check in self.scoring.checks]

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        if result.status != "ok":
            return {}
        scores = {}
        for name, test in self._tests.items():
            try:
                scores[name] = test(result)
            except PoncifError as error:
                # A broken check must not cost a paid answer, nor stop the run.
                self.failure = self.failure or error
                scores[name] = Score(None, False, reason=error.message)
        return scores


@functools.lru_cache(maxsize=64)  # a history builds a sheet for every version
def _test_for(check: Check) -> Callable[[Result], Score]:
    if check.kind == "python":
        return _PythonCheck(check)
    words = fold(check.argument)
    pattern = expression(check.argument) if check.kind == "regex" else None
    verbs = ("does not match", "matches") if pattern else ("lacks", "contains")
    failed = Score(0.0, False, reason=f"{verbs[check.negate]} “{check.argument}”")

    def test(result: Result) -> Score:
        text = _tested_text(check.field, result)
        found = bool(pattern.search(text)) if pattern else words in fold(text)
        return failed if found == check.negate else _PASSED

    return test


def _tested_text(field: str | None, result: Result) -> str:
    """The answer, a text field, a list of texts with one a line, or else the field's JSON."""
    if field is None:
        return result.text
    value = result.fields.get(field)
    return text_of(result, field) or ("" if value in (None, "", []) else json.dumps(value))


class _PythonCheck:
    """Calls `function(text)`, with `fields` and `case` too when it has parameters so named."""

    def __init__(self, check: Check) -> None:
        file, _, name = check.argument.rpartition(":")
        self._check = check
        self._path = Path(file)
        module = types.ModuleType(f"poncif_check_{self._path.stem}")
        module.__dict__.update(__file__=file, print=_print_aside)
        sys.modules[module.__name__] = module  # dataclasses look their module up there
        try:
            # Compiled from the source that the user allowed, never from cached bytecode.
            exec(compile(check.code, file, "exec"), module.__dict__)
            self._function = getattr(module, name)
            self._parameters = inspect.signature(self._function).parameters
        except (Exception, SystemExit) as error:
            raise self._failure("cannot be loaded", error) from error

    def __call__(self, result: Result) -> Score:
        extras = {"fields": dict(result.fields), "case": dict(result.case.inputs)}
        wanted = {name: value for name, value in extras.items() if name in self._parameters}
        try:
            verdict = self._function(_tested_text(self._check.field, result), **wanted)
            if inspect.iscoroutine(verdict):
                verdict.close()
                raise TypeError("it is async, and must be a plain function")
            value, reason = _read_verdict(verdict)
        except (Exception, SystemExit) as error:
            raise self._failure(f"failed on case {result.case.id}", error) from error
        passed = value >= _PASS_MARK
        if self._check.negate:
            value, passed = 1 - value, not passed
        return Score(value, passed, reason=reason)

    def _failure(self, what: str, error: BaseException) -> PoncifError:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        return PoncifError(
            f"The check '{self._check.name}' {what}: {type(error).__name__}: {error}.",
            hint="Mend the function; stored answers are checked again with no call.",
            path=self._path,
            line=lines[-1] if lines else getattr(error, "lineno", None),
        )


def _read_verdict(verdict: Any) -> tuple[float, str]:
    """Strict, since Python would take `"FAIL"` and `(False, "why")` for true."""
    mark, reason = verdict, ""
    if isinstance(verdict, Mapping) and "pass" in verdict:
        mark, reason = verdict["pass"], verdict.get("reason", "")
    elif isinstance(verdict, tuple | list) and len(verdict) == 2 and isinstance(verdict[1], str):
        mark, reason = verdict
    mark = mark.item() if hasattr(mark, "item") else mark  # NumPy's own booleans
    if not (isinstance(mark, int | float) and 0 <= mark <= 1):
        raise TypeError(f"it returned {one_line(repr(verdict), 40)}, and must return {_RETURNS}")
    return float(mark), str(reason or "")


def _print_aside(*values: object, **options: Any) -> None:
    """A check's `print` goes to standard error, which keeps `--json` clean."""
    print(*values, **{"file": sys.stderr, **options})
