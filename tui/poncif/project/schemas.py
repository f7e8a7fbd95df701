"""Checks the JSON Schema of an answer or of a tool's arguments, and reads fields from it."""

from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import unquote

from poncif.errors import PoncifError
from poncif.expressions import expression
from poncif.project.json_settings import JsonSetting
from poncif.records import FieldSpec
from poncif.text import one_line

_KINDS: dict[str, Literal["text", "number", "boolean", "list"]] = {
    "string": "text",
    "number": "number",
    "integer": "number",
    "boolean": "boolean",
    "array": "list",
}
_DEEPEST_FIELD = 4


def read_schema(setting: JsonSetting) -> dict[str, Any]:
    """The schema, out of any wrapper that a vendor's API puts around it."""
    schema, within = setting.value, []
    for key in ("json_schema", "schema"):
        if isinstance(schema, dict) and isinstance(schema.get(key), dict):
            schema = schema[key]
            within.append(key)
    check_schema(schema, setting, *within)
    return dict(schema)


def check_schema(schema: Any, setting: JsonSetting, *within: str | int) -> None:
    """`within` is where the schema stands in the setting."""
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for

    hint = 'Write it as {"type": "object", "properties": {…}}.'
    if not isinstance(schema, dict):
        raise setting.error("The schema is not an object.", hint, *within)
    try:
        named = isinstance(schema.get("$schema"), str)
        dialect: Any = validator_for(schema if named else {}, Draft202012Validator)
        dialect.check_schema(schema, format_checker=None)
        faults = list(_faults(schema, schema, ()))
    except SchemaError as error:
        place = ".".join(map(str, error.absolute_path))
        message = f"Invalid JSON Schema at '{place}': {one_line(error.message, 160)}."
        types = "The types are object, array, string, number, integer, boolean and null."
        hint = types if "type" in list(error.absolute_path)[-2:] else "Correct that value."
        raise setting.error(message, hint, *within, *error.absolute_path) from None
    except RecursionError:
        raise setting.error("The schema is nested too deep.", "Flatten it.", *within) from None
    for message, fix, location in faults:
        raise setting.error(message, fix, *within, *location)
    if _resolved(schema, schema).get("type") != "object":
        message = "The schema must describe an object. Put a list or a text in a member."
        raise setting.error(message, hint, *within, "type")


def _faults(
    node: Any, root: dict[str, Any], at: tuple[str | int, ...]
) -> Iterator[tuple[str, str, tuple[str | int, ...]]]:
    """What is valid JSON Schema, and yet surely a slip."""
    if isinstance(node, list):
        for number, item in enumerate(node):
            yield from _faults(item, root, (*at, number))
    if not isinstance(node, dict):
        return
    if isinstance(pointer := node.get("$ref"), str) and _target(pointer, root) is None:
        fix = "Define it under $defs in this schema, and write #/$defs/NAME."
        yield f"The $ref '{pointer}' leads nowhere.", fix, (*at, "$ref")
    if isinstance(pattern := node.get("pattern"), str):
        try:
            expression(pattern)
        except PoncifError as error:
            yield error.message, "Correct it.", (*at, "pattern")
    if node.get("additionalProperties") is False and isinstance(node.get("required"), list):
        for name in node["required"]:
            if name not in node.get("properties", {}) and "patternProperties" not in node:
                fix = "Add it to `properties`, or take it out of `required`."
                yield f"'{name}' is required, and is no property.", fix, (*at, "required")
    for key, item in node.items():
        if key not in ("enum", "const", "default", "examples"):
            yield from _faults(item, root, (*at, key))


def _target(pointer: str, root: dict[str, Any]) -> Any:
    if pointer != "#" and not pointer.startswith("#/"):
        return None
    node: Any = root
    for step in unquote(pointer).split("/")[1:]:
        if isinstance(node, list):
            node = {str(number): item for number, item in enumerate(node)}
        key = step.replace("~1", "/").replace("~0", "~")
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _resolved(node: Any, root: dict[str, Any]) -> dict[str, Any]:
    if isinstance(node, dict) and isinstance(node.get("$ref"), str):
        node = _target(node["$ref"], root)
    return node if isinstance(node, dict) else {}


def fields_of_schema(schema: dict[str, Any]) -> tuple[FieldSpec, ...]:
    """The members that every answer must have, each in one type. Others may be left out."""
    return tuple(_fields(_resolved(schema, schema), schema, ()))


def _fields(
    node: dict[str, Any], root: dict[str, Any], within: tuple[str, ...]
) -> Iterator[FieldSpec]:
    for key, written in node.get("properties", {}).items():
        member = _resolved(written, root)
        kind, choices = member.get("type"), member.get("enum")
        if kind is None and choices and all(isinstance(choice, str) for choice in choices):
            kind = "string"
        if key not in node.get("required", ()) or not isinstance(kind, str):
            continue
        if kind == "object" and len(within) < _DEEPEST_FIELD:
            yield from _fields(member, root, (*within, key))
        elif kind in _KINDS:
            name = ".".join((*within, key))
            yield FieldSpec(name, _KINDS[kind], member.get("minimum"), member.get("maximum"))
