"""Sets and removes keys in valid YAML text, and keeps its comments and layout."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from poncif.project.files import Decoded
from poncif.project.tables.structured import key_for
from poncif.project.yaml_reader import LOADER

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NOT_IN_FLOW = re.compile(r"[,\[\]{}?:]")
_UNSAFE_IN_QUOTES = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(slots=True)
class Node:
    start: int
    end: int
    column: int
    text: str = ""
    """A scalar's value."""
    style: str = ""
    """A scalar's quote, `|` or `>`; `flow` for a collection in brackets."""
    is_mapping: bool = False
    children: list["Node"] = field(default_factory=list)
    """A list's items, or a mapping's keys and values in turn."""

    def pair(self, name: str) -> tuple["Node", "Node"] | None:
        keys, values = self.children[::2], self.children[1::2]
        pairs = {key.text: (key, value) for key, value in zip(keys, values, strict=True)}
        return pairs.get(key_for(name, pairs) or "")


def outline(text: str) -> Node | None:
    """Where each value stands. None when there are only comments."""
    events = yaml.parse(text, LOADER)
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return _node(first, events, text) if first else None


def _node(event: Any, events: Iterator[Any], text: str) -> Node:
    node = Node(event.start_mark.index, event.end_mark.index, event.start_mark.column)
    if isinstance(event, yaml.ScalarEvent):
        node.text, node.style = event.value, event.style or ""
        node.end = node.start + len(text[node.start : node.end].rstrip())
    elif isinstance(event, yaml.CollectionStartEvent):
        node.is_mapping = isinstance(event, yaml.MappingStartEvent)
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            node.children.append(_node(inner, events, text))
        closing: Any = inner.end_mark
        node.style = "flow" if event.flow_style else ""
        node.end = closing.index if event.flow_style else node.children[-1].end
    return node


def written(value: Any, *, flow: bool = False, quote: str = "") -> str:
    """On one line, and bare where every YAML reader would take it for the same text."""
    if isinstance(value, list):
        return f"[{', '.join(written(item, flow=True) for item in value)}]"
    if isinstance(value, str) and value.isprintable():
        if quote == "'":
            return "'" + value.replace("'", "''") + "'"
        bare = yaml.safe_dump([value], allow_unicode=True, width=2**30) == f"- {value}\n"
        if bare and quote != '"' and not (flow and _NOT_IN_FLOW.search(value)):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_QUOTES.sub(lambda odd: f"\\u{ord(odd[0]):04x}", quoted)


def with_pair(file: Decoded, mapping: Node, name: str, value: str) -> str:
    """`value` is YAML. The key keeps its place and its comment, or else comes last."""
    if pair := mapping.pair(name):
        key, old = pair
        end = old.end
        if "\n" in value:  # a comment after a block of text would become part of it
            end = line_end(file.raw, end)
            value = value.replace("\n", file.raw[old.end : end] + "\n", 1)
        return file.spliced(key.end, end, f": {value}")
    last = mapping.children[-1]
    if mapping.style == "flow":
        return file.spliced(last.end, last.end, f", {written(name, flow=True)}: {value}")
    end = line_end(file.raw, last.end)
    return file.spliced(end, end, f"\n{' ' * mapping.children[0].column}{written(name)}: {value}")


def line_end(text: str, position: int) -> int:
    rest = _REST_OF_LINE.match(text, position)
    return rest.end() if rest else position
