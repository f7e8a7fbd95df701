"""One rule says whether an answer fails, and reasoning is no part of the answer."""

import json
from xml.etree import ElementTree

import pytest

from poncif.reading.reasoning import split_reasoning
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.messages_server import Reply, last_user_text

NO_SORRY = "checks:\n  polite: {contains: sorry, not: true}\n"


def junit(prompt):
    return ElementTree.fromstring(poncif("export", prompt, "-f", "junit").stdout)


def test_a_failed_check_is_a_failure_everywhere(tmp_path, server):
    prompt = make_project(tmp_path, ["so sorry", "hello"], server, front=NO_SORRY)
    report = poncif_json("run", prompt)
    assert [result["passed"] for result in report["results"]] == [False, True]
    assert report["metrics"]["pass_rate"] == 0.5
    for arguments in (["show"], ["export", "-f", "md"], ["export", "-f", "html"]):
        assert "✗" in (text := poncif(arguments[0], prompt, *arguments[1:]).stdout)
        assert "check.polite" in text
    assert "✗ so sorry" in poncif("show", prompt).stdout


def test_junit_fails_only_when_the_run_does_and_keeps_its_names(tmp_path, server):
    cases = [{"text": text, "label": "BUG"} for text in ("BUG", "a BUG", "IDEA")]
    front = "labels: BUG, IDEA\ntargets: [accuracy > 50%]"
    prompt = make_project(tmp_path, cases, server, front=front)
    poncif_json("run", prompt)
    first = junit(prompt)
    write_prompt(prompt, "{{text}}.", server, front)
    server.replies = [Reply("", "IDEA")]
    poncif_json("run", prompt, status=1)
    second = junit(prompt)
    assert (first.get("failures"), second.get("failures")) == ("0", "4")
    names = [
        [(t.get("classname"), t.get("name")) for t in r.iter("testcase")] for r in (first, second)
    ]
    assert names[0] == names[1]


def test_only_the_answer_is_measured_checked_and_judged(tmp_path, server):
    raw = "<think>No need to say sorry.</think>Hi"
    server.replies = [Reply("<answer>", '{"score": 4}'), Reply("", raw)]
    cases = [f"case {n}" for n in range(12)]
    prompt = make_project(tmp_path, cases, server, front=NO_SORRY + "judge: Is it kind?")
    report = poncif_json("run", prompt)
    assert (report["metrics"]["text.length.mean"], report["metrics"]["check.polite"]) == (2, 1)
    result = report["results"][0]
    assert (result["text"], result["reasoning"]) == (raw, "No need to say sorry.")
    assert "sorry" not in last_user_text(server.requests[-1]["body"]) + json.dumps(
        report["cliches"]
    )


def test_a_label_is_read_after_the_reasoning(tmp_path, server):
    cases = [{"text": "[THINK]Final answer: BUG. Hmm, no.[/THINK]FEATURE", "label": "FEATURE"}]
    prompt = make_project(tmp_path, cases, server, front="labels: BUG, FEATURE")
    assert poncif_json("run", prompt)["metrics"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("text", "answer", "reasoning"),
    [
        ("Hmm.\n</think>\n\nHi", "Hi", "Hmm."),
        ("<think>\n\n</think>\n\nHi", "Hi", ""),
        ("<thinking>a</thinking>Hi<THINK>b</THINK>", "Hi", "a\nb"),
        ("<think>never closed", "", "never closed"),
        ("<thinking>a <answer>Hi</answer>", "<answer>Hi</answer>", "a"),
        ("Close it with `</think>`. ", "Close it with `</think>`. ", ""),
        ("Models write <think> first.", "Models write <think> first.", ""),
    ],
)
def test_splitting_reasoning(text, answer, reasoning):
    assert split_reasoning(text) == (answer, reasoning)


@pytest.mark.parametrize(
    ("returned", "score"),
    [
        ("{'pass': False}", (0, False, "")),
        ("{'pass': True, 'reason': 'why'}", (1, True, "why")),
        ("(False, 'why')", (0, False, "why")),
        ("0.5", (0.5, True, "")),
        ("(0.25, 'why')", (0.25, False, "why")),
        ("'FAIL'", None),
        ("7", None),
        ("{'passed': False}", None),
    ],
)
def test_what_a_python_check_may_return(tmp_path, server, returned, score):
    prompt = make_project(tmp_path, ["a"], server, front="checks: {c: {python: 'c.py:f'}}")
    prompt.with_name("c.py").write_text(f"def f(text):\n    return {returned}\n")
    done = poncif("run", prompt, "--allow", "--json")
    (result,) = json.loads(done.stdout)["results"]
    if score:
        assert tuple(result["scores"]["check.c"].values()) == score
    else:
        assert (done.exit_code, result["passed"]) == (2, False)
        assert "must return true or false" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "◁think▷Hm.◁/think▷Hi",
        "<seed:think>Hm.</seed:think>Hi",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hi",
        "<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>Hi<|END_RESPONSE|>",
    ],
)
def test_a_models_own_marks_set_its_reasoning_apart(text):
    assert split_reasoning(text) == ("Hi", "Hm.")


@pytest.mark.parametrize("text", ['{"a": "<think>b</think>"}', '```json\n{"a": "</think>"}\n```'])
def test_a_mark_inside_a_json_answer_is_text(text):
    assert split_reasoning(text) == (text, "")
