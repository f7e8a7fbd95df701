"""promptfoo's assertions, as its `__expected` columns spell them: `contains: Bug`."""

import json
import re
from collections.abc import Callable

from poncif.errors import PoncifError
from poncif.expressions import expression
from poncif.reading.json_finder import find_object
from poncif.scoring.score import Score
from poncif.text import one_line


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _items(value: str) -> list[str]:
    return [item.strip() for item in value.split(",")]


_TESTS: dict[str, Callable[[str, str], bool]] = {
    "equals": lambda text, value: text == value,
    "contains": lambda text, value: value in text,
    "contains-all": lambda text, value: all(item in text for item in _items(value)),
    "contains-any": lambda text, value: any(item in text for item in _items(value)),
    "starts-with": lambda text, value: text.startswith(value),
    "regex": lambda text, value: bool(expression(value).search(text)),
    "is-json": lambda text, _: _is_json(text),
    "contains-json": lambda text, _: _is_json(text) or find_object(text) is not None,
}
_OTHERS = (
    "javascript|fn|eval|python|ruby|grade|llm-rubric|factuality|model-graded-[a-z]+|g-eval"
    "|similar|levenshtein|rouge-n|bleu|gleu|meteor|perplexity(?:-score)?|latency|cost|webhook"
    "|classifier|moderation|guardrails|select-best|finish-reason|answer-relevance|word-count"
    "|context-[a-z]+|is-valid-[a-z-]+|is-(?:sql|xml|html|refusal)|contains-(?:sql|xml|html)"
)
_KNOWN = "|".join([*_TESTS, "icontains(?:-all|-any)?", _OTHERS])
# A bare word, such as `cost`, is a value.
_ASSERTION = re.compile(
    rf"(?P<negate>not-)?(?P<kind>{_KNOWN})(?:\([\d.]+\))?(?::(?P<value>.*)|(?<=-json)|(?<=ml)"
    r"|(?<=-sql)|(?<=-refusal)|(?<=-call)|(?<=\)))",
    re.DOTALL,
)
_PLACEHOLDER = re.compile(r"\{\{\s*[^\W\d]")
_SCRIPT = re.compile(r"file://.*\.(?:py|[cm]?[jt]s)(?::\w+)?")


def is_assertion(cell: str) -> bool:
    return bool(_ASSERTION.fullmatch(cell.strip()) or _SCRIPT.fullmatch(cell.strip()))


def as_cell(assertion: object) -> str:
    """An item of promptfoo's `assert` list as a cell. Raises if a cell cannot say all of it."""
    if not isinstance(assertion, dict):
        raise _cannot_run(str(assertion))
    kind, value = str(assertion.get("type")), assertion.get("value")
    items = value if isinstance(value, list) and kind.endswith(("-all", "-any")) else None
    if items and not any("," in str(item) for item in items):
        value = ",".join(map(str, items))
    cell = kind if value is None else f"{kind}:{value}"
    if not is_assertion(cell) or isinstance(value, dict | list | bool):
        raise _cannot_run(cell)
    assert_on(cell, "")
    # An answer must pass them all, so only a weight of 0, which turns one off, would matter.
    harmless = {"type", "value", "metric", *(["weight"] if assertion.get("weight") else [])}
    if other := next((key for key in assertion if key not in harmless), None):
        message = f"poncif cannot run the assertion '{one_line(cell, 60)}' with its `{other}`."
        raise PoncifError(message, hint="Remove that key, or write the test in `checks`.")
    return cell


def _cannot_run(cell: str) -> PoncifError:
    return PoncifError(
        f"poncif cannot run the assertion '{one_line(cell, 60)}'.",
        hint=f"It reads {', '.join(_TESTS)} and icontains, on plain text. Remove it, and give the "
        "prompt a rubric in `judges`, as in `fits: '{{rubric}}'`, or code and templates in "
        "`checks`.",
    )


def assert_on(cell: str, text: str) -> Score:
    """A plain value must equal the answer. Raises `PoncifError` for one that is not supported."""
    cell = cell.strip()
    found = _ASSERTION.fullmatch(cell)
    kind, value = (found["kind"], (found["value"] or "").strip()) if found else ("equals", cell)
    if kind.startswith("icontains"):
        kind, text, value = kind[1:], text.lower(), value.lower()
    if kind not in _TESTS or _SCRIPT.fullmatch(cell) or bool(value) == kind.endswith("-json"):
        raise _cannot_run(cell)
    if found and (value.startswith("file://") or _PLACEHOLDER.search(value)):
        raise _cannot_run(cell)  # promptfoo would fill it in: as typed, `not-` always passes
    passed = _TESTS[kind](text.strip(), value) != bool(found and found["negate"])
    return Score(float(passed), passed, reason="" if passed else f"fails “{one_line(cell, 200)}”")
