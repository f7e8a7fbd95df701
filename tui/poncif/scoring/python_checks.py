"""A check written in Python, run from the source that the user allowed."""

import builtins
import copy
import inspect
import sys
import types
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from poncif.errors import PoncifError
from poncif.scoring.result import Result
from poncif.scoring.score import Score
from poncif.scoring.settings import Check, values_of
from poncif.text import one_line

_PASS_MARK = 0.5
_RETURNS = "true or false, a number from 0 to 1, that and a reason, or {'pass': …, 'reason': …}"


class _Modules:
    """A check's file and its neighbours. Their folder is never put on the path, where any file in
    it could be imported, and two checks could clash over a name.
    """

    def __init__(self, check: Check) -> None:
        self._neighbours = {each.module: each for each in check.neighbours}
        self._loaded: dict[str, types.ModuleType] = {}
        self._builtins = {**vars(builtins), "__import__": self._import, "print": _print_aside}

    def run(self, name: str, path: str, code: bytes) -> types.ModuleType:
        module = self._loaded[name] = types.ModuleType(f"poncif_check_{name}")
        package = name if Path(path).stem == "__init__" else name.rpartition(".")[0]
        module.__dict__.update(__file__=path, __builtins__=self._builtins, __package__=package)
        sys.modules[module.__name__] = module  # dataclasses look their module up there
        exec(compile(code, path, "exec"), module.__dict__)
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        full = absolute_name(name, level, (globals or {}).get("__package__", ""))
        if full and full.partition(".")[0] not in self._neighbours:
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = self._load(full) if full else types.ModuleType("folder")
        for item in fromlist or ():
            if (inner := f"{full}.{item}".lstrip(".")) in self._neighbours:
                setattr(module, item, self._load(inner))
        return module if fromlist else self._load(full.partition(".")[0])

    def _load(self, name: str) -> types.ModuleType:
        if name not in self._neighbours:
            raise ModuleNotFoundError(f"No module named '{name}'")
        parent, _, last = name.rpartition(".")
        package = self._load(parent) if parent else None
        if name not in self._loaded:
            self.run(*self._neighbours[name])
            if package:
                setattr(package, last, self._loaded[name])
        return self._loaded[name]


def absolute_name(name: str, level: int, package: str) -> str:
    """What `from .name import …` means within `package`; the check's own folder has no name."""
    parts = package.split(".")
    base = parts[: max(len(parts) - level + 1, 0)] if level else []
    return ".".join(filter(None, [*base, name]))


class PythonCheck:
    """Calls `function(text)`, with `fields`, `case`, `expected` and `context` if it names them."""

    def __init__(self, check: Check) -> None:
        file, _, name = check.argument.rpartition(":")
        self._check = check
        self._path = Path(file)
        try:
            self._function = getattr(_Modules(check).run(self._path.stem, file, check.code), name)
            self._parameters = inspect.signature(self._function).parameters
        except (Exception, SystemExit) as error:
            raise self._failure("cannot be loaded", error) from error

    def __call__(self, text: str, result: Result) -> Score:
        case = values_of(result.case)
        extras = {"fields": result.fields, "case": case, "expected": result.case.wanted}
        extras["context"] = {"vars": case}  # as promptfoo's graders take it
        # Copies, so that a check that changes its arguments changes no other score.
        wanted = {n: copy.deepcopy(value) for n, value in extras.items() if n in self._parameters}
        try:
            verdict = self._function(text, **wanted)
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
        own = {str(self._path), *(each.path for each in self._check.neighbours)}
        places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in own]
        if isinstance(error, SyntaxError) and error.filename in own:
            places.append((error.filename, error.lineno))
        path, line = places[-1] if places else (str(self._path), None)
        return PoncifError(
            f"The check '{self._check.name}' {what}: {type(error).__name__}: {error}.",
            hint="Mend the function; stored answers are checked again with no call.",
            path=Path(path),
            line=line,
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
