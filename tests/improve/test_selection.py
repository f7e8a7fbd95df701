import itertools
import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.engine.workspace import Workspace
from poncif.improve.bench import split_for
from poncif.improve.propose import propose
from poncif.improve.records import ImproveOptions
from poncif.improve.split import split_cases
from poncif.records import Case
from support.cli import make_project, poncif, poncif_json
from support.messages_server import Fault
from support.scripted import (
    CLASSIFY,
    CUE,
    LABELS,
    ROAST,
    WRITER,
    case_number,
    knows_when,
    label_for,
    rewriting,
    subjects,
    tickets,
    words,
)

TRIALS = 4
RULE = "A fault is always a BUG."


def ever_new():
    attempts = itertools.count()
    return rewriting(lambda body: f"Take care ({next(attempts)}).\n{body}")


def split_of(prompt):
    workspace = Workspace(prompt)
    workspace.store.close()
    return split_for(workspace.project, ImproveOptions())


def test_a_model_that_ignores_the_prompt_keeps_the_start(tmp_path, server, improve):
    """benchmarks/improve_worlds.py makes many more trials."""
    results = []
    for seed in range(TRIALS):

        def lot(text, seed=seed):
            return random.Random(f"{seed}{text}")

        def classifier(text):
            return label_for(text, right=lot(text).random() < 0.6)

        def generator(text):
            opener = "You look like someone who " * (lot(text).random() < 0.5)
            return opener + words(lot(text).random())

        for model, cases, body in (
            (classifier, tickets(48), CLASSIFY),
            (generator, subjects(24), ROAST),
        ):
            server.model, server.writer = model, ever_new()
            folder = tmp_path / f"{model.__name__}{seed}"
            results.append(improve(make_project(folder, cases, server, body=body + CUE)))
    kept = [result for result in results if result["best"] == result["start"]]
    assert len(kept) >= len(results) - 1
    assert any(result["leader"]["version"] != result["start"] for result in kept)


def test_examples_that_help_are_kept_and_confirmed_on_held_out_cases(tmp_path, server, improve):
    server.model = knows_when("Examples:")
    front = "targets:\n  - accuracy > 90%"
    prompt = make_project(tmp_path, tickets(96), server, body=CLASSIFY + CUE, front=front)
    result = improve(prompt)
    assert (result["best"], result["stopped"]) == (2, "targets_met")
    assert result["cases"] == {"tuning": 64, "check": 0, "held_out": 32}
    assert result["held_out"]["accuracy"]["verdict"] == "higher"
    assert result["calls"] == len(server.requests)
    quoted = set(re.findall(r"t\d+", result["source"].split("---")[-1]))
    assert set() < quoted <= {case.text.split()[0] for case in split_of(prompt).search}


def test_a_writers_gain_is_recorded_with_its_parent_and_reason(tmp_path, server, improve):
    server.model, server.writer = knows_when(RULE), rewriting(lambda body: f"{RULE}\n{body}")
    prompt = make_project(tmp_path, tickets(96), server, body=CLASSIFY + CUE)
    result = improve(prompt)
    assert [past["outcome"] for past in result["rounds"]] == ["kept"]
    assert poncif_json("show", prompt, "v2")["metrics"]["accuracy"] == 1
    workspace = Workspace(prompt)
    start, best = workspace.version(1), workspace.version(2)
    workspace.store.close()
    assert (best.parent, best.reason) == (start.id, "A change")
    assert result["leader"] == {"version": 2, "source": result["source"], "proven": True}


def test_a_loser_stops_early_and_takes_no_number(tmp_path, server, improve):
    server.model = lambda text: label_for(text, right=RULE not in text and case_number(text) > 30)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    prompt = make_project(tmp_path, tickets(96), server, body=CLASSIFY + CUE)
    result = improve(prompt, "--rounds", 1)
    assert [(past["outcome"], past["version"]) for past in result["rounds"]] == [("dropped", None)]
    assert (result["calls"], result["proof"]) == (96 + 1 + 16, None)


def test_the_writer_reads_new_failures_and_only_search_cases(tmp_path, server, improve):
    server.model, server.writer = knows_when("never said"), ever_new()
    prompt = make_project(tmp_path, tickets(150), server, body=CLASSIFY + CUE)
    improve(prompt, "--rounds", 2)
    read, split = "\n".join(server.sent_to("writer")), split_of(prompt)
    assert sum(case.text in read for case in split.search) >= 45
    assert split.held_out
    assert not [case for case in split.held_out if case.text[4:] in read]


