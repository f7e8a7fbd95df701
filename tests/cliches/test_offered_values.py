"""A field that keeps one value: a choice that the prompt offers, or a copy of its example."""

import json

import pytest

from support.cli import make_project, poncif_json
from support.messages_server import Reply


@pytest.mark.parametrize(
    ("instruction", "share", "copied"),
    [
        ('The tier is "rare", "medium" or "charred".', 0, False),
        ('Example: {"tier": "medium", "score": 4}', 1, True),
    ],
)
def test_only_a_copied_value_counts_as_a_cliche(tmp_path, server, instruction, share, copied):
    server.replies = [Reply("", json.dumps({"tier": "medium", "score": 5}))]
    cases = [f"photo {number}" for number in range(20)]
    report = poncif_json(
        "run", make_project(tmp_path, cases, server, body="{{text}}\n" + instruction)
    )
    [cliche] = report["cliches"]
    assert (cliche["pattern"], len(cliche["ids"])) == ("[start] medium [end]", 20)
    assert report["metrics"]["cliche_share"] == share
    assert (cliche["prompt_line"] is not None) == copied
