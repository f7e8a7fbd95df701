"""Tool calls as an answer: which tool, and whether its arguments are valid and as recorded."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from poncif.reading.json_finder import find_object
from poncif.reading.matching import same_value
from poncif.reading.reading import NOT_A_LABEL, Reading
from poncif.reading.spelling import label_key
from poncif.records import NO_CALL, Answer, FieldSpec, ToolCall
from poncif.scoring.conformity import schema_fault
from poncif.scoring.fields import ShapeError
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Score, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Scoring
from poncif.text import one_line

EXPECTED_CALLS = "expected calls"
"""In `Case.meta`: those of a conversation's closing turn, as a list of `{name, arguments}`."""
_VALID = "valid_calls"
_AS_RECORDED = "recorded_calls"
_PASSED = Score(1.0, True)


class Calls(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        super().__init__(scoring)
        tools = json.loads(scoring.tools)
        self._schemas = {tool["name"]: json.dumps(tool["input_schema"]) for tool in tools}

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.tools else []

    def metrics(self, fields: Sequence[FieldSpec]) -> Iterator[MetricSpec]:
        yield rate(_VALID, 1, "quality")
        yield rate(_AS_RECORDED, 1, "quality")

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        scores = {}
        if calls := result.answer.tool_calls:
            fault = next(filter(None, map(self._fault, calls)), "")
            scores[_VALID] = Score(0.0, False, reason=fault) if fault else _PASSED
        if recorded := result.case.meta.get(EXPECTED_CALLS):
            scores[_AS_RECORDED] = _against(recorded, calls)
        return scores

    def _fault(self, call: ToolCall) -> str:
        if call.name not in self._schemas:
            return f"'{call.name}' is not one of the tools"
        if (arguments := _arguments(call)) is None:
            return f"{call.name}: the arguments are no JSON object"
        fault = schema_fault(arguments, self._schemas[call.name])
        return f"{call.name}: {fault.message}" if fault else ""


def _against(recorded: Sequence[Mapping[str, Any]], calls: Sequence[ToolCall]) -> Score:
    """The same calls in any order, with values compared as expected values are."""
    left = list(calls)
    # A call may hold more arguments than the recorded one, so the fullest is matched first.
    for wanted in sorted(recorded, key=lambda call: -len(call["arguments"])):
        named = (call for call in left if call.name == wanted["name"])
        twin = next((c for c in named if same_value(_arguments(c), wanted["arguments"])), None)
        if twin is None:
            call = f"{wanted['name']}({json.dumps(wanted['arguments'], ensure_ascii=False)})"
            return Score(0.0, False, reason=f"lacks {one_line(call, 200)}")
        left.remove(twin)
    return Score(0.0, False, reason=f"also calls {left[0].name}") if left else _PASSED


def _arguments(call: ToolCall) -> dict[str, Any] | None:
    """None unless they are strictly an object, as the program that runs the tool would need."""
    text = call.arguments.strip() or "{}"
    try:
        if not isinstance(value := json.loads(text), dict):
            return None
    except (ValueError, RecursionError):
        return None
    # The finder bounds depth and numbers, as for any other answer.
    return find_object(text, value) if value else value


def arguments_of(calls: Sequence[ToolCall]) -> dict[str, Any]:
    """The first call's, which are the answer's fields. Raises `ShapeError`."""
    if (arguments := _arguments(calls[0])) is None:
        raise ShapeError("broken arguments")
    return arguments


def tool_labels(scoring: Scoring) -> dict[str, str]:
    """A tool's name, or `none` → its label. Empty when the labels are not those of tools."""
    if not scoring.tools:
        return {}
    labels = {label_key(label): label for label in scoring.labels}
    names = [tool["name"] for tool in json.loads(scoring.tools)]
    found = {name: labels[label_key(name)] for name in names if label_key(name) in labels}
    return found and found | {NO_CALL: labels.get(NO_CALL, NO_CALL)}


def read_calls(result: Result, labels: Mapping[str, str]) -> Reading:
    """Of parallel calls, one that is not expected decides: the right one does not excuse it."""
    names = [call.name for call in result.answer.tool_calls]
    if not names:
        return Reading(labels[NO_CALL], "no tool is called", exact=True)
    name = next((n for n in names if labels.get(n) not in result.case.expected), names[0])
    if name not in labels or name == NO_CALL:
        return Reading(None, NOT_A_LABEL, name)
    how = "the tool called" if len(names) == 1 else f"one of {len(names)} calls"
    return Reading(labels[name], how, exact=True)
