"""Any scorer's metric can be a goal."""

import json
import re

import pytest

from support.cli import make_project
from support.scripted import CUE, LABELS, case_number, rewriting, words

RULE = "Mind the details."
TASK = "Handle this ticket: BUG, FEATURE or QUESTION."


def labels(n, right):
    return json.dumps([LABELS[n % 3], LABELS[(n + 1) % 3]][: 1 + right])


def reference(n):
    return words(("reference", n), 25) + "."


# What each case adds, the front matter, the answer when right or wrong, and the goal.
KINDS = {
    "multilabel": (lambda n: {"labels": json.loads(labels(n, True))}, "", labels, "_f1|accuracy"),
    "number": (lambda n: {"expected": 100 + n}, "", lambda n, ok: str(99 + n + ok), "accuracy"),
    "field": (
        lambda n: {"expected": {"total": n, "city": "Lyon"}},
        "targets: [accuracy.total >= 90%]",
        lambda n, ok: json.dumps({"total": n if ok else -1, "city": "Lyon"}),
        "accuracy.total",
    ),
    "slice": (
        lambda n: {"label": LABELS[n % 3], "lang": "fr" if n % 4 else "en"},
        "slices: [lang]\ntargets:\n  - accuracy[lang=fr] >= 90%",
        lambda n, ok: LABELS[(n + (not ok)) % 3],
        r"accuracy\[lang=fr\]",
    ),
    "reference": (
        lambda n: {"expected": reference(n)},
        "",
        lambda n, ok: reference(n) if ok else words(n),
        "similarity.mean",
    ),
    "judge": (
        lambda n: {},
        "judges: {kind: It is kind.}",
        lambda n, ok: words(n) + ("y" if ok else ""),
        "judge.kind",
    ),
    "check": (
        lambda n: {"must": f"#{n}#"},
        'checks:\n  cites: {contains: "{{must}}"}',
        lambda n, ok: f"{words(n)} #{n if ok else ''}#",
        "cites",
    ),
    "longest": (
        lambda n: {},
        "targets: [text.words.max <= 6]",
        lambda n, ok: words(n, 5 if ok else 12),
        "text.words.max",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_real_gain_is_found_and_proven(tmp_path, server, improve, kind):
    columns, front, answer, goal = KINDS[kind]

    def model(text):
        if "<answer>" in text:
            return json.dumps({"reason": "So.", "pass": "y" in text.rpartition("<answer>")[2]})
        return answer(case_number(text), RULE in text or case_number(text) % 5 == 0)

    server.model, server.writer = model, rewriting(lambda body: f"{RULE}\n{body}")
    cases = [{"text": f"t{n} {words(n + 500)}"} | columns(n) for n in range(45)]
    prompt = make_project(tmp_path, ["x"], server, body=TASK + CUE, front=front)
    (path := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, cases)))
    result = improve(prompt, "--rounds", 1, "--cases", path)
    assert (result["best"], result["status"]) == (2, 0), result["rounds"]
    assert re.search(goal, result["proof"]["metric"])
