"""What a prompt's `tools`, `schema` and `params` add to each request."""

from dataclasses import dataclass, field
from pathlib import Path

from poncif.project.front_matter import PromptFile
from poncif.project.json_settings import json_text, read_params, read_setting
from poncif.project.schemas import fields_of_schema, read_schema
from poncif.project.tools import read_tools
from poncif.records import FieldSpec


@dataclass(slots=True)
class Structure:
    texts: dict[str, str] = field(default_factory=dict)
    """Key → JSON text, as `Generation` holds them."""
    paths: tuple[Path, ...] = ()
    """The files that they were read from."""
    tool_names: tuple[str, ...] = ()
    fields: tuple[FieldSpec, ...] = ()
    """Those that the schema requires."""


def read_structure(file: PromptFile, source: str, folder: Path) -> Structure:
    """`source` is the prompt file's text, and `folder` is where the file is."""
    structure = Structure()
    given = {"tools": file.settings.tools, "schema": file.settings.answer_schema}
    for key, written in (given | {"params": file.settings.params}).items():
        if not written:
            continue
        setting = read_setting(file, key, source, folder)
        if setting.path:
            structure.paths += (setting.path,)
        if key == "tools":
            tools = read_tools(setting)
            structure.texts[key] = json_text(tools)
            structure.tool_names = tuple(tool["name"] for tool in tools)
        elif key == "schema":
            schema = read_schema(setting)
            structure.texts[key] = json_text(schema)
            structure.fields = fields_of_schema(schema)
        else:
            structure.texts[key] = read_params(setting)
    return structure
