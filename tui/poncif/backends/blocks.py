"""Messages as Anthropic's API spells them, which `anthropic:`, `claude:` and `cmd:` share."""

import base64
import json
from typing import Any

from poncif.backends.protocol import CallError
from poncif.records import Document, Image, Message, Part, Request, ToolCall, ToolResult

Json = dict[str, Any]

BLANK = "The message is empty. Give this case a text or an image."


def is_blank(request: Request) -> bool:
    """Whether one of its messages holds nothing."""
    return not all(_filled(message) for message in request.messages)


def turns(request: Request) -> list[Json]:
    """The API refuses blank text, and the Claude CLI would send "(no content)" in its place."""
    if is_blank(request):
        raise CallError("rejected", BLANK)
    return [
        {"role": message.role, "content": [content_block(part) for part in _filled(message)]}
        for message in request.messages
    ]


def content_block(part: Part) -> Json:
    match part:
        case str():
            return {"type": "text", "text": part}
        case Image() | Document():
            source = {"type": "base64", "media_type": part.media_type, "data": encoded(part)}
            return {"type": _noun(part), "source": source}
        case ToolCall():
            arguments = json.loads(part.arguments)
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": arguments}
        case ToolResult():
            block: Json = {"type": "tool_result", "tool_use_id": part.call_id, "content": part.text}
            return block | {"is_error": True} if part.is_error else block


def encoded(file: Image | Document) -> str:
    """Its bytes in base 64."""
    try:
        return base64.b64encode(file.path.read_bytes()).decode()
    except OSError as error:
        message = f"Cannot read the {_noun(file)} {file.source}: {error.strerror}."
        raise CallError("rejected", message) from error


def arguments_text(arguments: object) -> str:
    """A call's arguments as JSON text, whether they came as that, as an object or not at all."""
    if isinstance(arguments, str):
        return arguments or "{}"
    return json.dumps(arguments or {}, ensure_ascii=False)


def _filled(message: Message) -> list[Part]:
    return [part for part in message.parts if not isinstance(part, str) or part.strip()]


def _noun(file: Image | Document) -> str:
    return "image" if isinstance(file, Image) else "document"
