"""Files that people give as the prompt, and that would be sent whole with their test data."""

import re
from pathlib import Path

from poncif.errors import PoncifError

_CASES_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".parquet")
_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".toml")
_YAML_KEY = re.compile(r"""^(?:- )?["']?(\w+)["']?[ \t]*[:=]""", re.MULTILINE)
_JSON_KEY = re.compile(r'"(\w+)"\s*:')
_COPY = "Copy the prompt's text into a .md file, and give that"
_WITH_CASES = f"{_COPY}; this file can stay as its cases, with --cases."


def refuse_cases_as_prompt(path: Path) -> None:
    if path.suffix.lower() in _CASES_SUFFIXES:
        hint = "Give a prompt's file, such as prompt.md, and name this one with --cases."
        raise PoncifError("This is a file of cases, not a prompt.", hint=hint, path=path)


def refuse_other_tools_prompt(path: Path, source: str) -> None:
    if found := _what_it_is(path.name.lower(), source):
        what, hint = found
        raise PoncifError(f"This is {what}, not a poncif prompt.", hint=hint, path=path)


def _what_it_is(name: str, source: str) -> tuple[str, str] | None:
    keys: set[str] = set()
    if name.endswith(_DATA_SUFFIXES):
        is_json = source.lstrip().startswith(("{", "["))
        keys.update((_JSON_KEY if is_json else _YAML_KEY).findall(source))
    configures = len(keys & {"prompts", "providers", "tests", "defaultTest"}) > 1
    if configures or (name.startswith("promptfooconfig") and not name.endswith(".md")):
        return "a promptfoo configuration", _WITH_CASES if "tests" in keys else f"{_COPY}."
    if "testData" in keys or name.endswith((".prompt.yml", ".prompt.yaml")):
        return "a GitHub Models prompt file", _WITH_CASES if "testData" in keys else f"{_COPY}."
    if name.endswith(".prompty"):
        return "a Prompty file", f"{_COPY}."
    if "template" in keys and keys & {"input_variables", "_type", "template_format"}:
        return "another library's saved template", f"{_COPY}. Write placeholders as {{{{name}}}}."
    if keys & {"messages", "role"} and (keys & {"content", "model"} or "messages" in keys):
        return "a list of chat messages", f"{_COPY}. A line <!-- user --> starts a turn."
    if keys & {"tests", "cases", "vars", "expected", "label"}:
        return "a file that holds test cases", _WITH_CASES
    return None
