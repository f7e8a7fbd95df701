"""The roast example, through the real Claude CLI."""

import json
import shutil
from pathlib import Path

import pytest

from support.claude_cli import isolated_claude, needs_claude
from support.cli import poncif_json
from support.messages_server import Reply
from support.shared_data import DATA, needs_data

ROOT = Path(__file__).parents[2]
STYLES = ("standard", "rap", "shakespeare", "mother", "ramsay")


def roast(words, score):
    return json.dumps(dict.fromkeys(STYLES, words) | {"score": score, "tier": "medium"})


@needs_claude
@pytest.mark.parametrize(
    ("cases", "scores"),
    [
        (ROOT / "cases" / "roast.csv", {3: 15, 8: 15}),
        pytest.param(DATA / "photos", {8: 30}, marks=needs_data),
    ],
)
def test_the_roast_runs_on_its_own_cases_and_on_a_folder(tmp_path, server, cases, scores):
    prompt = Path(shutil.copy(ROOT / "prompts" / "roast.md", tmp_path))
    server.replies = [Reply("in French", roast("Joli", 3)), Reply("in English", roast("Nice", 8))]
    with isolated_claude(server, tmp_path):
        report = poncif_json(
            "run", prompt, "--cases", cases, "--concurrency", 2, status=len(scores) % 2
        )
    assert report["histograms"]["score"] == {str(n): scores.get(n, 0) for n in range(1, 11)}
    calls = [call["body"] for call in server.requests if call["path"] == "/v1/messages"]
    assert [json.dumps(call).count('"type": "image"') for call in calls] == [1] * 30
