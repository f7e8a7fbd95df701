"""The keys whose value is JSON, written in place or in a file: `tools`, `schema` and `params`."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from poncif.errors import PoncifError
from poncif.project.attachments import is_url, source_of
from poncif.project.files import read_text
from poncif.project.front_matter import PromptFile, keys_text
from poncif.project.yaml_reader import read_yaml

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


def read_setting(file: PromptFile, key: str, source: str, folder: Path) -> JsonSetting:
    """`source` is the prompt file's text, and a path is relative to `folder`."""
    name = file.document.value[key]
    if not isinstance(name, str):
        value = yaml.load(keys_text(source), _JsonLoader)[key]
        return JsonSetting(value, None, lambda *at: file.document.line_of(key, *at))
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
        return yaml.load(text, _JsonLoader)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = f"Invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}."
        hint = "Look for a missing quote or bracket, or a stray comma."
        raise PoncifError(message, hint=hint, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise PoncifError("This JSON is too deep or too long.", hint="Simplify it.") from None


def _line_in(text: str, *location: str | int) -> int:
    with suppress(PoncifError):
        return read_yaml(text.replace("\t", " ")).line_of(*location) or 1
    return 1


def json_text(value: Any) -> str:
    """The same for the same value, however it was laid out. Keys keep their order."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def read_params(setting: JsonSetting) -> str:
    for name in setting.value:
        if name in _OWN_MEMBERS:
            message = f"poncif sets '{name}' itself, so `params` cannot."
            raise setting.error(message, _OWN_MEMBERS[name], name)
    return json_text({str(name): setting.value[name] for name in sorted(setting.value, key=str)})
