"""A prompt file with turns, a PDF, tools and a schema, through the real Claude CLI on loopback."""

import json

from support.claude_cli import isolated_claude, needs_claude
from support.cli import make_project, poncif_json
from support.replies import message, tool_use

CITY = {"type": "object", "properties": {"city": {"type": "string"}}}
KEYS = f"""model: claude:sonnet
concurrency: 1
files: [doc]
tools: [{json.dumps({"name": "weather", "input_schema": CITY})}]
schema: {json.dumps(CITY)}"""
BODY = "You route.\n<!-- user -->\nHi\n<!-- assistant -->\nHello\n<!-- user -->\n{{doc}}\n{{text}}"


def gist(body):
    """Roles with their texts and files, less the notes that the CLI adds."""
    return [
        (turn["role"], block.get("text", "").strip() or block["source"])
        for turn in body["messages"]
        if turn["role"] != "system"
        for block in turn["content"]
        if not block.get("text", "").startswith("<system-reminder>")
    ]


@needs_claude
def test_the_server_gets_what_render_gives(scripted, tmp_path):
    cases = [{"text": f"Case {n}", "doc": f"{n}.pdf", "label": "weather"} for n in (1, 2)]
    prompt = make_project(tmp_path, cases, body=BODY, front=KEYS)
    for number in (1, 2):
        (tmp_path / "cases" / f"{number}.pdf").write_text(f"%PDF-1.4\n{number}")
    scripted.responses = [message(tool_use("weather", city="Paris"), stop="tool_use")]
    with isolated_claude(scripted, tmp_path):
        report = poncif_json("run", prompt)
    assert report["metrics"]["accuracy"] == 1
    assert [result["fields"] for result in report["results"]] == [{"city": "Paris"}] * 2
    sent = [request.body for request in scripted.requests if request.body]
    for number, body in zip((1, 2), sent, strict=True):
        rendered = poncif_json("render", prompt, "--case", number)
        assert len(gist(rendered)) == 4
        assert gist(body) == gist(rendered)
        assert (body["model"], body["tools"]) == (rendered["model"], rendered["tools"])
        assert body["output_config"]["format"] == rendered["output_config"]["format"]
        assert rendered["system"] in [block["text"] for block in body["system"]]
