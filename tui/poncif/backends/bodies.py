"""The body that each API is sent for a request. `render` and the backends both build it here."""

import re
from urllib.parse import urlsplit

from poncif.backends.blocks import Json, content_block, encoded, turns
from poncif.backends.catalog import CLAUDE_ALIASES, server_url, split_model
from poncif.backends.prefill import sent_prefill
from poncif.backends.protocol import Connection
from poncif.records import Document, Image, Message, Request, Tool, ToolCall, ToolResult

OPENAI_HOST = "api.openai.com"

_MAX_TOKENS = 8192  # the Messages API requires a limit
# Thinking counts towards the limit. Anthropic's SDKs refuse more than 21,333 without streaming.
_MAX_TOKENS_WITH_THINKING = 21_000
_THINKS_UNASKED = re.compile(r"claude-[a-z]+-([5-9]|\d\d)\b")
_SHORTEST_CACHED = 2000  # characters; the API caches no shorter prefix
_CACHED = {"cache_control": {"type": "ephemeral"}}


def request_body(request: Request) -> Json:
    """What the request's model is sent, less streaming options.

    `claude:` gives the Messages API's body, without what the CLI adds to it; `local` gives that of
    chat completions. Raises `CallError` for an empty message or a file that cannot be read.
    """
    generation = request.generation
    scheme, name = split_model(generation.model)
    if scheme == "cmd":
        return command_body(request)
    if scheme == "claude":
        return messages_body(CLAUDE_ALIASES.get(name, name), request)
    if scheme == "anthropic":
        return messages_body(name, request)
    if scheme == "local":
        return chat_body(scheme, request, renamed_limit=False)
    url = server_url(Connection(generation.model, generation.endpoint)).strip()
    return chat_body(name, request, renamed_limit=not url or urlsplit(url).hostname == OPENAI_HOST)


def messages_body(model: str, request: Request) -> Json:
    """For Anthropic's Messages API."""
    generation = request.generation
    messages = turns(request)
    if prefill := sent_prefill(generation.prefill):
        messages.append({"role": "assistant", "content": prefill})
    body: Json = {"model": model, "max_tokens": token_limit(model, request), "messages": messages}
    if len(request.system) >= _SHORTEST_CACHED:
        body["system"] = [content_block(request.system) | _CACHED]
    elif request.system.strip():
        body["system"] = request.system
    if generation.temperature is not None:
        body["temperature"] = generation.temperature
    if generation.effort:
        body["output_config"] = {"effort": generation.effort}
    return _merged(_merged(body, tools_and_schema(request)), request.params)


def token_limit(model: str, request: Request) -> int:
    """The Messages API's `max_tokens`: the prompt's own, or else one with room to think."""
    if chosen := request.generation.max_tokens:
        return chosen
    thinks = _THINKS_UNASKED.search(model) or "thinking" in request.params
    return _MAX_TOKENS_WITH_THINKING if thinks else _MAX_TOKENS


def tools_and_schema(request: Request) -> Json:
    """The members of a Messages API body that offer tools and ask for structured output."""
    members: Json = {}
    if tools := request.tools:
        members["tools"] = [_tool(tool, "input_schema") for tool in tools]
    if (schema := request.schema) is not None:
        members["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    return members


def chat_body(model: str, request: Request, *, renamed_limit: bool) -> Json:
    """For chat completions. `renamed_limit` spells `max_tokens` as OpenAI's own server wants it."""
    generation = request.generation
    messages = [{"role": "system", "content": request.system}] if request.system else []
    for message in request.messages:
        messages += _chat_messages(message)
    body: Json = {"model": model, "messages": messages}
    if generation.temperature is not None:
        body["temperature"] = generation.temperature
    if generation.effort:
        body["reasoning_effort"] = generation.effort
    if generation.max_tokens is not None:
        # Reasoning models refuse the old name; many other servers silently ignore the new one.
        body["max_completion_tokens" if renamed_limit else "max_tokens"] = generation.max_tokens
    if tools := request.tools:
        body["tools"] = [{"type": "function", "function": _tool(t, "parameters")} for t in tools]
    if (schema := request.schema) is not None:
        named = {"name": "answer", "schema": schema, "strict": _is_closed(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return _merged(body, request.params)


def command_body(request: Request) -> Json:
    """For a `cmd:` program's standard input."""
    generation = request.generation
    body: Json = {
        "system": request.system,
        "messages": [
            {"role": message.role, "content": [content_block(part) for part in message.parts]}
            for message in request.messages
        ],
        "temperature": generation.temperature,
        "max_tokens": generation.max_tokens,
        "effort": generation.effort,
        "prefill": generation.prefill,
    }
    if tools := request.tools:
        body["tools"] = [_tool(tool, "input_schema") for tool in tools]
    if (schema := request.schema) is not None:
        body["schema"] = schema
    if params := request.params:
        body["params"] = params
    return body


def _merged(body: Json, more: Json) -> Json:
    """An object that both have, such as `output_config`, keeps the members of each."""
    for name, value in more.items():
        if isinstance(value, dict) and isinstance(body.get(name), dict):
            value = body[name] | value
        body[name] = value
    return body


def _tool(tool: Tool, schema_name: str) -> Json:
    written: Json = {"name": tool.name}
    if tool.description:
        written["description"] = tool.description
    written[schema_name] = tool.input_schema
    if tool.strict is not None:
        written["strict"] = tool.strict
    return written


def _chat_messages(message: Message) -> list[Json]:
    """Tool results are messages of their own there, and calls stand beside the content."""
    messages: list[Json] = [
        {"role": "tool", "tool_call_id": part.call_id, "content": part.text}
        for part in message.parts
        if isinstance(part, ToolResult)
    ]
    shown = [part for part in message.parts if part and isinstance(part, str | Image | Document)]
    if messages and not shown:
        return messages
    own: Json = {"role": message.role, "content": message.text}
    # Text-only servers may not take a list of parts.
    if not all(isinstance(part, str) for part in shown):
        own["content"] = [_chat_part(part) for part in shown]
    if calls := [_chat_call(part) for part in message.parts if isinstance(part, ToolCall)]:
        own |= {"content": message.text or None, "tool_calls": calls}
    return [*messages, own]


def _chat_part(part: str | Image | Document) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    url = f"data:{part.media_type};base64,{encoded(part)}"
    if isinstance(part, Image):
        return {"type": "image_url", "image_url": {"url": url}}
    # The API requires a name. The file's own is no part of the request, and may give a label away.
    return {"type": "file", "file": {"filename": "document.pdf", "file_data": url}}


def _chat_call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _is_closed(schema: object) -> bool:
    """OpenAI's strict mode takes only objects that require each property and allow no other."""
    if isinstance(schema, list):
        return all(_is_closed(each) for each in schema)
    if not isinstance(schema, dict):
        return True
    properties = schema.get("properties", {})
    if "properties" in schema or schema.get("type") == "object":
        optional = set(properties) - set(schema.get("required", ()))
        if optional or schema.get("additionalProperties") is not False:
            return False
    if schema.keys() & {"allOf", "oneOf", "not", "if"}:
        return False
    named = [*properties.values(), *schema.get("$defs", {}).values()]
    named += schema.get("definitions", {}).values()
    return _is_closed([*named, schema.get("items"), schema.get("anyOf")])
