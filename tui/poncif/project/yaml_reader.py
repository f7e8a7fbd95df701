"""YAML with scalars as typed, the line of every value, and bounds on depth and aliases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.values import number_as_typed, too_deep, too_many

Location = tuple[str | int, ...]

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {"true": True, "false": False, "null": None, "~": None}
_NO_BREAK_SPACE = re.compile("(?:^ *-?|:)\xa0")
_QUOTE_IT = "Put quotes around a value that holds ': ' or starts with one of { [ * & % @ > `."


@dataclass(slots=True)
class YamlDocument:
    value: Any = None
    lines: dict[Location, int] = field(default_factory=dict)

    def line_of(self, *location: str | int) -> int | None:
        """The line of a value, or else of the nearest one around it."""
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location)


def read_yaml(text: str, *, first_line: int = 1, typed: bool = False) -> YamlDocument:
    """Every scalar is text; with `typed`, those that print as typed are numbers or booleans."""
    try:
        return _Builder(yaml.parse(text, LOADER), first_line, typed).document()
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed far below the line that opens it.
        unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        line = first_line + (mark.line if mark else 0)
        if "nesting depth" in (error.problem or ""):
            raise too_deep(line) from None
        hint = _hint(text.split("\n")[max(line - first_line - 1, 0) : line - first_line + 1])
        raise PoncifError(f"Invalid YAML: {error.problem}.", hint=hint, line=line) from None
    except (yaml.YAMLError, UnicodeError):
        odd = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = first_line + text.count("\n", 0, odd.start() if odd else 0)
        message = "Invalid YAML: a control character."
        raise PoncifError(message, hint="Delete it.", line=line) from None


def _hint(lines: list[str]) -> str:
    """For a fault on the last of these lines."""
    if any("\t" in line for line in lines[-1:]):
        return "Indent with spaces, not tabs."
    if any(_NO_BREAK_SPACE.search(line) for line in lines):
        return "Replace the no-break space here, or on the line above, with a plain one."
    return _QUOTE_IT


class _Builder:
    def __init__(self, events: Iterator[Any], first_line: int, typed: bool) -> None:
        self._events = events
        self._first_line = first_line
        self._typed = typed
        self._lines: dict[Location, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = self._aliased = self._deepest = 0

    def document(self) -> YamlDocument:
        roots: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if roots:
                    raise self._error(event, "A second YAML document starts here.", "Keep one.")
                roots.append(self._value(event, ()))
        return YamlDocument(roots[0] if roots else None, self._lines)

    def _value(self, event: Any, location: Location) -> Any:
        self._lines.setdefault(location, self._first_line + event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, len(location))
        size_before, deepest_before = self._size, self._deepest
        self._deepest = self._within_depth(event, len(location))
        self._size += 1
        if len(self._lines) > limits.YAML_VALUES:
            raise too_many(f"{limits.YAML_VALUES:,} YAML values")
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, len(location))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*location, n)) for n, item in enumerate(self._children())]
        else:
            value = self._mapping(location)
        if event.anchor:
            height = self._deepest - len(location)
            self._anchors[event.anchor] = (value, self._size - size_before, height)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any, depth: int) -> Any:
        text = event.value
        self._size += len(text) // 100
        if event.style:
            return text
        if self._typed and text:
            return _WORDS[text] if text in _WORDS else number_as_typed(text)
        # `system: null` unsets a key, but `null` in a list of labels is a label.
        return None if not text or (depth == 1 and text in ("null", "~")) else text

    def _mapping(self, location: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key in self._children():
            line = self._first_line + key.start_mark.line
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "Invalid YAML: a key must be plain text.", _QUOTE_IT)
            if key.value in own:
                raise self._error(key, f"The key '{key.value}' is written twice.", "Keep one.")
            self._lines[*location, key.value] = line
            own[key.value] = self._value(next(self._events), (*location, key.value))
        merged = own.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if isinstance(defaults, dict):
                own = defaults | own
        return own

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"Invalid YAML: no anchor '{event.anchor}'.", _QUOTE_IT)
        value, size, height = self._anchors[event.anchor]
        self._deepest = max(self._deepest, self._within_depth(event, depth + height))
        self._size += size
        self._aliased += size
        if self._aliased > limits.ALIASED_VALUES:
            message = f"YAML aliases expand to over {limits.ALIASED_VALUES:,} values."
            raise self._error(event, message, "Use fewer aliases.")
        return value

    def _within_depth(self, event: Any, depth: int) -> int:
        if depth > limits.NESTING:
            raise too_deep(self._first_line + event.start_mark.line)
        return depth

    def _error(self, event: Any, message: str, hint: str) -> PoncifError:
        return PoncifError(message, hint=hint, line=self._first_line + event.start_mark.line)
