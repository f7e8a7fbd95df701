"""The files beside a Python check that it imports, found without running any of them."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from poncif import limits
from poncif.project.files import read_bytes
from poncif.scoring.python_checks import absolute_name
from poncif.scoring.settings import Neighbour


def neighbours_of(script: Path, code: bytes) -> tuple[Neighbour, ...]:
    """All that its `import` lines reach, and theirs. The standard library comes first."""
    found: dict[str, Neighbour] = {}
    waiting = list(_imported(code, ""))
    while waiting:
        name = waiting.pop()
        parts = name.split(".")
        if name in found or parts[0] in (*sys.stdlib_module_names, script.stem, ""):
            continue
        place = script.parent.joinpath(*parts)
        paths = (place / "__init__.py", place.with_suffix(".py"))
        if not (path := next((each for each in paths if each.is_file()), None)):
            continue
        found[name] = Neighbour(name, str(path), read_bytes(path, limits.PROMPT_BYTES))
        waiting += _imported(found[name].code, name if path == paths[0] else ".".join(parts[:-1]))
    for name in list(found):
        while name := name.rpartition(".")[0]:  # a folder with no __init__.py
            path = script.parent.joinpath(*name.split("."), "__init__.py")
            found.setdefault(name, Neighbour(name, str(path), b""))
    return tuple(sorted(found.values()))


def _imported(code: bytes, package: str) -> Iterator[str]:
    """Each dotted name with those above it: `a.b` needs `a`."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return  # reported with its line when the check is loaded
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = ""
            if isinstance(node, ast.ImportFrom):
                above = absolute_name(node.module or "", node.level, package)
            for alias in node.names:
                parts = f"{above}.{alias.name}".lstrip(".").split(".")
                yield from (".".join(parts[: size + 1]) for size in range(len(parts)))