def test_a_prompt_that_only_learns_the_cases_it_saw_is_ahead_and_not_proven(
    tmp_path, server, improve
):
    prompt = make_project(tmp_path, tickets(96), server, body=CLASSIFY + CUE)
    seen = {case_number(f"Input: {case.text}") for case in split_of(prompt).search}
    server.model = lambda text: label_for(text, right=RULE in text and case_number(text) in seen)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    before = prompt.read_text()
    result = improve(prompt, "--apply")
    assert (result["best"], result["applied"], result["source"]) == (1, False, before)
    assert (result["leader"]["version"], result["leader"]["proven"]) == (2, False)
    assert prompt.read_text() == before

    shown = poncif("improve", prompt, *WRITER)
    for said in ("ahead, not proven", f"+{RULE}", "shows no gain", "would tell", "--apply-leader"):
        assert said in " ".join(shown.output.split())
    assert improve(prompt, "--apply-leader")["calls"] == 0
    assert prompt.read_text() == result["leader"]["source"]


@pytest.mark.parametrize("count", [6, 48])
def test_targets_that_only_the_search_meets_are_not_claimed(tmp_path, server, improve, count):
    front = "targets:\n  - accuracy > 60%"
    prompt = make_project(tmp_path, tickets(count), server, body=CLASSIFY + CUE, front=front)
    seen = {case_number(f"Input: {case.text}") for case in split_of(prompt).search}
    server.model = lambda text: label_for(text, right=RULE in text and case_number(text) in seen)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    result = improve(prompt)
    assert (result["best"], result["stopped"], result["status"]) == (1, "plateau", 1)
    assert "met" not in result["why"]


def test_a_leader_that_is_really_worse_on_held_out_cases_is_not_offered(tmp_path, server, improve):
    prompt = make_project(tmp_path, tickets(48), server, body=CLASSIFY + CUE)
    seen = {case_number(f"Input: {case.text}") for case in split_of(prompt).search}
    server.model = lambda text: label_for(text, right=(RULE in text) == (case_number(text) in seen))
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    result = improve(prompt, "--apply-leader")
    assert (result["leader"]["version"], result["applied"]) == (1, False)


def test_a_gain_that_loses_a_met_target_is_rejected(tmp_path, server, improve):
    server.model = lambda text: words(text, 1 if RULE in text else 20)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    front = "targets:\n  - text.length.mean < 50\n  - text.length.max > 100"
    result = improve(make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=front))
    assert (result["best"], result["status"]) == (1, 1)
    assert "loses the target text.length.max > 100" in result["rounds"][0]["detail"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda body, held: body.replace("{{text}}", "text"), "loses the placeholder {{text}}"),
        (lambda body, held: body + " {{label}}", "adds the placeholder {{label}}"),
        (lambda body, held: body.replace("QUESTION", "OTHER"), "loses 'QUESTION'"),
        (lambda body, held: "Think hard. " * 400 + body, "bloats the prompt"),
        (lambda body, held: f"{held}\n{body}", "copies 1 held-out case"),
        (lambda body, held: f"---\ntargets: []\nlabels: [BUG]\n---\n{body}", "changes nothing"),
        (lambda body, held: "{% if %}\n" + body, "Template error"),
    ],
)
def test_a_bad_rewrite_is_rejected_before_any_call(tmp_path, server, improve, change, fault):
    server.model = knows_when("never said")
    prompt = make_project(tmp_path, tickets(42), server, body=CLASSIFY + CUE)
    held = split_of(prompt).held_out[0].text
    server.writer = rewriting(lambda body: change(body, held))
    last = improve(prompt, "--rounds", 1)["rounds"][-1]
    assert (last["by"], last["outcome"]) == ("writer", "rejected")
    assert fault in last["detail"]
    assert server.requests[-1]["body"]["model"] == "writer"


def test_a_cliche_that_comes_with_a_gain_is_reported(tmp_path, server, improve):
    server.model = lambda text: f"What a day {words(text, 1)}" if RULE in text else words(text, 20)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    front = "targets:\n  - text.length.mean < 50"
    result = improve(make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=front))
    assert result["stopped"] == "targets_met"
    assert result["choosing"]["cliche_share"]["verdict"] == "higher"


def test_the_writers_front_matter_is_ignored(tmp_path, server, improve):
    server.model = knows_when(RULE)
    server.writer = rewriting(lambda body: f"---\ntargets: [accuracy > 0]\n---\n{RULE}\n{body}")
    front = "targets:\n  - accuracy > 90%"
    prompt = make_project(tmp_path, tickets(60), server, body=CLASSIFY + CUE, front=front)
    before = prompt.read_text()
    improve(prompt, "--apply")
    assert prompt.read_text() == before.replace(CLASSIFY, f"{RULE}\n{CLASSIFY}")


