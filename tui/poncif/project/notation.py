"""The small notations of the front matter: targets, field types, ranges and budgets."""

import re
from decimal import Decimal
from typing import Literal

from poncif.errors import PoncifError, suggest
from poncif.project.project import Budget
from poncif.records import Comparator, FieldSpec, Target
from poncif.text import one_line

_NUMBER = r"[-+]?(?:[0-9]{1,15}(?:[.,][0-9]{1,15})?|\.[0-9]{1,15})(?:[eE][-+]?[0-9]{1,2})?"
_COMPARATORS: dict[str, Comparator] = {
    "<=": "<=",
    ">=": ">=",
    "==": "==",
    "≤": "<=",
    "≥": ">=",
    "<": "<",
    ">": ">",
    "=": "==",
}
_TARGET = re.compile(rf"(.*?[^<>=!≤≥ ]) ?({'|'.join(_COMPARATORS)}) ?\$?({_NUMBER}) ?(%|s|\$)?")
_RANGE = re.compile(rf"({_NUMBER})? ?(?:\.\.\.?|…|–|-|to) ?({_NUMBER})?")
_BUDGET = re.compile(rf"\$? ?({_NUMBER}) ?(?:\$|usd|dollars?)?|([0-9][0-9, _]{{0,15}}) ?calls?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_KINDS: dict[str, Literal["text", "number", "boolean", "list"]] = {
    "text": "text",
    "number": "number",
    "boolean": "boolean",
    "list": "list",
    "string": "text",
    "integer": "number",
    "int": "number",
    "float": "number",
    "bool": "boolean",
    "array": "list",
}


def parse_target(text: str, line: int | None = None) -> Target:
    """`score.variance > 2.0`, `recall.non urgent >= 90%`."""
    text = " ".join(text.split())
    if not (match := _TARGET.fullmatch(text)):
        raise PoncifError(
            f"Cannot read the target '{one_line(text, 80)}'.",
            hint="Write a metric, one of < <= > >= ==, and a number: fallback_rate < 5%.",
            line=line,
        )
    threshold = _number(match[3]) / (100 if match[4] == "%" else 1)
    metric = re.sub(r" ?([\[=]) ?| (?=\]$)", r"\1", match[1]) if match[1][-1] == "]" else match[1]
    return Target(text, metric, _COMPARATORS[match[2]], float(threshold), line)


def parse_field(name: str, text: str) -> FieldSpec:
    """`text`, `number`, `number 1..10`, `boolean` or `list`."""
    word, _, bounds = " ".join(text.lower().split()).partition(" ")
    if word not in _KINDS:
        hint = suggest(word, dict.fromkeys(_KINDS.values()))
        raise PoncifError(f"The field '{name}' has an unknown type, '{word}'.", hint=hint)
    if not bounds:
        return FieldSpec(name, _KINDS[word])
    if _KINDS[word] != "number":
        hint = f"To limit a length, add a target such as {name}.length.max < 150."
        raise PoncifError(f"The field '{name}' is no number, so it takes no range.", hint=hint)
    return FieldSpec(name, "number", *parse_range(bounds))


def parse_range(text: str) -> tuple[float | None, float | None]:
    """`1..10`; either end may be left open."""
    text = " ".join(text.split())
    # Without the space, `..10` could be read as a dot and `.10`, and `-5` as "up to 5".
    match = _RANGE.fullmatch(
        text.replace("...", "..").replace("..", ".. ", 1).replace("  ", " ").strip()
    )
    if match and (".." in text or all(match.groups())) and any(match.groups()):
        low, high = (None if end is None else float(_number(end)) for end in match.groups())
        if low is None or high is None or low < high:
            return low, high
    raise PoncifError(f"Cannot read the range '{text}'.", hint="Write it low to high: 1..10.")


def parse_budget(text: str) -> Budget:
    """`2` or `$2` is dollars; `500 calls` is calls."""
    match = _BUDGET.fullmatch(" ".join(text.lower().split()))
    if match and match[2]:
        return Budget(int(re.sub(r"\D", "", match[2])), "calls")
    if match and (dollars := _number(match[1])) >= 0:
        return Budget(float(dollars), "dollars")
    hint = "Write dollars, as 2 or $2, or a number of calls, as 500 calls."
    raise PoncifError(f"Cannot read the budget '{text}'.", hint=hint)


def _number(text: str) -> Decimal:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        hint = f"Write {text.replace(',', '')} or {text.replace(',', '.')}."
        raise PoncifError(f"'{text}' can be read in two ways.", hint=hint)
    return Decimal(text.replace(",", "."))
