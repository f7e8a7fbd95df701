"""The user's own checks, as functions of a result."""

import functools
import inspect
import json
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from poncif.analysis.fields import text_of
from poncif.analysis.result import Result
from poncif.errors import PoncifError
from poncif.project.project import Check, Project
from poncif.text import fold

Test = Callable[[Result], bool]


def load_checks(project: Project) -> dict[str, Test]:
    """Python checks are left out until the user has allowed them."""
    allowed = not any(permission.kind == "python" for permission in project.pending)
    return {
        check.name: _test_for(check)
        for check in project.checks
        if allowed or check.kind != "python"
    }


@functools.lru_cache(maxsize=64)  # a history builds a sheet for every version
def _test_for(check: Check) -> Test:
    subject = functools.partial(_subject, check.field)
    if check.kind == "contains":
        words = fold(check.argument)
        return lambda result: (words in fold(subject(result))) != check.negate
    if check.kind == "regex":
        expression = re.compile(check.argument)
        return lambda result: bool(expression.search(subject(result))) != check.negate
    function = _PythonCheck(check)
    return lambda result: function(subject(result), result) != check.negate


def _subject(field: str | None, result: Result) -> str:
    """The raw answer, a text field, a list of texts with one a line, or else the field's JSON."""
    if field is None:
        return result.answer.text
    value = result.fields.get(field)
    return text_of(result, field) or ("" if value in (None, "", []) else json.dumps(value))


class _PythonCheck:
    """Calls `function(text)`, with `fields` and `case` too when it has parameters so named."""

    def __init__(self, check: Check) -> None:
        file, _, name = check.argument.rpartition(":")
        self._name = check.name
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

    def __call__(self, text: str, result: Result) -> bool:
        extras = {"fields": dict(result.fields), "case": dict(result.case.inputs)}
        wanted = {name: value for name, value in extras.items() if name in self._parameters}
        try:
            verdict = self._function(text, **wanted)
            if inspect.iscoroutine(verdict):
                verdict.close()
                raise TypeError("it is async, and must be a plain function")
            return bool(verdict)
        except (Exception, SystemExit) as error:
            raise self._failure(f"failed on case {result.case.id}", error) from error

    def _failure(self, what: str, error: BaseException) -> PoncifError:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        return PoncifError(
            f"The check '{self._name}' {what}: {type(error).__name__}: {error}.",
            hint="Mend the function; stored answers are checked again with no call.",
            path=self._path,
            line=lines[-1] if lines else getattr(error, "lineno", None),
        )


def _print_aside(*values: object, **options: Any) -> None:
    """A check's `print` goes to standard error, which keeps `--json` clean."""
    print(*values, **{"file": sys.stderr, **options})
