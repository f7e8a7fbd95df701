"""Reads a list of tools, in Anthropic's, OpenAI's or MCP's layout, into one layout."""

import re
from typing import Any

from poncif.errors import suggest
from poncif.project.json_settings import JsonSetting
from poncif.project.schemas import check_schema
from poncif.records import NO_CALL

_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
_SCHEMA_KEYS = ("input_schema", "parameters", "inputSchema")
_KEYS = ("name", "description", "strict", "type", *_SCHEMA_KEYS)
_UNSEEN_KEYS = ("cache_control", "title", "annotations", "outputSchema", "_meta")
"""What a layout may hold that is not for the model to read."""
_LAYOUT = 'Write a list of {"name": "…", "description": "…", "input_schema": {…}}.'


def read_tools(setting: JsonSetting) -> list[dict[str, Any]]:
    """Each holds the members of a `records.Tool`."""
    tools = setting.value
    within: tuple[str, ...] = ()
    if isinstance(tools, dict) and "tools" in tools:
        tools, within = tools["tools"], ("tools",)
    elif isinstance(tools, dict):
        return [_tool(tools, setting)]
    if not isinstance(tools, list) or not tools:
        raise setting.error("There is no list of tools here.", _LAYOUT, *within)
    found: dict[str, dict[str, Any]] = {}
    for number, written in enumerate(tools):
        tool = _tool(written, setting, *within, number)
        if tool["name"] in found:
            message = f"There are two tools named '{tool['name']}'."
            raise setting.error(message, "Rename or remove one.", *within, number)
        found[tool["name"]] = tool
    return list(found.values())


def _tool(written: Any, setting: JsonSetting, *at: str | int) -> dict[str, Any]:
    if not isinstance(written, dict):
        raise setting.error("This tool is not an object.", _LAYOUT, *at)
    if (kind := written.get("type")) not in (None, "function", "custom"):
        message = f"A tool of the type '{kind}' is not a function of your own."
        raise setting.error(message, f"poncif has no tool run, by a vendor either. {_LAYOUT}", *at)
    if isinstance(written.get("function"), dict):
        written, at = written["function"], (*at, "function")
    for key in written:
        if key not in (*_KEYS, *_UNSEEN_KEYS):
            raise setting.error(f"A tool has no key '{key}'.", suggest(str(key), _KEYS), *at, key)
    tool: dict[str, Any] = {"name": _name(written, setting, *at)}
    for key, wanted, words in (("description", str, "text"), ("strict", bool, "true or false")):
        if (value := written.get(key)) is None:
            continue
        if not isinstance(value, wanted):
            raise setting.error(f"A tool's '{key}' must be {words}.", "Correct it.", *at, key)
        tool[key] = value
    if key := next((key for key in _SCHEMA_KEYS if written.get(key)), ""):
        check_schema(written[key], setting, *at, key)
    return tool | {"input_schema": written[key] if key else {"type": "object", "properties": {}}}


def _name(written: dict[str, Any], setting: JsonSetting, *at: str | int) -> str:
    name = written.get("name")
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        message = f"'{name}' cannot be a tool's name." if name else "This tool has no name."
        raise setting.error(message, "Give it one of letters, digits, _ and -.", *at, "name")
    if name.lower() == NO_CALL:
        message = f"'{NO_CALL}' is the label of an answer that calls no tool."
        raise setting.error(message, "Rename this tool.", *at, "name")
    return name
