"""`poncif new`, and the starter for photos."""

import json
from pathlib import Path

import pytest
from PIL import Image

from support.cli import poncif, poncif_json, write_cases
from support.messages_server import Reply

WORDS = ("The app crashes at login", "I was charged twice today", "Please add a dark theme")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")


def run(name="job"):
    done = poncif("run", name, "--model", "openai:test", "--json")
    assert done.exit_code in (0, 1), done.output
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("columns", "task", "sent", "kept_back"),
    [
        ({"text": WORDS, "label": "ABA", "email": ["zed@x"] * 3}, "classify", ["A, B"], "zed@x"),
        (
            {"Ticket body": WORDS, "category": ("aa", "bb", "aa")},
            "classify",
            ["aa, bb"],
            "category",
        ),
        (
            {"subject": "xyz", "body": WORDS, "reply": ["We are so sorry"] * 3},
            "generate",
            [],
            "sorry",
        ),
        ({"premise": WORDS, "claim": ["It is all fine"] * 3}, "generate", ["all fine"], "{{"),
        ({"question": WORDS, "answer": ("4071", "52", "63")}, "match", ["final answer"], "4071"),
        ({"text": WORDS, "expected.city": ("Oslo", "Rome", "Bern")}, "match", ["city"], "Oslo"),
    ],
)
def test_the_prompt_runs_and_sends_no_answer(server, columns, task, sent, kept_back):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    write_cases(Path("my data.csv"), rows)
    assert poncif("new", "job", "--cases", "my data.csv").exit_code == 0
    assert run()["task"] == task
    bodies = json.dumps([request["body"]["messages"] for request in server.requests])
    assert all(words in bodies for words in (*WORDS, *sent))
    assert kept_back not in bodies


def test_a_folder_of_images_and_a_conversation(server):
    Path("shots").mkdir()
    Image.new("RGB", (8, 8)).save("shots/a.png")
    Path("chat.jsonl").write_text(json.dumps({"messages": [{"role": "user", "content": "Hey"}]}))
    for name, cases, sent in (("a", "shots", "image_url"), ("b", "chat.jsonl", '"Hey"')):
        poncif("new", name, "--cases", cases)
        assert len(run(name)["results"]) == 1
        assert sent in json.dumps(server.requests[-1])


def test_with_no_cases_it_writes_some_and_it_never_replaces_a_file():
    poncif("new", "job")
    assert len(run()["results"]) == 3
    Path("prompts/job.md").write_text("Mine.")
    assert poncif("new", "job").exit_code == 2
    assert Path("prompts/job.md").read_text() == "Mine."


@pytest.mark.parametrize("flags", [["--cases", "none.csv"], ["--model", "what:ever"]])
def test_bad_input_writes_nothing(flags):
    assert poncif("new", "job", *flags).exit_code == 2
    assert not [path for path in Path().rglob("*") if path.is_file()]


def test_one_folder_of_photos_runs_in_two_languages(server):
    server.replies = [Reply("français", '{"roast": "Joli.", "score": 3}')]
    server.replies += [Reply("English", '{"roast": "Nice.", "score": 8}')]
    poncif("init")
    Image.new("RGB", (8, 8)).save("cases/photos/mine.jpg")
    for name, roast in (("photos", "Nice."), ("photos-fr", "Joli.")):
        results = poncif_json("run", name, "--model", "openai:test", status=1)["results"]
        assert [result["fields"]["roast"] for result in results] == [roast] * 7
