"""Rewrites parts of a prompt file's text, and keeps the rest with its comments."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from poncif.analysis.prompt_text import body_start
from poncif.credentials import without_credentials
from poncif.errors import PoncifError
from poncif.project.edits.yaml_text import line_end, outline, with_pair, written
from poncif.project.files import Decoded
from poncif.project.front_matter import keys_span, keys_text, parse_prompt, read_keys
from poncif.project.settings import MODEL_KEYS
from poncif.project.structure import read_structure
from poncif.project.yaml_reader import read_yaml
from poncif.records import Generation

_GENERATION_KEYS = ("model", "system", "inputs", "files", "image_size", *MODEL_KEYS)
_NO_KEYS = "---\n---\n"


def restored_source(current_source: str, version_source: str) -> str:
    """A past version's body and generation keys, with today's other keys and comments."""
    source, past = current_source, _keys(version_source)
    as_stored = _keys(without_credentials(current_source))
    for key in _GENERATION_KEYS:
        if as_stored.get(key) == past.get(key):
            continue  # today's may hold a key, which the store never had
        source = _with_value(source, key, past.get(key), _as_written(version_source, key))
    head, body = source[: body_start(source)], version_source[body_start(version_source) :]
    if not head and body.lstrip().startswith("---"):
        head = _NO_KEYS
    return head + "\n" * (head[-1:] not in ("", "\n")) + body


def with_structure_of(generation: Generation, source: str, folder: Path) -> str:
    """With a version's tools and schema written in place, where their files have changed since."""
    today: dict[str, str] = {}
    with suppress(PoncifError):
        today = read_structure(parse_prompt(source), source, folder).texts
    for key, text in (("tools", generation.tools), ("schema", generation.schema)):
        if text and text != today.get(key):
            inline = json.dumps(json.loads(text), ensure_ascii=False)
            source = _with_value(source, key, read_yaml(f"{key}: {inline}").value[key], inline)
    return source


def with_inputs(source: str, columns: Sequence[str]) -> str:
    return _with_value(source, "inputs", list(columns), written(list(columns)))


def with_key(source: str, key: str, value: str) -> str:
    """`source` with this value in its front matter. A text of several lines becomes a block."""
    lines = value.split("\n")
    block = "\n".join(["|-", *(f"  {line}".rstrip() for line in lines)])
    return _with_value(source, key, value, block if len(lines) > 1 else value)


def _keys(source: str) -> dict[str, Any]:
    return read_keys(source).value or {}


def _as_written(source: str, key: str) -> str:
    text = keys_text(source)
    pair = (root := outline(text)) and root.pair(key)
    return text[pair[1].start : pair[1].end] if pair else ""


def _with_value(source: str, key: str, value: Any, as_written: str) -> str:
    keys = _keys(source)
    if keys.get(key) == value:
        return source
    wanted = {name: item for name, item in keys.items() if name != key}
    wanted |= {} if value is None else {key: value}
    if (span := keys_span(source)) is None:
        return _with_value(_NO_KEYS + source, key, value, as_written)
    text = keys_text(source)
    # Text that was written for another place may mean something else here.
    for attempt in (as_written, written(value)):
        edited = _without(text, key) if value is None else _with(text, key, attempt)
        candidate = source[: span.start] + edited + source[span.stop :]
        with suppress(PoncifError):
            if _keys(candidate) == wanted:
                return candidate
    message = f"'{key}' cannot be changed without disturbing other keys."
    raise PoncifError(message, hint="Change it in the editor.")


def _with(text: str, key: str, value: str) -> str:
    root = outline(text)
    if root is None or not root.children:
        return f"{text}{key}: {value}\n"
    return with_pair(Decoded(text), root, key, value)


def _without(text: str, key: str) -> str:
    if not (pair := (root := outline(text)) and root.pair(key)):
        return text
    return text[: pair[0].start - pair[0].column] + text[line_end(text, pair[1].end) + 1 :]
