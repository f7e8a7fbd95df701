import shutil
import socket
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.console import Console

from poncif.display.health import HealthReport
from poncif.engine.health import examine
from poncif.engine.sheet import Measured
from poncif.engine.workspace import Workspace
from poncif.report.terminal import Printed
from poncif.report.version import version_document
from support.claude_cli import cli_processes, isolated_claude, needs_claude
from support.cli import make_project, poncif, poncif_json, write_prompt

ROOT = Path(__file__).parents[2]
BODY = "Answer BUG, BILLING or FEATURE."


def labelled(**sizes):
    return [
        {"text": f"{label}. Ticket {number}", "label": label}
        for label, size in sizes.items()
        for number in range(size)
    ]


def findings(prompt, *options, status=0):
    found = poncif_json("check", prompt, *options, status=status)["findings"]
    return {finding["kind"]: finding for finding in found}


def test_a_healthy_set_has_no_warning_and_costs_no_call(tmp_path, server):
    cases = [*labelled(BUG=20, BILLING=20, FEATURE=20), {"text": "Odd", "label": "BUG|FEATURE"}]
    prompt = make_project(tmp_path, cases, server, body=BODY, front="targets: accuracy > 90%")
    assert list(findings(prompt)) == ["ready"]
    assert "healthy" in poncif("check", prompt).stdout
    assert server.requests == []


def test_small_and_unbalanced_classes(tmp_path, server):
    prompt = make_project(tmp_path, labelled(BUG=30, BILLING=8, FEATURE=12), server, body=BODY)
    found = findings(prompt)
    assert "BILLING (8), FEATURE (12)" in found["small_classes"]["message"]
    assert "12.5 points" in found["small_classes"]["message"]
    assert "Always saying BUG scores 60%" in found["imbalance"]["message"]
    assert "no_ambiguous_cases" in found


def test_duplicates_and_conflicts(tmp_path, server):
    pairs = [("It broke", "BUG"), ("it  BROKE", "BUG|FEATURE"), ("Pay", "BUG"), ("pay", "BILLING")]
    cases = [{"text": text, "label": label, "note": label} for text, label in pairs]
    found = findings(make_project(tmp_path, cases, server, body=BODY))
    assert (found["duplicates"]["ids"], found["conflicts"]["ids"]) == (["1", "2"], ["3", "4"])


@pytest.mark.parametrize(
    ("body", "front"),
    [
        ("Classify the ticket as BUG, BILLING or SPAM. Be brief, calm and exact.", ""),
        ("Labels:\n- **BUG**: broken\n- **BILLING**: money\n- **SPAM**: junk\n- Be brief.", ""),
        ("BUG: broken\nBILLING: money\nSPAM: junk\nTicket: {{text}}\nLABEL:", ""),
        ("Choose from: bug, spam, billing", ""),
        ("BUG or BILLING?", "labels: [BUG, BILLING, FEATURE, SPAM]"),
    ],
)
def test_labels_of_the_prompt_against_those_of_the_cases(tmp_path, server, body, front):
    cases = labelled(BUG=1, BILLING=1, FEATURE=1)
    found = findings(make_project(tmp_path, cases, server, body=body, front=front))
    assert found["labels_without_cases"]["message"].upper().endswith("CASE: SPAM.")
    assert found["labels_not_in_prompt"]["message"].endswith("prompt: FEATURE.")
    assert found["labels_not_in_prompt"]["ids"] == ["3"]


def test_label_columns_give_kappa_and_the_disputed_rows(tmp_path, server):
    votes = [("BUG", "bug"), ("BUG", "BILLING"), ("BILLING", "BILLING"), ("BUG", "BUG")]
    cases = [{"text": f"t{n}", "label_a": a, "label_b": b} for n, (a, b) in enumerate(votes)]
    prompt = make_project(tmp_path, cases, server, body="BUG or BILLING?")
    assert poncif_json("check", prompt)["agreement"] == [
        {"columns": ["label_a", "label_b"], "cases": 4, "share": 0.75, "kappa": 0.5}
    ]
    assert findings(prompt)["disputed"]["ids"] == ["2"]


def test_history_shows_new_categories_and_cases_that_always_fail(tmp_path, server):
    texts = ["BUG", "Category: Spam", "Category: SPAM.", "BILLING", "Hello there."]
    cases = [{"text": text, "label": "BUG"} for text in texts] + labelled(BILLING=1)
    prompt = make_project(tmp_path, cases, server)
    poncif("run", prompt)
    assert "“Spam” (2)" in findings(prompt)["new_category"]["message"]
    assert "always_failing" not in findings(prompt)

    write_prompt(prompt, "{% if 'Hello' in text %}BUG{% else %}{{text}} {% endif %}\n.", server)
    poncif("run", prompt)
    calls = len(server.requests)
    assert findings(prompt)["always_failing"]["ids"] == ["2", "3", "4"]
    assert len(server.requests) == calls


