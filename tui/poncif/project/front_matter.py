"""Splits a prompt file into its settings and its body, keeping the line of every key."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from poncif.analysis.prompt_text import body_start
from poncif.errors import PoncifError, suggest
from poncif.expressions import expression
from poncif.project.notation import parse_field, parse_target
from poncif.project.settings import CheckSettings, JudgeSettings, Settings
from poncif.project.yaml_reader import YamlDocument, read_yaml
from poncif.reading.spelling import label_key
from poncif.records import FieldSpec, Target

_UNCLOSED = re.compile(r"\s*---[ \t]*\n\s*(?:#.*\n\s*)*\w+ ?:")
_UNOPENED = re.compile(
    r"(?>(?![a-z_]+[ \xa0]?:).*\n){0,3}+"  # a mistyped line of dashes, a title, a stray key press
    r"(?P<keys>[a-z_]+[ \xa0]?:.*\n(?>(?!---)(?:[a-z_]+[ \xa0]?:|[ \t\xa0#-]|$).*\n)*+)---[ \t]*$",
    re.MULTILINE,
)
_TOP_KEY = re.compile(r"^([a-z_]+)[ \xa0]?:", re.MULTILINE)
_PROSE_KEYS = frozenset({"task", "system", "labels"})
_LEADING_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
_KEY_AND_INDENT = re.compile(r"^[ \t\xa0]*+(?:-\xa0|[a-z_]++\xa0?:\xa0?)?", re.MULTILINE)
_NESTED_KEYS: dict[object, type[BaseModel]] = {
    "judge": JudgeSettings,
    "judges": JudgeSettings,
    "checks": CheckSettings,
}
_SHAPES = {
    "string_type": "must be text. Put quotes around it",
    "list_type": "must be a list, with '- ' before each item",
    "dict_type": "must hold indented 'name: value' lines",
    "model_type": "must hold indented 'name: value' lines",
    "int_parsing": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    "missing": "is missing",
}


@dataclass(frozen=True, slots=True)
class PromptFile:
    settings: Settings
    document: YamlDocument
    body: str
    body_line: int

    @contextmanager
    def at(self, *location: str | int) -> Iterator[None]:
        """An error raised within is about this key, unless it says otherwise."""
        try:
            yield
        except PoncifError as error:
            if error.path is None and error.line is None:
                error.line = self.document.line_of(*location)
            raise

    def key_lines(self) -> dict[str, int]:
        return {str(at[0]): line for at, line in self.document.lines.items() if len(at) == 1}

    def targets(self) -> tuple[Target, ...]:
        targets = []
        for number, text in enumerate(self.settings.targets):
            with self.at("targets", number):
                targets.append(parse_target(text, self.document.line_of("targets", number)))
        return tuple(targets)

    def fields(self) -> tuple[FieldSpec, ...]:
        return tuple(self._fields_in(self.settings.fields, ()))

    def labels(self) -> tuple[str, ...]:
        seen: dict[str, str] = {}
        for number, label in enumerate(self.settings.labels):
            with self.at("labels", number):
                if not (key := label_key(label)):
                    raise PoncifError("A label is empty.", hint="Remove it.")
                if key in seen:
                    message = f"The labels '{seen[key]}' and '{label}' count as the same."
                    raise PoncifError(message, hint="Keep one.")
            seen[key] = label.strip()
        return tuple(seen.values())

    def extract(self) -> str | None:
        with self.at("extract"):
            return checked_regex(self.settings.extract) if self.settings.extract else None

    def _fields_in(self, fields: Mapping[str, Any], within: tuple[str, ...]) -> Iterator[FieldSpec]:
        for key, kind in fields.items():
            name = ".".join((*within, key))
            with self.at("fields", *within, key):
                if isinstance(kind, dict) and kind:
                    yield from self._fields_in(kind, (*within, key))
                elif isinstance(kind, str):
                    yield parse_field(name, kind)
                else:
                    hint = "Write text, number, number 1..10, boolean or list."
                    raise PoncifError(f"The field '{name}' needs a type.", hint=hint)


def parse_prompt(source: str) -> PromptFile:
    document, start = read_keys(source), body_start(source)
    if not start:
        _refuse_unopened(source)
    blank = _LEADING_BLANK_LINES.match(source, start)
    start = blank.end() if blank else start
    body = source[start:].rstrip()
    return PromptFile(_validated(document), document, body, source.count("\n", 0, start) + 1)


def _refuse_unopened(source: str) -> None:
    """Settings that lost their opening line would be sent as the prompt, and never applied."""
    if not (block := _UNOPENED.match(source)):
        return
    keys = _TOP_KEY.findall(block["keys"])
    known = [key for key in keys if key in Settings.model_fields]
    # "task: sort this ticket" may well open a prompt.
    if 2 * len(known) > len(keys) and not _PROSE_KEYS.issuperset(known):
        raise PoncifError(
            f"'{known[0]}:' looks like a setting, but the file does not start with ---.",
            hint="Make --- its first line. If this is prompt text, put two lines of --- above it.",
            line=source.count("\n", 0, block.start("keys")) + 1,
        )


def checked_regex(source: str) -> str:
    return expression(source).source


def keys_span(source: str) -> range | None:
    """Where the YAML between the two lines of dashes stands."""
    if start := body_start(source):
        return range(source.index("\n", source.index("---")) + 1, source.rindex("---", 0, start))
    if _UNCLOSED.match(source):
        hint = "Add a line of --- between the settings and the prompt."
        raise PoncifError("The front matter is not closed.", hint=hint, line=1)
    return None


def keys_text(source: str) -> str:
    span = keys_span(source) or range(0)
    # Web pages indent with no-break spaces, and French editors put them around colons.
    return _KEY_AND_INDENT.sub(
        lambda gap: gap[0].replace("\xa0", " "), source[span.start : span.stop]
    )


def read_keys(source: str) -> YamlDocument:
    """The front matter as typed, before its keys are checked."""
    if (span := keys_span(source)) is None:
        return YamlDocument()
    text, first_line = keys_text(source), source.count("\n", 0, span.start) + 1
    document = read_yaml(text, first_line=first_line)
    if not isinstance(document.value, dict | None):
        hint = "Write a space after each colon. A prompt cannot itself start with ---."
        message = "The front matter must hold 'key: value' lines."
        raise PoncifError(message, hint=hint, line=first_line)
    return document


def _validated(document: YamlDocument) -> Settings:
    keys = {key.strip(): value for key, value in (document.value or {}).items()}
    given = {k: v for k, v in keys.items() if v is not None or k not in Settings.model_fields}
    try:
        return Settings.model_validate(given)
    except ValidationError as invalid:
        problem = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
    location = problem["loc"]
    line = document.line_of(*location)
    if problem["type"] == "extra_forbidden":
        model = _NESTED_KEYS[location[0]] if len(location) > 1 else Settings
        known = [field.alias or name for name, field in model.model_fields.items()]
        hint = suggest(str(location[-1]), known)
        raise PoncifError(f"Unknown key '{location[-1]}'.", hint=hint, line=line)
    name = ".".join(step for step in location if isinstance(step, str))
    subject = f"Each item of '{name}'" if isinstance(location[-1], int) else f"'{name}'"
    fault = _SHAPES.get(problem["type"]) or re.sub(r"^\w+ should", "must", problem["msg"])
    raise PoncifError(f"{subject} {fault}.", line=line)
