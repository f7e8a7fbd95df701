"""`poncif rate`, and what becomes of notes and tags."""

import pytest

from poncif.engine.workspace import Workspace
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.runs import Numbered


@pytest.fixture
def prompt(tmp_path, server):
    server.replies = [Numbered()]
    prompt = make_project(tmp_path, ["apple", "pear", "plum"], server)
    poncif("run", prompt)
    return prompt


def first(prompt, *version):
    return poncif_json("show", prompt, *version)["results"][0]


def test_a_note_and_tags_need_no_rating_and_fail_nothing(prompt):
    poncif("rate", prompt, "1", "--note", "Too [b]keen", "--tag", "#Too Long", "--tag", "flou")
    poncif("rate", prompt, "1", "--tag", "too-long")
    result = first(prompt)
    assert (result["note"], result["tags"]) == ("Too [b]keen", ["too_long", "flou"])
    assert result["passed"]
    assert "rating" not in result


def test_each_part_changes_alone(prompt):
    poncif("rate", prompt, "1", "--down", "--note", "flat", "--tag", "a", "--tag", "b")
    assert first(prompt)["rating"] == {"up": False, "note": "flat"}
    result = poncif_json("rate", prompt, "1", "--unrate", "--untag", "a")
    assert (result.get("rating"), result["note"], result["tags"]) == (None, "flat", ["b"])
    assert poncif_json("rate", prompt, "1", "--note", "")["tags"] == ["b"]


def test_a_past_version_is_rated_by_its_name(prompt, server):
    write_prompt(prompt, "Again {{text}}", server)
    poncif("run", prompt)
    poncif("rate", prompt, "1", "v1", "--tag", "old")
    assert (first(prompt, "v1")["tags"], first(prompt)["tags"]) == (["old"], [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["9", "--up"], "There is no case '9'"),
        (["1"], "Give --up, --down"),
        (["1", "--up", "--down"], "only one of"),
        (["1", "--up", "--tag", "!!"], "cannot be a tag"),
        (["1", "--up", "--sample", "2"], "has no sample 2"),
    ],
)
def test_bad_input_changes_nothing(prompt, arguments, message):
    done = poncif("rate", prompt, *arguments)
    assert (done.exit_code, message in done.output) == (2, True)
    assert "rating" not in first(prompt)


def test_notes_and_tags_outlive_fresh_samples_and_pruning(prompt, server):
    text = first(prompt)["text"]
    poncif("rate", prompt, "1", "--note", "keep me", "--tag", "dull")
    poncif("run", prompt, "--fresh")
    for body in ("Second {{text}}", "Third {{text}}"):
        write_prompt(prompt, body, server)
        poncif("run", prompt)
    assert poncif("prune", prompt, "--keep", "1", "--yes").exit_code == 0
    store = Workspace(prompt).store
    kept = [(s.answer.text, s.note, s.tags) for _, s in store.answers.reviewed()]
    assert [version.name for version in store.versions.numbered()] == ["v1", "v3"]
    store.close()
    assert kept == [(text, "keep me", ("dull",))]
