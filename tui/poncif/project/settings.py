"""The keys of the front matter. docs/front-matter.schema.json is generated from these models."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from poncif import limits
from poncif.records import Task


def _listed(value: Any) -> Any:
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


def _comma_separated(value: Any) -> Any:
    return [item.strip() for item in value.split(",")] if isinstance(value, str) else value


def _rubric_alone(value: Any) -> Any:
    return {"rubric": value} if isinstance(value, str) else value


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _bare_number(value: Any) -> Any:
    """`0,7` and `30s`."""
    if not isinstance(value, str):
        return value
    return re.sub(r"(?<=\d),(?=\d\d?$)", ".", re.sub(r"(?<=\d)\s*s$", "", value))


_Scalar = str | float | bool
_Names = Annotated[
    list[str], BeforeValidator(_comma_separated, json_schema_input_type=list[_Scalar] | str)
]
_Lines = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=list[str] | str)]
_Text = Annotated[str, BeforeValidator(lambda value: value, json_schema_input_type=_Scalar)]
_Texts = Annotated[
    list[str], BeforeValidator(_listed, json_schema_input_type=list[_Scalar] | _Scalar)
]
_Temperature = Annotated[float, Field(ge=0, le=2), BeforeValidator(_bare_number)]
_Seconds = Annotated[float, Field(gt=0, le=86_400), BeforeValidator(_bare_number)]
_JSON_OR_PATH = WithJsonSchema({"type": ["string", "array", "object", "null"]})
_Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]

STRUCTURE_KEYS = ("tools", "schema", "params")
MODEL_KEYS = ("base_url", "effort", "temperature", "max_tokens", "prefill", *STRUCTURE_KEYS)
"""The keys that a model may or may not honour."""


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class JudgeSettings(_Keys):
    """A model that scores each valid answer."""

    rubric: str = Field(min_length=1, description="What a good answer is.")
    model: str | None = Field(None, description="The prompt's own model by default.")
    base_url: str | None = Field(None, description="The judge's server.")
    scale: str = Field("1..5", description="The lowest and highest score.")


class NamedJudgeSettings(_Keys):
    """A model that passes or fails each valid answer, or marks it on a scale."""

    rubric: str = Field(
        min_length=1, description="What a good answer is. It may hold placeholders."
    )
    model: str | None = Field(None, description="The prompt's own model by default.")
    base_url: str | None = Field(None, description="The judge's server.")
    scale: str | None = Field(None, description="Such as 1..5; pass or fail by default.")


_NamedJudge = Annotated[
    NamedJudgeSettings,
    BeforeValidator(_rubric_alone, json_schema_input_type=NamedJudgeSettings | str),
]


class CheckSettings(_Keys):
    """A test of each answer: one of `contains`, `contains_any`, `equals`, `regex`, `python`."""

    contains: _Texts = Field([], description="Words to find, in any case; of a list, all.")
    contains_any: _Texts = Field([], description="A list of words, of which one must be found.")
    equals: _Texts = Field([], description="The whole answer, in any case; of a list, one.")
    regex: str | None = Field(None, description="A regular expression to find.")
    python: str | None = Field(None, description="file.py:function, relative to the prompt.")
    field: str | None = Field(None, description="The field to test; the raw answer by default.")
    negate: bool = Field(False, alias="not", description="Pass when the test fails.")


class Settings(_Keys):
    """The front matter of a poncif prompt file. Every key is optional."""

    model_config = ConfigDict(title="poncif prompt")

    name: _Text | None = Field(None, description="For other tools and for people; unused.")
    description: _Text | None = Field(None, description="For other tools and for people; unused.")
    model: str | None = Field(
        None, description="claude:NAME, local, openai:NAME, anthropic:NAME or cmd:COMMAND."
    )
    base_url: str | None = Field(None, description="The server, for openai: and anthropic:.")
    depends: _Lines | None = Field(
        None, description="Globs of the files behind cmd:; those that git tracks by default."
    )
    system: str = Field("", description="The system prompt. It may hold placeholders.")
    effort: Annotated[_Effort, BeforeValidator(_lower)] | None = Field(
        None, description="How hard the model thinks."
    )
    temperature: _Temperature | None = Field(None, description="Sampling temperature.")
    max_tokens: int | None = Field(None, ge=1, le=10**7, description="The longest answer.")
    prefill: str | None = Field(None, description="Text that every answer starts with.")
    tools: Annotated[Any, _JSON_OR_PATH] = Field(
        None, description="Tools to offer, never run: a list, or a JSON or YAML file of one."
    )
    answer_schema: Annotated[Any, _JSON_OR_PATH] = Field(
        None, alias="schema", description="The answer's JSON Schema, or a JSON or YAML file of it."
    )
    params: dict[str, Any] = Field({}, description="More members for the request's body.")
    inputs: _Names = Field([], description="The columns to send when there is no placeholder.")
    files: _Names = Field([], description="Columns that hold paths of text files or PDFs.")
    cases: str | None = Field(None, description="A file or folder, relative to the prompt.")
    images: _Names = Field([], description="Columns that hold images, beside image and photo.")
    image_size: int = Field(
        limits.IMAGE_SIDE, ge=16, le=limits.LONGEST_IMAGE_SIDE, description="The longest side sent."
    )
    task: Annotated[Task, BeforeValidator(_lower)] | None = Field(
        None, description="Guessed from the cases by default."
    )
    expected: _Text | None = Field(None, description="The column that holds the right answers.")
    tolerance: _Text | None = Field(None, description="How far a number may be off: 0.01 or 2%.")
    labels: _Names = Field([], description="The classes; those of the cases by default.")
    extract: str | None = Field(None, description="A regular expression for the part to read.")
    fields: dict[str, Any] = Field(
        {}, description="Name → text, number, number 1..10, boolean, list, or nested fields."
    )
    targets: _Lines = Field([], description="Goals such as fallback_rate < 5%.")
    judge: Annotated[
        JudgeSettings | None,
        BeforeValidator(_rubric_alone, json_schema_input_type=JudgeSettings | str | None),
    ] = Field(None, description="A rubric, alone or with a model and a scale.")
    judges: dict[str, _NamedJudge] = Field({}, description="Name → a rubric, judged pass or fail.")
    checks: dict[str, CheckSettings] = Field({}, description="Name → a test of each answer.")
    slices: _Names = Field([], description="Columns by which every figure is also given.")
    repeats: int = Field(1, ge=1, le=limits.REPEATS, description="Samples for each case.")
    concurrency: int | None = Field(None, ge=1, le=limits.CONCURRENCY, description="Calls at once.")
    timeout: _Seconds | None = Field(None, description="Seconds for one call.")
    budget: _Text | None = Field(None, description="Dollars (2, $2) or calls (500 calls).")
