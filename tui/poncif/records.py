"""The plain records that pass between files, backends, the store and analysis."""

import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

Task = Literal["classify", "multilabel", "match", "generate"]
Stop = Literal["end", "cut_off", "refused", "error"]
Comparator = Literal["<", "<=", ">", ">=", "=="]

NO_CALL = "none"
"""With `tools`, the label of an answer that calls none of them."""
BOOKKEEPING = frozenset({"source", "note", "notes"})
"""The columns that are about a case, and no part of its input."""

_COMPARATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
}


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that a cell names."""

    source: str
    """Its absolute path."""
    kind: Literal["text", "pdf", "image"]
    text: str = ""
    """A text file's contents."""
    digest: str = ""
    """Of a PDF's bytes."""
    cell: Any = ""
    """What named it, as typed."""


class Header(NamedTuple):
    """The columns of a cases file, whatever any prompt makes of them."""

    names: Sequence[str] = ()
    main: str = ""
    """The `text` or `input` column, or else the one with the most text."""
    wrapped: Sequence[str] = ()
    """Those that the file holds under one key, as in `{"item": {…}}`."""
    wrapper: str = ""
    """That key."""
    encoding: str = "utf-8"


@dataclass(frozen=True, slots=True)
class Case:
    """One row of a cases file."""

    id: str
    """What the user sees: the `id` column, or the row's number from 1."""
    key: str
    """Unique in its file, and unchanged by sorting, inserting rows or relabelling."""
    text: str
    """The case's input: its main text column, or empty when it has only an image."""
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """The columns that a template may use. One such as `answer` is sent only if it does."""
    images: Mapping[str, str] = field(default_factory=dict)
    """Column → absolute path or URL."""
    expected: tuple[str, ...] = ()
    """Accepted labels or values, the main one first; for `multilabel`, all that are wanted."""
    votes: Mapping[str, str] = field(default_factory=dict)
    """Column → label, for `label_a`, `label_b`, …"""
    line: int = 0
    meta: Mapping[str, Any] = field(default_factory=dict)
    """The columns that never reach the model, as typed: for scorers and for people."""
    files: Mapping[str, Attachment] = field(default_factory=dict)
    """Column → the file that it names. A text file's contents stand in the cell's place."""
    conversation: str = ""
    """The column that is sent as turns. `inputs` holds its transcript, less any closing reply."""
    header: Header = field(default=Header(), compare=False, repr=False)
    cells: Sequence[Any] = field(default=(), compare=False, repr=False)
    wanted: Any = None
    """What is expected, as typed: a label, a list, a value, an object or a reference text."""

    @property
    def row(self) -> dict[str, Any]:
        """Every column in the file's order, whatever its role, and a conversation as typed."""
        pairs = zip(self.header.names, self.cells, strict=False)
        return {name: cell for name, cell in pairs if name} or dict(self.inputs)


@dataclass(frozen=True, slots=True)
class FieldSpec:
    """A field that a JSON answer must have. Nested names are dotted."""

    name: str
    kind: Literal["text", "number", "boolean", "list"]
    low: float | None = None
    high: float | None = None

    @property
    def holds_text(self) -> bool:
        return self.kind in ("text", "list")


@dataclass(frozen=True, slots=True)
class Target:
    """A goal such as `score.variance > 2.0`."""

    text: str
    metric: str
    comparator: Comparator
    threshold: float
    line: int | None = None

    def holds(self, value: float) -> bool:
        # Rounded, so that a sum's last bit never decides `>= 0.3`.
        return bool(_COMPARATORS[self.comparator](round(value, 12), self.threshold))


