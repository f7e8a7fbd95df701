"""An answer's fields: held to those declared or discovered, and measured."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from poncif.records import FieldSpec
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Role, Statistic
from poncif.scoring.scorer import Scorer

_NUMBER_IN_QUOTES = re.compile(r" *[-+]?[0-9]{1,15}(?:\.[0-9]+)? *")
_LONE_MARKS = frozenset([*"!?:;«»-–—…*•/&", "..."])
_LARGEST_NUMBER = 1e100  # its square, and so a variance, is still finite
_MOST_DISCOVERED = 40
_LENGTH = ".length"
_WORDS = ".words"
_OF_WORDS: tuple[Statistic, ...] = ("mean", "max")
_OF_LENGTHS: tuple[Statistic, ...] = ("mean", "max", "p95")
_OF_NUMBERS: tuple[Statistic, ...] = ("mean", "variance", "min", "max")
_SUMMED_UP_NUMBERS = 2


class ShapeError(Exception):
    """The answer is not the declared shape. The message is the same for the same fault."""


class Fields(Scorer):
    """Each text's length in characters and in words, and each number."""

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        numbers = [field.name for field in fields if field.kind == "number"]
        main = [*numbers[:_SUMMED_UP_NUMBERS], *text_fields(fields)[:1]]
        for field in fields:
            score = score_of(field)
            sums_up = field.name in main and self.scoring.task == "generate"
            for statistic in _OF_LENGTHS if field.holds_text else _OF_NUMBERS:
                role: Role = "summary" if sums_up and statistic == "mean" else "detail"
                yield MetricSpec(f"{score}.{statistic}", f".{score}", statistic, role=role)
            words = field.name + _WORDS
            for statistic in _OF_WORDS if field.holds_text else ():
                yield MetricSpec(f"{words}.{statistic}", f".{words}", statistic)

    def omits(self, score: str, results: Sequence[Result]) -> int:
        valid = [result for result in results if result.status == "ok"]
        return self.values(score, valid).count(None)

    def values(self, score: str, results: Sequence[Result]) -> list[float | None]:
        # The dot in front keeps a field apart from a score of the same name, such as `label`.
        name = score.removeprefix(".")
        text = measured_field(name)
        if text != name and not any(name in result.fields for result in results):
            measure = length_of if name.endswith(_LENGTH) else _words_of
            return [measure(result, text) for result in results]
        return [number_of(result, name) for result in results]


def score_of(field: FieldSpec) -> str:
    """What is measured of a field: `score`, or `roast.length`."""
    return field.name + _LENGTH if field.holds_text else field.name


def measured_field(score: str) -> str:
    """`roast`, for `roast.length` and `roast.words`."""
    return score.rpartition(".")[0] if score.endswith((_LENGTH, _WORDS)) else score


def fields_of(results: Sequence[Result], declared: tuple[FieldSpec, ...]) -> tuple[FieldSpec, ...]:
    return declared or _discover_fields(results) or (FieldSpec("text", "text"),)


def flatten(value: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted names."""
    flat: dict[str, Any] = {}
    for name, item in value.items():
        if isinstance(item, dict) and item:
            flat |= flatten(item, f"{prefix}{name}.")
        else:
            flat[prefix + name] = item
    return flat


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and abs(value) < _LARGEST_NUMBER


def conform(fields: Mapping[str, Any], specs: Iterable[FieldSpec]) -> dict[str, Any]:
    """`fields` with each declared one in its declared type, or `ShapeError`."""
    conformed = dict(fields)
    for spec in specs:
        conformed[spec.name] = _conformed(fields.get(spec.name), spec)
    return conformed


def _conformed(value: Any, spec: FieldSpec) -> Any:
    if value is None:
        raise ShapeError(f"no field '{spec.name}'")
    if spec.kind == "text" and isinstance(value, str):
        return value
    if spec.kind == "number":
        return _in_range(value, spec)
    if spec.kind == "text" and is_number(value) and not isinstance(value, bool):
        return str(value)
    if spec.kind == "boolean" and isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if not isinstance(value, {"text": str, "boolean": bool, "list": list}[spec.kind]):
        wanted = {"text": "text", "boolean": "true or false", "list": "a list"}[spec.kind]
        raise ShapeError(f"'{spec.name}' is not {wanted}")
    return value


def _unquoted(value: Any) -> Any:
    if isinstance(value, str) and _NUMBER_IN_QUOTES.fullmatch(value):
        return float(value) if "." in value else int(value)
    return value


def _in_range(value: Any, spec: FieldSpec) -> float:
    value = _unquoted(value)
    if isinstance(value, bool) or not is_number(value):
        raise ShapeError(f"'{spec.name}' is not a number")
    low = -math.inf if spec.low is None else spec.low
    high = math.inf if spec.high is None else spec.high
    if not low <= value <= high:
        raise ShapeError(f"'{spec.name}' is out of range")
    number: float = value
    return number


def _discover_fields(results: Sequence[Result]) -> tuple[FieldSpec, ...]:
    """The fields that the answers have, each in its commonest type, in order of appearance."""
    seen: dict[str, dict[type, int]] = {}
    for result in results:
        if result.status == "ok":
            for name, value in result.fields.items():
                counts = seen.setdefault(name, {})
                # `"score": "7"` is a number, but a plain answer is always text.
                kind = type(value if name == "text" else _unquoted(value))
                counts[kind] = counts.get(kind, 0) + 1
    common = set(sorted(seen, key=lambda name: -sum(seen[name].values()))[:_MOST_DISCOVERED])
    specs = (_spec_for(name, counts) for name, counts in seen.items() if name in common)
    return tuple(filter(None, specs))


def _spec_for(name: str, counts: Mapping[type, int]) -> FieldSpec | None:
    tally = {
        FieldSpec(name, "text"): counts.get(str, 0),
        FieldSpec(name, "number"): counts.get(int, 0) + counts.get(float, 0),
        FieldSpec(name, "boolean"): counts.get(bool, 0),
        FieldSpec(name, "list"): counts.get(list, 0),
    }
    spec = max(tally, key=tally.__getitem__)
    return spec if tally[spec] else None


def text_fields(specs: Sequence[FieldSpec]) -> list[str]:
    return [spec.name for spec in specs if spec.holds_text]


def text_of(result: Result, name: str) -> str | None:
    """A valid answer's text field; a list of texts is one item a line."""
    value = result.fields.get(name) if result.status == "ok" else None
    if isinstance(value, list):
        return "\n".join(item for item in value if isinstance(item, str))
    return value if isinstance(value, str) else None


def length_of(result: Result, name: str) -> float | None:
    text = text_of(result, name)
    return None if text is None else len(text)


def _words_of(result: Result, name: str) -> float | None:
    """A mark that stands alone, as French sets `!` and `:`, is no word."""
    if (text := text_of(result, name)) is None:
        return None
    pieces = text.split()
    if _LONE_MARKS.isdisjoint(pieces):
        return len(pieces)
    return len(pieces) - sum(map(_LONE_MARKS.__contains__, pieces))


def number_of(result: Result, name: str) -> float | None:
    """A valid answer's number field; true and false are 1 and 0."""
    value = result.fields.get(name) if result.status == "ok" else None
    if isinstance(value, str):
        value = _unquoted(value)
    return float(value) if value is not None and is_number(value) else None