def test_a_generative_prompt(tmp_path, server):
    cases = [{"product": name, "lang": lang} for name, lang in (("mug", "fr"), ("Mug", "en"))]
    found = findings(make_project(tmp_path, cases, server, body="Sell a {{product}}."))
    assert set(found) == {"few_cases", "duplicates", "unused_columns", "no_targets", "ready"}
    assert "lang" in found["unused_columns"]["message"]


@pytest.mark.parametrize(
    ("front", "body", "options", "words"),
    [
        ("modle: local", "{{text}}", [], "Did you mean 'model'?"),
        ("", "{{text}}", [], "No model is chosen"),
        ("model: openai:gpt", "{{text}}", [], "OPENAI_API_KEY is not set"),
        ("model: claude:sonnet", "{{text}}", [], "PONCIF_CLAUDE_BIN"),
        ("", "{{text}}", ["--model", "cmd:./absent"], "Cannot find the program"),
        (f"model: cmd:{sys.executable}", "{{text}}", [], "--allow"),
        ("model: local", "{% if text == 'b' %}{{text.x.y}}{% endif %}", [], "Case 2"),
    ],
)
def test_what_would_stop_a_run_exits_2(tmp_path, front, body, options, words):
    prompt = make_project(tmp_path, ["a", "b"], body=body, front=front)
    done = poncif("check", prompt, *options)
    assert done.exit_code == 2
    assert words in " ".join(done.output.split())
    document = poncif_json("check", prompt, *options, status=2)
    errors = [f"{f['message']} {f['hint']}" for f in document["findings"] if f["level"] == "error"]
    assert not document["ok"] and words in errors[0]


def test_a_local_server_that_is_not_started(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        prompt = make_project(tmp_path, ["a"], front=f"model: openai:x\nbase_url: {url}")
        assert "Nothing listens" in findings(prompt, status=2)["cannot_run"]["message"]


def test_a_command_is_found_but_not_run(tmp_path):
    trace = tmp_path / "ran"
    assert "ready" in findings(make_project(tmp_path, ["a"]), "--model", f"cmd:touch {trace}")
    assert not trace.exists()


def test_the_local_model_is_not_downloaded(tmp_path, monkeypatch):
    pytest.importorskip("ctranslate2")
    monkeypatch.setenv("PONCIF_CACHE_DIR", str(tmp_path / "cache"))
    assert "not_downloaded" in findings(make_project(tmp_path, ["a"], front="model: local"))
    assert not (tmp_path / "cache").exists()


@needs_claude
def test_the_claude_cli_is_started_but_asked_nothing(tmp_path, server):
    prompt = make_project(tmp_path, ["a"], front="model: claude:sonnet")
    with isolated_claude(server, tmp_path):
        assert "logged in" in findings(prompt)["ready"]["message"]
    assert (server.requests, cli_processes()) == ([], [])


@pytest.mark.parametrize("name", ["tickets", "tickets-fr"])
def test_the_examples_are_healthy(tmp_path, name):
    for folder, suffix in (("prompts", "md"), ("cases", "csv")):
        (tmp_path / folder).mkdir()
        shutil.copy(ROOT / folder / f"{name}.{suffix}", tmp_path / folder)
    prompt = tmp_path / "prompts" / f"{name}.md"
    document = poncif_json("check", prompt, "--model", "cmd:cat")
    assert [finding["kind"] for finding in document["findings"]] == ["ready"]
    assert len(document["classes"]) == 4 and min(document["classes"].values()) >= 20


@pytest.mark.parametrize("width", [40, 80, 160])
def test_77_odd_classes_fit_any_width_and_stay_text(tmp_path, server, width):
    names = [f"[red]卡_{number}_with_a_very_long_name" for number in range(77)]
    cases = [{"id": f"\x1b[2J{n}", "text": names[n // 2 * 2], "label": names[n]} for n in range(77)]
    prompt = make_project(tmp_path, cases, server)
    poncif("run", prompt)
    workspace = Workspace(prompt)
    sheet = workspace.sheet(workspace.version())
    for report in (
        HealthReport(examine(workspace)),
        Printed(version_document(Measured(sheet, sheet.report())), boxed=True),
    ):
        console = Console(width=width, color_system=None)
        with console.capture() as capture:
            console.print(report)
        printed = capture.get()
        assert "[red]卡_1" in printed and "\x1b" not in printed
        assert max(map(cell_len, printed.splitlines())) <= width
    workspace.store.close()
