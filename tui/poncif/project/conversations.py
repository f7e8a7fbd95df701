"""Reads a recorded conversation from a cell, in Anthropic's or OpenAI's layout."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from poncif.errors import PoncifError, suggest
from poncif.project.columns import find_column, label_column
from poncif.project.tables import Table
from poncif.project.values import as_text, is_blank
from poncif.reading.cells import structure_in
from poncif.records import Message, Part, ToolCall, ToolResult

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "tool": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
}
_OPENING = re.compile(r"""\s*\[\s*\{\s*["'](?:role|content)["']\s*:""")
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_THINKING_BLOCKS = ("thinking", "redacted_thinking")


@dataclass(frozen=True, slots=True)
class Conversation:
    system: str
    messages: tuple[Message, ...]
    """They alternate, and the first and last are the user's."""
    reply: Message | None
    """The closing assistant turn, which is expected and never sent."""

    @property
    def last_words(self) -> str:
        """What the user wrote last, which stands for the case in a list."""
        written = (turn.text for turn in reversed(self.messages) if turn.role == "user")
        return next(filter(None, written), "")

    @property
    def has_calls(self) -> bool:
        return any(isinstance(part, ToolCall) for turn in self.messages for part in turn.parts)

    @property
    def expected(self) -> Any:
        """The closing turn as an `expected` cell: the tool that it calls, or else its text."""
        if self.reply is None:
            return ""
        calls = [part for part in self.reply.parts if isinstance(part, ToolCall)]
        return calls[0].name if calls else self.reply.text


def find_conversation(table: Table, names: Iterable[str]) -> str:
    """The first of the named columns that holds turns; empty if none does."""
    for column in filter(None, (find_column(name, table.columns) for name in names)):
        place = table.columns[column]
        if any(_starts_as_turns(row[place]) or holds_turns(row[place]) for row in table.rows):
            return column
    return ""


def with_conversations(
    table: Table, column: str, ids: Sequence[str]
) -> tuple[Table, list[Conversation]]:
    """Each row's conversation, and the table with closing turns where nothing else is expected."""
    if not column:
        return table, []
    conversations, place = [], table.columns[column]
    for case_id, row, line in zip(ids, table.rows, table.lines, strict=True):
        try:
            conversations.append(read_conversation(row[place]))
        except PoncifError as error:
            error.line, error.message = line, f"Case {case_id}: {error.message}"
            raise
    if not any(conversation.reply for conversation in conversations):
        return table, conversations
    label = label_column(table.columns)
    header = table.header if label else [*table.header, "expected"]
    rows = [list(row) if label else [*row, ""] for row in table.rows]
    place = header.index(label or "expected")
    for row, conversation in zip(rows, conversations, strict=True):
        if is_blank(row[place]):
            row[place] = conversation.expected
    return replace(table, header=header, rows=rows), conversations


def holds_turns(cell: Any) -> bool:
    """Whether the cell is a list of objects with a `role`, or the JSON text of one."""
    if isinstance(cell, str) and not (cell.lstrip().startswith("[") and "role" in cell):
        return False
    turns = structure_in(cell)
    return isinstance(turns, list) and any(map(_is_turn, turns))


def _is_turn(item: Any) -> bool:
    return isinstance(item, dict) and "role" in item and bool({"content", "tool_calls"} & set(item))


def read_conversation(cell: Any) -> Conversation:
    """Turns in a row from one side become one turn. A plain text is the user's only turn."""
    if not holds_turns(cell):
        _refuse_broken(cell)
        return Conversation("", (Message("user", (as_text(cell),)),), None)
    system: list[str] = []
    messages: list[Message] = []
    for number, turn in enumerate(structure_in(cell), 1):
        try:
            _add(turn, system, messages)
        except PoncifError as error:
            error.message = f"Turn {number} of the conversation {error.message}"
            raise
    reply = messages.pop() if messages and messages[-1].role == "assistant" else None
    if not messages:
        raise PoncifError("The conversation has no user turn.", hint="Add one.")
    _check_calls(messages)
    return Conversation("\n\n".join(system), tuple(messages), reply)


def _starts_as_turns(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_OPENING.match(cell))


def _refuse_broken(cell: Any) -> None:
    """Sent as text, a damaged conversation would show the model its closing turn."""
    if isinstance(cell, list | dict) or _starts_as_turns(cell):
        hint = 'Write it as JSON: [{"role": "user", "content": "…"}].'
        raise PoncifError("The conversation is not a list of turns.", hint=hint)


def _add(turn: Any, system: list[str], messages: list[Message]) -> None:
    if not isinstance(turn, dict) or "role" not in turn:
        raise PoncifError("has no role.", hint='Write it as {"role": "user", "content": "…"}.')
    typed = as_text(turn["role"]).strip().lower()
    if (role := _ROLES.get(typed)) is None:
        hint = suggest(typed, ("user", "assistant", "system", "tool"))
        raise PoncifError(f"has the unknown role '{typed}'.", hint=hint)
    parts = (_result(turn, "tool_call_id"),) if typed == "tool" else tuple(_parts(turn))
    misplaced = ToolResult if role == "assistant" else ToolCall
    if any(isinstance(part, misplaced) for part in parts):
        hint = "A call is the assistant's, and its result the user's."
        raise PoncifError("holds the other side's part of a tool call.", hint=hint)
    if role == "system":
        if messages:
            raise PoncifError("is a system turn.", hint="Move it to the start.")
        system.extend(part for part in parts if isinstance(part, str))
    elif not parts:
        raise PoncifError("is empty.", hint="Give it a `content`, or remove it.")
    elif not messages and role == "assistant":
        hint = "Remove it, or put a user turn before it."
        raise PoncifError("is the assistant's, and the user must speak first.", hint=hint)
    elif messages and messages[-1].role == role:
        messages[-1] = Message(role, messages[-1].parts + parts)
    else:
        messages.append(Message(role, parts))


def _parts(turn: dict[str, Any]) -> Iterator[Part]:
    for block in _blocks(turn.get("content")):
        kind = block.get("type", "text")
        if kind == "tool_use":
            yield _call(block.get("id"), block.get("name"), block.get("input"))
        elif kind == "tool_result":
            yield _result(block, "tool_use_id")
        elif kind not in _THINKING_BLOCKS and (text := _text(block)).strip():
            yield text
    for call in _blocks(turn.get("tool_calls")):
        function = call["function"] if isinstance(call.get("function"), dict) else call
        arguments = function.get("arguments", function.get("args"))
        yield _call(call.get("id"), function.get("name"), arguments)


def _blocks(content: Any) -> list[dict[str, Any]]:
    if not isinstance(content, list):
        return [] if content is None else [{"text": content}]
    return [block if isinstance(block, dict) else {"text": block} for block in content]


def _text(block: dict[str, Any]) -> str:
    if (kind := block.get("type", "text")) not in _TEXT_BLOCKS or "text" not in block:
        hint = "A turn holds text and tool calls. Give an image or a file a column of its own."
        raise PoncifError(f"holds a part of the type '{kind}', with no text.", hint=hint)
    return as_text(block["text"])


def _call(call_id: Any, name: Any, arguments: Any) -> ToolCall:
    arguments = structure_in(arguments) or {}
    if not (name and isinstance(name, str) and isinstance(arguments, dict)):
        hint = "Give it a `name`, and a JSON object for its arguments."
        raise PoncifError("holds a tool call that cannot be read.", hint=hint)
    return ToolCall(name, as_text(arguments), as_text(call_id))


def _result(block: dict[str, Any], id_key: str) -> ToolResult:
    content = block.get("content")
    blocks = _blocks(content)
    # A tool often gives back a list of records, which are no blocks.
    is_data = not any("type" in each and "text" in each for each in blocks)
    text = as_text(content) if is_data else "\n".join(map(_text, blocks))
    return ToolResult(as_text(block.get(id_key)), text, block.get("is_error") is True)


def _check_calls(messages: list[Message]) -> None:
    """Both APIs want each call answered at the start of the next turn."""
    waiting: list[str] = []
    for message in messages:
        results = [part.call_id for part in message.parts if isinstance(part, ToolResult)]
        leading = all(isinstance(part, ToolResult) for part in message.parts[: len(results)])
        if sorted(results) != sorted(waiting) or not leading or "" in waiting:
            ids = json.dumps(sorted({*results, *waiting}))
            raise PoncifError(
                f"The conversation's tool calls and results do not pair up: {ids}.",
                hint="Give each call an `id`, and follow it at once with a result that names it.",
            )
        waiting = [part.id for part in message.parts if isinstance(part, ToolCall)]
