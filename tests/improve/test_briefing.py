import json

import pytest
from PIL import Image

from poncif.engine.workspace import Workspace
from support.cli import make_project, poncif
from support.messages_server import Fault
from support.scripted import (
    CLASSIFY,
    CUE,
    ROAST,
    WRITER,
    knows_when,
    label_for,
    rewriting,
    subjects,
    tickets,
    words,
)

RULE = "A fault is always a BUG."
FRONT = """\
system: You are a dry comic.
max_tokens: 300
judge: {rubric: Is it sharp?}
checks:
  polite: {regex: "please|thanks"}"""


def test_the_writer_reads_what_a_person_would(tmp_path, server, improve):
    long_answer = words("long", 150)

    def model(text):
        return '{"reason": "Too blunt.", "score": 2}' if "<answer>" in text else long_answer

    server.model = model
    cases = [{"text": text, "secret": "never sent"} for text in subjects(30)]
    prompt = make_project(tmp_path, cases, server, body=ROAST + CUE, front=FRONT)
    poncif("run", prompt)
    workspace = Workspace(prompt)
    sheet = workspace.live_sheet()
    for row in sheet.rows[:4]:
        sheet.annotate(row, f"Note {row.case.id}.", ["mean"], [])
    workspace.store.close()
    improve(prompt, "--rounds", 1)
    [read] = server.sent_to("writer")
    head, _, rest = read.partition(f"<prompt>\n{ROAST}{CUE}\n</prompt>")
    wanted = ["a dry comic", "max_tokens: 300", "Is it sharp?", "Too blunt.", "please|thanks"]
    for said in (*wanted, long_answer, "#mean ×4", *(f"Note {n}." for n in range(1, 5))):
        assert said in rest
        assert said not in head
    assert "never sent" not in read
    assert len(read) < 40_000


def test_the_writer_may_change_system_and_raise_max_tokens_only(tmp_path, server, improve):
    server.model = knows_when(RULE)
    system = f"You sort.\n{RULE}"
    server.writer = lambda text: (
        f"<prompt>{CLASSIFY}{CUE}</prompt><system>{system}</system><max_tokens>200</max_tokens>"
    )
    front = "system: You sort.\nmax_tokens: 5\ntemperature: 0  # steady"
    prompt = make_project(tmp_path, tickets(60), server, body=CLASSIFY + CUE, front=front)
    shown = poncif("improve", prompt, *WRITER, "--apply")
    assert "+max_tokens: 200" in shown.stdout
    assert f"system: |-\n  You sort.\n  {RULE}\nmax_tokens: 200\n" in prompt.read_text()
    assert "temperature: 0  # steady" in prompt.read_text()
    assert json.loads(poncif("run", prompt, "--json").stdout)["metrics"]["accuracy"] == 1
    assert len(server.requests) == 121


def test_a_rewrite_that_is_cut_off_is_tried_again_with_room(tmp_path, server, improve):
    def model(text):
        body = server.requests[-1]["body"]
        is_tight = RULE in text and 5 in (body.get("max_tokens"), body.get("max_completion_tokens"))
        server.faults = [Fault("max_tokens")] if is_tight else []
        return knows_when(RULE)(text)

    server.model, server.writer = model, rewriting(lambda body: f"{RULE}\n{body}")
    front = "max_tokens: 5\nconcurrency: 1"
    result = improve(make_project(tmp_path, tickets(60), server, body=CLASSIFY + CUE, front=front))
    assert [past["outcome"] for past in result["rounds"]] == ["dropped", "kept"]
    assert "max_tokens: 1024" in result["source"]


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        (lambda body: body.replace("<!-- user -->", "").replace("<!-- assistant -->", ""), "turns"),
        (lambda body: body.replace("<!-- assistant -->", "<!-- user -->"), "follow each other"),
        (lambda body: f"{RULE}\n{body}", "→ 100%"),
    ],
)
def test_turns_stay_whole(tmp_path, server, improve, change, detail):
    body = f"{CLASSIFY}\n<!-- user -->\nIt crashes.\n<!-- assistant -->\nBUG\n<!-- user -->{CUE}"
    server.model, server.writer = knows_when(RULE), rewriting(change)
    result = improve(make_project(tmp_path, tickets(30), server, body=body), "--rounds", 1)
    assert detail in result["rounds"][0]["detail"]


def test_a_prompt_without_placeholders_gains_no_column(tmp_path, server, improve):
    server.model = lambda text: label_for("Input: t1", right=True)
    server.writer = rewriting(lambda body: body + "\n{{text}} {{hint}}")
    cases = [case | {"hint": case["label"].lower() + "!"} for case in tickets(12)]
    result = improve(make_project(tmp_path, cases, server, body=CLASSIFY), "--rounds", 1)
    assert "which columns" in result["rounds"][0]["detail"]


@pytest.mark.parametrize("sees", [True, False])
def test_images_go_to_a_writer_that_takes_them(tmp_path, server, improve, sees):
    for number in range(4):
        Image.new("RGB", (8, 8), (number, 0, 0)).save(tmp_path / f"{number}.png")
    cases = [{"image": str(tmp_path / f"{number}.png")} for number in range(4)]
    server.model, server.writer = words, rewriting(lambda body: f"Be brief.\n{body}")
    prompt = make_project(
        tmp_path, cases, server, body=ROAST, front="targets: [text.length.mean < 9]"
    )
    server.faults = [] if sees else [Fault("400", match="The current prompt", first=5)]
    result = improve(prompt, "--rounds", 1)
    asked = [
        json.dumps(sent["body"]) for sent in server.requests if sent["body"]["model"] == "writer"
    ]
    assert [text.count("data:image") for text in asked] == ([4] if sees else [4, 0])
    assert result["rounds"][0]["outcome"] != "failed"