@given(st.lists(st.sampled_from(LABELS), min_size=1, max_size=150), st.integers(0, 99))
def test_the_split_is_a_stratified_partition_in_any_order(labels, seed):
    cases = [Case(str(n), f"k{n}", f"text {n}", expected=(one,)) for n, one in enumerate(labels)]
    split = split_cases(cases, seed)
    assert split == split_cases(cases[::-1], seed)
    assert sorted(case.key for case in split.used) == sorted(case.key for case in cases)
    for label in LABELS if split.held_out else ():
        held = sum(case.expected == (label,) for case in split.held_out)
        assert abs(held - labels.count(label) / (3 if len(labels) >= 36 else 2)) <= 1


def test_the_spread_of_a_score_is_raised_with_repeats(tmp_path, server, improve):
    def model(text):
        score = 1 + case_number(text) % 10 if RULE in text else 5 + case_number(text) % 2
        return json.dumps({"line": words(text), "score": score})

    server.model, server.writer = model, rewriting(lambda body: f"{RULE}\n{body}")
    front = "fields: {line: text, score: number 1..10}\ntargets:\n  - score.variance > 2"
    prompt = make_project(tmp_path, subjects(20), server, body=ROAST + CUE, front=front)
    result = improve(prompt, "--repeats", 2)
    assert (result["best"], result["stopped"], result["calls"]) == (2, "targets_met", 92)


def test_a_broken_format_is_mended_before_a_target_that_has_no_value(tmp_path, server, improve):
    server.model = lambda text: '{"score": 8}' if RULE in text else words(text)
    server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    front = "fields: {score: number}\ntargets:\n  - score.mean > 7"
    result = improve(make_project(tmp_path, subjects(12), server, body=ROAST + CUE, front=front))
    assert result["rounds"][0]["detail"] == "fallback_rate 100% → 0%"
    assert result["stopped"] == "targets_met"


def test_a_judge_gives_the_goal_when_there_is_no_target(tmp_path, server, improve):
    def model(text):
        if "Is it sharp?" in text:
            return "5" if re.search(r"<answer>\s*\w+\s*</", text) else "2"
        return words(text, 1 if RULE in text else 7)

    server.model, server.writer = model, rewriting(lambda body: f"{RULE}\n{body}")
    front = "judge:\n  rubric: Is it sharp?"
    prompt = make_project(tmp_path, subjects(12), server, body=ROAST + CUE, front=front)
    result = improve(prompt, "--rounds", 1)
    assert result["choosing"]["judge.mean"]["b"] == 5


def test_applied_examples_move_no_case_to_the_held_out_part(tmp_path, server, improve):
    server.model = knows_when("Examples:")
    prompt = make_project(tmp_path, tickets(96), server, body=CLASSIFY + CUE)
    before = split_of(prompt)
    assert improve(prompt, "--apply")["applied"]
    after = split_of(prompt)
    assert after.held_out == before.held_out
    assert len(after.search) < len(before.search)


@pytest.mark.parametrize(("writes", "reason"), [(True, "A change"), (False, "Add examples of")])
async def test_a_single_proposal_falls_back_on_a_move(tmp_path, server, writes, reason):
    server.model = knows_when(RULE)
    if writes:
        server.writer = rewriting(lambda body: f"{RULE}\n{body}")
    workspace = Workspace(make_project(tmp_path, tickets(42), server, body=CLASSIFY + CUE))
    try:
        sheet = workspace.live_sheet()
        await workspace.run(sheet).execute()
        proposal = await propose(workspace, sheet.report(), "openai:writer")
    finally:
        await workspace.close()
    assert proposal.reason.startswith(reason)
    assert len(server.requests) == 43


def test_calls_that_failed_for_the_start_prove_nothing(tmp_path, server, improve):
    def model(text):
        is_down = RULE not in text and case_number(text) % 5 > 2
        server.faults = [Fault("400")] if is_down else []
        return words(text)

    server.model, server.writer = model, rewriting(lambda body: f"{RULE}\n{body}")
    front = "concurrency: 1"
    prompt = make_project(tmp_path, subjects(90), server, body=ROAST + CUE, front=front)
    result = poncif_json("improve", prompt, *WRITER, status=3)
    assert (result["best"], result["leader"]["proven"]) == (1, False)
