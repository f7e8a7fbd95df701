"""A tool call is graded: its name as a label, and its arguments as fields."""

import json

import pytest

from support.cli import poncif, poncif_json, write_prompt
from support.replies import chunk, message, text, tool_use
from support.scripted_server import events

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = json.dumps([{"name": "weather", "input_schema": CITY}, {"name": "clock"}])
PARIS, LYON = tool_use("weather", city="Paris"), tool_use("weather", city="Lyon")
CLOCK = tool_use("clock")


@pytest.fixture
def ask(folder, scripted):
    """Runs the cases in order, each answered with its own blocks."""

    def run(cases, *replies, keys="", kind="anthropic", status=0):
        front = f"model: {kind}:test\nbase_url: {scripted.url}\nconcurrency: 1\ntools: {TOOLS}"
        write_prompt(folder.prompt, "Help.", front=f"{front}\n{keys}")
        folder.use_cases("demo.json", json.dumps(cases))
        if kind == "anthropic":
            stops = ("tool_use" if r[-1]["type"] == "tool_use" else "end_turn" for r in replies)
            replies = [message(*r, stop=stop) for r, stop in zip(replies, stops, strict=True)]
        scripted.responses[:] = replies
        return folder.run(status=status) if replies else folder.refusal()

    return run


def expecting(*labels):
    return [{"text": f"Case {number}", "label": label} for number, label in enumerate(labels)]


def column(report, key):
    return [result.get(key) for result in report["results"]]


def test_the_tool_called_is_the_label_whatever_the_text_says(ask, folder):
    report = ask(
        expecting("weather", "Weather", "none", "clock"),
        [text("I will not use the clock."), PARIS],
        [text("weather")],
        [text("Hello!")],
        [CLOCK],
        keys="fields: {city: text}",
    )
    assert column(report, "label") == ["weather", "none", "none", "clock"]
    assert column(report, "status") == ["ok"] * 4
    assert column(report, "fields")[::3] == [{"city": "Paris"}, {}]
    assert report["confusion"]["weather"]["none"] == 1
    assert (report["metrics"]["accuracy"], report["metrics"]["recall.weather"]) == (0.75, 0.5)
    assert poncif_json("show", folder.prompt)["results"] == report["results"]
    shown = poncif("show", folder.prompt).stdout + poncif("check", folder.prompt).stdout
    assert 'call: weather({"city": "Paris"})' in shown
    assert "strict comparison" not in shown
    assert "never named" not in shown


def test_parallel_calls_are_kept_and_an_unexpected_one_is_wrong(ask, folder):
    cases = expecting("weather", "weather", "weather|clock")
    report = ask(cases, [PARIS, LYON], [PARIS, CLOCK], [PARIS, CLOCK])
    assert column(report, "correct") == [True, False, True]
    arguments = [json.loads(call["arguments"]) for call in report["results"][0]["tool_calls"]]
    assert arguments == [{"city": "Paris"}, {"city": "Lyon"}]
    assert "Lyon" in poncif("export", folder.prompt, "-f", "html").stdout


def test_a_call_that_could_not_be_run_fails(ask):
    report = ask(expecting("weather", "weather"), [tool_use("weather")], [tool_use("forecast")])
    assert column(report, "correct") == [True, False]
    assert column(report, "passed") == [False, False]
    assert "'city' is a required" in report["results"][0]["scores"]["valid_calls"]["reason"]
    assert column(report, "cause") == [None, "calls an unknown tool"]


def test_broken_arguments_are_unparsed(ask):
    call = {"index": 0, "id": "a", "function": {"name": "weather", "arguments": '{"city": "P",}'}}
    reply = events(chunk("tool_calls", tool_calls=[call]), "[DONE]")
    assert column(ask(expecting("weather"), reply, kind="openai"), "cause") == ["broken arguments"]


def test_a_closing_turn_gives_the_expected_calls(ask):
    def chat(number, *blocks):
        turns = [{"role": "user", "content": f"{number}"}, {"role": "assistant", "content": blocks}]
        return {"messages": turns}

    cases = [chat(1, PARIS, CLOCK), chat(2, PARIS, CLOCK), chat(3, PARIS), chat(4, text("Hello."))]
    report = ask(cases, [CLOCK, PARIS], [PARIS], [LYON], [text("Hi.")])
    assert column(report, "expected")[2:] == [["weather"], ["none"]]
    assert column(report, "passed") == [True, False, False, True]
    assert report["metrics"]["recorded_calls"] == pytest.approx(1 / 3)


def test_labels_that_are_no_tools_are_read_in_the_arguments(ask):
    report = ask(expecting("Paris", "Lyon"), [PARIS], [PARIS])
    assert column(report, "correct") == [True, False]


def test_a_misspelt_tool_in_the_cases(ask):
    assert "expects 'wether', which is not one of the tools. Did you mean 'weather'?" in ask(
        expecting("clock", "wether")
    )


def test_an_answer_that_breaks_the_schema_is_unparsed(folder):
    schema = {"type": "object", "properties": {"mood": {"enum": ["glad", "sad"]}}}
    folder.write(
        front=f"schema: {json.dumps(schema)}", cases=['{"mood": "sad"}', '{"mood": 1}', "a"]
    )
    causes = [None, "'mood' breaks the schema's `enum`", "no JSON object"]
    assert column(folder.run(), "cause") == causes


def test_a_past_version_is_held_to_its_own_tools(ask, folder):
    ask(expecting("weather"), [PARIS])
    folder.prompt.write_text(folder.prompt.read_text().replace('"city"', '"town"'))
    assert column(folder.run(), "passed") == [False]
    assert column(poncif_json("show", folder.prompt, "v1"), "passed") == [True]
