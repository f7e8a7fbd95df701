import csv
import itertools
import json
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.improve.case_reply import read_cases
from support.cli import make_project, poncif, poncif_json
from support.scripted import CLASSIFY, CUE, ROAST, WRITER, case_number, tickets, words


def rows_of(folder):
    with (folder / "cases" / "demo.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def prompt(tmp_path, server):
    """Ten cases of BUG and of FEATURE, and two of QUESTION."""
    serial = itertools.count()

    def writer(text):
        count = int(re.search(r"Write (\d+) new", text)[1])
        return "\n".join(json.dumps({"text": words(("new", next(serial)))}) for _ in range(count))

    server.writer = writer
    cases = [case for n, case in enumerate(tickets(30)) if n < 6 or case["label"] != "QUESTION"]
    return make_project(tmp_path, cases, server, body=CLASSIFY + CUE)


def test_drafts_wait_in_a_file_and_join_marked(tmp_path, prompt):
    before = rows_of(tmp_path)
    drafted = poncif("cases", prompt, "--generate", 6, *WRITER)
    assert (drafted.exit_code, rows_of(tmp_path)) == (0, before)
    assert "--accept" in drafted.stderr

    waiting = tmp_path / "runs" / "demo.drafts.jsonl"
    waiting.write_text("\n".join(waiting.read_text().splitlines()[1:]))
    assert poncif_json("cases", prompt, "--accept") == {"added": 5, "drafts": [], "file": None}
    added = rows_of(tmp_path)[len(before) :]
    assert [(row["label"], row["source"]) for row in added] == [("QUESTION", "model-written")] * 5
    assert poncif("cases", prompt, "--accept").exit_code == 2


def test_half_the_drafts_aim_at_the_confused_pair(prompt, server):
    server.model = lambda text: "QUESTION" if case_number(text) % 3 == 2 else "BUG"
    poncif("run", prompt)
    drafts = poncif_json("cases", prompt, "--generate", 8, *WRITER)["drafts"]
    assert Counter(draft["expected"] for draft in drafts) == {"QUESTION": 4, "BUG": 2, "FEATURE": 2}
    assert any("like BUG at first, and yet be FEATURE" in t for t in server.sent_to("writer"))


def test_copies_and_near_copies_are_left_out(tmp_path, prompt, server):
    old = rows_of(tmp_path)[0]["text"]
    texts = [old.upper() + "!", old + " please", "Where is the export?", "where is the EXPORT"]
    server.writer = lambda text: json.dumps(texts)
    done = poncif("cases", prompt, "--generate", 4, *WRITER, "--json")
    assert [draft["text"] for draft in json.loads(done.stdout)["drafts"]] == [texts[2]]
    assert "Only 1 of 4" in done.stderr
    assert poncif("cases", prompt, "--generate", 4, *WRITER).exit_code == 2


@pytest.mark.parametrize("junk", ["", "Sorry, I cannot.\nAsk again later.", "nonsense"])
def test_junk_drafts_nothing(tmp_path, prompt, server, junk):
    server.writer = lambda text: junk
    done = poncif("cases", prompt, "--generate", 4, *WRITER)
    assert (done.exit_code, len(server.requests)) == (2, 3)
    assert not (tmp_path / "runs" / "demo.drafts.jsonl").exists()


def test_a_terminal_reviews_each_draft(tmp_path, prompt, monkeypatch):
    monkeypatch.setattr("poncif.cli.session.is_interactive", lambda: True)
    before = len(rows_of(tmp_path))
    poncif("cases", prompt, "--generate", 4, *WRITER, stdin="y\nn\ne\nIt crashes\nbug\nq\n")
    added = rows_of(tmp_path)[before:]
    assert [row["label"] for row in added] == ["QUESTION", "BUG"]
    assert added[1]["text"] == "It crashes"
    assert len(poncif_json("cases", prompt)["drafts"]) == 1
    assert poncif_json("cases", prompt, "--discard")["drafts"] == []


def test_a_source_column_that_is_an_input_is_not_overwritten(tmp_path, server):
    server.writer = lambda text: '{"cases": [{"source": "Bonjour", "lang": "fr"}, {"lang": "x"}]}'
    cases = [{"source": "Hello", "lang": "en"}]
    prompt = make_project(tmp_path, cases, server, body=ROAST + " {{source}} {{lang}}")
    drafts = poncif_json("cases", prompt, "--generate", 1, *WRITER)["drafts"]
    assert drafts == [{"source": "Bonjour", "lang": "fr", "note": "model-written"}]


def test_a_broken_draft_is_named_by_its_line(tmp_path, prompt):
    poncif("cases", prompt, "--generate", 1, *WRITER)
    with (tmp_path / "runs" / "demo.drafts.jsonl").open("a") as file:
        file.write("{oops\n")
    done = poncif("cases", prompt, "--accept")
    assert (done.exit_code, "line 2" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "reply",
    [
        'Here:\n```json\n["one a", "two b"]\n```',
        '[{"Text": "one a"}, {"text": "two b"}, {"text": "cut sh',
        'Sure!\n1. "one a"\n2) two b\nAnything else?',
        "Cases:\none a\ntwo b",
    ],
)
def test_cases_are_read_in_the_usual_forms(reply):
    assert [cells["text"] for cells, _ in read_cases(reply, ["text"])] == ["one a", "two b"]


@given(st.text('{}[]":,-\n\x1b text1'))
def test_any_reply_gives_only_filled_printable_cells(reply):
    for cells, _ in read_cases(reply, ["text"]):
        assert cells["text"].strip()
        assert "\x1b" not in cells["text"]
