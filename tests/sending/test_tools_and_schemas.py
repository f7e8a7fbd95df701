"""The keys `tools`, `schema` and `params`."""

import json

import pytest

from poncif.project.loader import load_project
from poncif.project.restore import with_structure_of
from support.cli import write_prompt

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = {"name": "weather", "description": "Météo."}
OFFERED = [{"type": "function", "function": WEATHER | {"parameters": CITY}}]
REVIEW = {
    "type": "object",
    "properties": {
        "why": {"type": "string"},
        "mark": {"$ref": "#/$defs/mark"},
        "note": {"type": "string"},
    },
    "required": ["why", "mark"],
    "$defs": {"mark": {"type": "integer", "minimum": 1, "maximum": 5}},
}


def use(folder, key, value, cases=("hello",)):
    text = value if isinstance(value, str) else json.dumps(value, indent=1)
    (folder.prompt.parent / "it.json").write_text(text)
    folder.write(front=f"{key}: it.json", cases=cases)


def test_every_layout_of_a_tool_is_the_same_version(folder):
    for layout in (
        OFFERED,
        [WEATHER | {"input_schema": CITY}],
        [WEATHER | {"type": "function", "parameters": CITY}],
        {"tools": [WEATHER | {"inputSchema": CITY}]},
    ):
        use(folder, "tools", layout)
        assert folder.run()["version"] == 1
    folder.write(front=f"tools:\n  - {json.dumps(WEATHER | {'input_schema': CITY})}")
    assert folder.run()["version"] == 1
    assert [body["tools"] for body in folder.bodies] == [OFFERED]
    use(folder, "tools", [WEATHER | {"description": "Weather.", "input_schema": CITY}])
    assert folder.run()["version"] == 2


def test_a_schema_is_sent_in_its_own_order_and_gives_the_fields(folder):
    answers = ['{"why": "Good.", "mark": 4}', '{"why": "Odd.", "mark": 9}', '{"mark": 2}']
    use(folder, "schema", {"name": "review", "schema": REVIEW}, answers)
    report = folder.run()
    sent = folder.bodies[0]["response_format"]["json_schema"]["schema"]
    assert json.dumps(sent) == json.dumps(REVIEW)
    assert [result["status"] for result in report["results"]] == ["ok", "unparsed", "unparsed"]


def test_params_keep_their_types(folder):
    folder.write(front="name: a\nparams: {top_p: 0.90, seed: 7, stop: [no, '1'], store: false}")
    folder.run()
    wanted = {"top_p": 0.9, "seed": 7, "stop": ["no", "1"], "store": False}
    assert {name: folder.bodies[0][name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("tools", '[\n{"name": "a"},\n{"name" "b"}]', "it.json, line 3: Invalid JSON"),
        ("tools", '[\n{"name": "a"},\n{"name": "a"}]', "line 3: There are two tools named 'a'"),
        ("tools", [{"description": "x"}], "line 2: This tool has no name"),
        ("tools", [{"name": "get it"}], "line 3: 'get it' cannot be a tool's name"),
        ("tools", [{"name": "none"}], "'none' is the label of an answer that calls no tool"),
        ("tools", [{"name": "a", "paramters": CITY}], "Did you mean 'parameters'?"),
        ("tools", [{"name": "a", "type": "web_search_20250305"}], "not a function of your own"),
        ("tools", [{"name": "a", "parameters": {"type": "objet"}}], "line 5: Invalid JSON Schema"),
        ("schema", '{"type": "object", "default": NaN}', "a number that is not finite"),
        ("schema", CITY | {"properties": {"a": {"pattern": "("}}}, "line 5: Invalid regular"),
        ("tools", [], "There is no list of tools here"),
        ("schema", CITY | {"properties": {"city": {"type": "str"}}}, "line 5: Invalid JSON Schema"),
        ("schema", CITY | {"properties": {"city": {"$ref": "x.json"}}}, "line 5: The $ref"),
        ("schema", CITY | {"required": ["town"], "additionalProperties": False}, "'town' is req"),
        ("schema", {"city": "string"}, "must describe an object"),
        ("schema", [], "The schema is not an object"),
    ],
)
def test_a_broken_tool_list_or_schema(folder, key, value, message):
    use(folder, key, value)
    assert message in folder.refusal()


@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("tools: gone.json", "demo.md, line 4: gone.json: No such file"),
        ("shema: x", "Did you mean 'schema'?"),
        ("params:\n  seed: 1\n  messages: []", "line 6: poncif sets 'messages' itself"),
        ("schema:\n  type: object\n  required: 7", "demo.md, line 6: Invalid JSON Schema"),
    ],
)
def test_a_broken_key(folder, front, message):
    folder.write(front=front)
    assert message in folder.refusal()


def test_a_model_that_cannot_honour_them_says_so(folder):
    use(folder, "tools", OFFERED)
    assert "local cannot honour 'tools'" in folder.refusal("--model", "local")
    write_prompt(folder.prompt, "{{text}}", front="model: claude:haiku\nparams: {top_p: 1}")
    assert "line 3: claude:haiku cannot honour 'params'" in folder.refusal()


@pytest.mark.parametrize(("key", "value"), [("tools", OFFERED), ("schema", REVIEW)])
def test_restoring_a_version_brings_back_what_its_file_held(folder, key, value):
    use(folder, key, value)
    past = load_project(folder.prompt)
    assert with_structure_of(past.generation, past.source, folder.prompt.parent) == past.source
    use(folder, key, {"name": "other", "type": "object"} if key == "schema" else {"name": "other"})
    source = with_structure_of(past.generation, past.source, folder.prompt.parent)
    assert load_project(folder.prompt, source=source).recipe == past.recipe
