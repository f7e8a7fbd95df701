"""Seeded property tests of the readers of conversations, schemas and template code."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.project.conversations import read_conversation
from poncif.project.json_settings import JsonSetting
from poncif.project.schemas import fields_of_schema, read_schema
from poncif.project.templates import Template
from poncif.project.tools import read_tools
from poncif.turns import transcript


def json_of(*words):
    names = st.sampled_from(words)
    return st.recursive(
        st.none() | st.booleans() | st.integers(-1, 2) | names,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=4),
        max_leaves=12,
    )


PARTS = json_of("type", "text", "tool_use", "tool_result", "id", "name", "function", "content", "")
ROLES = st.sampled_from(["user", "user", "assistant", "system", "tool"])
TURNS = st.fixed_dictionaries({"role": ROLES, "content": PARTS}, optional={"tool_calls": PARTS})
SCHEMAS = json_of("type", "object", "properties", "required", "$ref", "#", "enum", "$schema", "a")


@settings(max_examples=300)
@given(st.lists(TURNS, min_size=1, max_size=4))
def test_a_conversation_is_refused_or_alternates(turns):
    with suppress(PoncifError):
        conversation = read_conversation(json.dumps(turns))
        roles = [message.role for message in conversation.messages]
        assert roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]
        assert transcript(conversation.messages).startswith("user: ")


@settings(max_examples=200)
@given(SCHEMAS)
def test_a_schema_or_a_tool_is_refused_or_read(member):
    schema = {"type": "object", "properties": {"a": member}, "required": ["a"]}
    for value in (member, schema):
        with suppress(PoncifError):
            fields = fields_of_schema(read_schema(JsonSetting(value, None, lambda *_: 1)))
            assert all(field.name for field in fields)
        with suppress(PoncifError):
            tools = read_tools(JsonSetting({"name": "a", "parameters": value}, None, lambda *_: 1))
            assert isinstance(tools[0]["input_schema"], dict)


def joined(left, signs, right):
    return st.tuples(left, st.sampled_from(signs), right).map(" ".join)


SUMS = st.recursive(
    st.sampled_from(["a", "b", "2", "10"]),
    lambda inner: joined(inner, ["+", "-", "*"], inner),
    max_leaves=3,
)
CONDITIONS = st.recursive(
    joined(SUMS, ["<", "<=", ">", ">=", "==", "!="], SUMS),
    lambda inner: joined(inner, ["and", "or", "and not"], inner) | inner.map("({})".format),
    max_leaves=4,
)


@given(CONDITIONS, st.integers(-12, 120), st.integers(-12, 120))
def test_a_condition_on_cells_is_pythons_on_numbers(condition, a, b):
    template = Template(f"{{% if {condition} %}}yes{{% endif %}}", ["a", "b"])
    assert bool(template.render({"a": str(a), "b": str(b)})) == eval(condition, {"a": a, "b": b})