@dataclass(frozen=True, slots=True)
class Generation:
    """The model and its settings."""

    model: str
    """`claude:sonnet`, `local`, `cmd:./app`, …"""
    endpoint: str = ""
    """Names the server, without credentials, so that two servers never share answers."""
    effort: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    prefill: str | None = None
    tools: str = ""
    """JSON text: a list of `{name, description, input_schema}`. Read it as `Request.tools`."""
    schema: str = ""
    """JSON text of the answer's JSON Schema. Its keys keep their order, which models follow."""
    params: str = ""
    """JSON text of an object whose members an HTTP backend adds to the request's body."""
    image_size: int | None = None
    """The longest side of an image, in pixels, when it is not the default."""
    program: str = ""
    """For `cmd:`, a digest of the files that its answers rest on."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """What makes a version: all that the model is sent, apart from the case."""

    template: str
    system: str
    generation: Generation
    inputs: tuple[str, ...] = ()
    """The columns that make the last message, or the conversation, in place of placeholders."""
    files: tuple[str, ...] = ()
    """The columns of paths. One that has no placeholder opens the last message."""
    outdated: bool = False
    """0.1.0 made other requests of it than today's, so a run of the same text is a new version."""

    @property
    def wording(self) -> str:
        return wording_of(self.system, self.template)


def wording_of(system: str, template: str) -> str:
    """The system prompt and the template, as one text."""
    return "\n\n".join(filter(None, (system, template)))


@dataclass(frozen=True, slots=True)
class Image:
    """An image that is checked, upright and small enough to send."""

    digest: str
    """Of the source's bytes, so a changed picture is a new request."""
    media_type: str
    path: Path
    """Where the bytes to send are."""
    source: str
    """The path or URL in the cases file."""


@dataclass(frozen=True, slots=True)
class Document:
    """A PDF."""

    digest: str
    """Of its bytes, so a changed file is a new request."""
    path: Path
    """Where the bytes to send are."""
    source: str
    """The path in the cases file."""
    media_type: str = "application/pdf"


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that the model is offered. It is never run."""

    name: str
    input_schema: dict[str, Any]
    description: str = ""
    strict: bool | None = None


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call that the model asks for: its answer, or part of an earlier assistant turn."""

    name: str
    arguments: str
    """JSON text, as the model wrote it. In an earlier turn, always that of an object."""
    id: str = ""
    """In an earlier turn, what its `ToolResult` refers to."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What a recorded call gave back. It opens the user turn that follows the call."""

    call_id: str
    text: str
    is_error: bool = False


Part = str | Image | Document | ToolCall | ToolResult


@dataclass(frozen=True, slots=True)
class Message:
    """One turn of a conversation."""

    role: Literal["user", "assistant"]
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "\n".join(part for part in self.parts if isinstance(part, str))


@dataclass(frozen=True, slots=True)
class Request:
    """One call to a model. Its messages alternate, and the first and last are the user's."""

    system: str
    messages: tuple[Message, ...]
    generation: Generation

    @classmethod
    def single(cls, system: str, parts: tuple[Part, ...], generation: Generation) -> "Request":
        """A request of one user message."""
        return cls(system, (Message("user", parts),), generation)

    @property
    def parts(self) -> list[Part]:
        """Those of all its messages, in order."""
        return [part for message in self.messages for part in message.parts]

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)

    @property
    def images(self) -> list[Image]:
        return [part for part in self.parts if isinstance(part, Image)]

    @property
    def documents(self) -> list[Document]:
        return [part for part in self.parts if isinstance(part, Document)]

    @property
    def tools(self) -> list[Tool]:
        return [Tool(**tool) for tool in json.loads(self.generation.tools or "[]")]

    @property
    def schema(self) -> dict[str, Any] | None:
        return json.loads(self.generation.schema) if self.generation.schema else None

    @property
    def params(self) -> dict[str, Any]:
        return json.loads(self.generation.params) if self.generation.params else {}


@dataclass(frozen=True, slots=True)
class Answer:
    """What came back, untouched. With a prefill, `text` starts with it."""

    text: str
    stop: Stop = "end"
    detail: str = ""
    """Why it is an error, a refusal or cut off."""
    duration: float = 0.0
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost: float | None = None
    model: str = ""
    """The model that answered, as the backend names it."""
    reasoning: str = ""
    """Thinking that came in a field of its own. Thinking written inline stays in `text`."""
    tool_calls: tuple[ToolCall, ...] = ()


@dataclass(frozen=True, slots=True)
class Rating:
    """A person's thumb up or down on one answer."""

    up: bool
    note: str = ""
    """Only a colleague's imported rating has one. Your own note is on the `Result`."""
