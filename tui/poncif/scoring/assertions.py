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
_SCRIPT = re.compile(r"file://.*\.(?:py|[cm]?[jt]s)(?::\w+)?")


def is_assertion(cell: str) -> bool:
    return bool(_ASSERTION.fullmatch(cell.strip()) or _SCRIPT.fullmatch(cell.strip()))


def as_cell(assertion: object) -> str | None:
    """An item of promptfoo's `assert` list as a cell, if a cell can say all that it does."""
    if not isinstance(assertion, dict) or assertion.keys() - {"type", "value", "metric"}:
        return None
    kind, value = str(assertion.get("type")), assertion.get("value")
    if isinstance(value, list) and kind.endswith(("-all", "-any")):
        value = None if any("," in str(item) for item in value) else ",".join(map(str, value))
    if isinstance(value, dict | list | bool) or any(m in str(value) for m in ("{{", "file://")):
        return None
    cell = kind if value is None else f"{kind}:{value}"
    try:
        assert_on(cell, "")
    except PoncifError:
        return None
    return cell if is_assertion(cell) else None


def assert_on(cell: str, text: str) -> Score:
    """A plain value must equal the answer. Raises `PoncifError` for one that is not supported."""
    cell = cell.strip()
    found = _ASSERTION.fullmatch(cell)
    kind, value = (found["kind"], (found["value"] or "").strip()) if found else ("equals", cell)
    if kind.startswith("icontains"):
        kind, text, value = kind[1:], text.lower(), value.lower()
    if kind not in _TESTS or _SCRIPT.fullmatch(cell) or bool(value) == kind.endswith("-json"):
        raise PoncifError(
            f"poncif cannot run the assertion '{one_line(cell, 60)}'.",
            hint=f"It reads {', '.join(_TESTS)} and icontains. Move a rubric to a column "
            "of its own for `judges`, as in `fits: '{{rubric}}'`, and code to `checks`.",
        )
    passed = _TESTS[kind](text.strip(), value) != bool(found and found["negate"])
    return Score(float(passed), passed, reason="" if passed else f"fails “{one_line(cell, 200)}”")
