"""The keys whose value is JSON, written in place or in a file: `tools`, `schema` and `params`."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from poncif.credentials import without_keys
from poncif.errors import PoncifError
from poncif.project.attachments import is_url, source_of
from poncif.project.files import read_text
from poncif.project.front_matter import PromptFile, keys_text
from poncif.project.yaml_reader import read_yaml
from poncif.text import encodable_json

_JSON_SCALAR = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:[eE][-+]?\d\d?)?|true|false|null")
_OWN_MEMBERS = {
    "model": "Use the `model` key.",
    "messages": "Write them in the prompt's body.",
    "system": "Use the `system` key.",
    "tools": "Use the `tools` key.",
    "n": "Use the `repeats` key.",
    "stream": "Remove it.",
    "stream_options": "Remove it.",
}


@dataclass(frozen=True, slots=True)
class JsonSetting:
    value: Any
    path: Path | None
    """None for a value that is written in the front matter."""
    line_of: Callable[..., int | None]

    def error(self, message: str, hint: str, *location: str | int) -> PoncifError:
        """About the part of the value that these keys and indexes lead to."""
        return PoncifError(message, hint=hint, path=self.path, line=self.line_of(*location))


class _JsonLoader(yaml.BaseLoader):
    """Reads YAML's bare words as JSON would: `0.90` is a number, and `no` is text."""

    def construct_scalar(self, node: Any) -> Any:
        if node.style:
            return node.value
        word = {"True": "true", "False": "false", "~": "null", "": "null"}.get(node.value)
        word = word or re.sub(r"^(-?)\.(?=\d+$)", r"\g<1>0.", node.value)
        return json.loads(word) if _JSON_SCALAR.fullmatch(word) else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        own = {key.value: self.construct_object(item, deep) for key, item in node.value}
        merged = own.pop("<<", {})
        return merged | own if isinstance(merged, dict) else own


def read_setting(file: PromptFile, key: str, source: str, folder: Path) -> JsonSetting:
    """`source` is the prompt file's text, and a path is relative to `folder`."""
    keys = yaml.load(keys_text(source), _JsonLoader)
    name = next(value for typed, value in keys.items() if typed.strip() == key)
    if isinstance(name, str) and name.lstrip().startswith(("{", "[")):  # JSON in quotes
        try:
            name = _json(name)
        except PoncifError as error:
            error.line = file.document.line_of(key)
            raise
    if not isinstance(name, str):
        return JsonSetting(name, None, lambda *at: file.document.line_of(key, *at))
    with file.at(key):
        if is_url(place := source_of(name.strip(), folder)):
            raise PoncifError(f"'{key}' takes a path.", hint="Download the file, and name it.")
        try:
            text = read_text(path := Path(place))
        except PoncifError as error:
            hint = f"{error.hint} A path is relative to the prompt."
            raise PoncifError(f"{name}: {error.message}", hint=hint) from None
    try:
        return JsonSetting(_parsed(text, path), path, lambda *at: _line_in(text, *at))
    except PoncifError as error:
        error.path = path
        raise


def _parsed(text: str, path: Path) -> Any:
    if path.suffix.lower() in (".yaml", ".yml"):
        read_yaml(text)  # for its bounds and its messages
        return encodable_json(yaml.load(text, _JsonLoader))
    return _json(text)


def _json(text: str) -> Any:
    try:
        value = encodable_json(json.loads(text))
        json_text(value)  # Python reads NaN and 1e999, and no server does
        return value
    except json.JSONDecodeError as error:
        message = f"Invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}."
        hint = "Look for a missing quote or bracket, or a stray comma."
        raise PoncifError(message, hint=hint, line=error.lineno) from None
    except (RecursionError, ValueError):
        message = "This JSON is too deep, or holds a number that is not finite."
        raise PoncifError(message, hint="Simplify it.") from None


def _line_in(text: str, *location: str | int) -> int:
    with suppress(PoncifError):
        return read_yaml(text.replace("\t", " ")).line_of(*location) or 1
    return 1


def json_text(value: Any) -> str:
    """The same for the same value, however it was laid out. Keys keep their order."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def read_params(setting: JsonSetting) -> str:
    for name in setting.value:
        if name in _OWN_MEMBERS:
            message = f"poncif sets '{name}' itself, so `params` cannot."
            raise setting.error(message, _OWN_MEMBERS[name], name)
        member = json_text({name: setting.value[name]})
        if without_keys(member) != member:
            message = f"'{name}' holds a key, and `params` is stored and exported."
            hint = "Give it in OPENAI_API_KEY or ANTHROPIC_API_KEY, or have a cmd: program add it."
            raise setting.error(message, hint, name)
    return json_text(dict(sorted(setting.value.items())))
