"""Prompts that 0.1.0 ran, and that make other requests today. It wrote `first_requests/`."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from poncif.engine.workspace import Workspace
from support.cli import poncif, poncif_json

STORED = Path(__file__).with_name("first_requests")
ANSWERS = json.loads((STORED / "answers.json").read_bytes())


@pytest.fixture
def prompts(tmp_path):
    return shutil.copytree(STORED, tmp_path / "project") / "prompts"


def shown(prompt, *version):
    done = poncif("show", prompt, *version, "--json")
    assert done.stdout, done.stderr
    return [[result["text"], result.get("judge")] for result in json.loads(done.stdout)["results"]]


def begin_a_run(prompt):
    """The version and the number of calls. These prompts name no server, so none is made."""
    workspace = Workspace(prompt)
    with closing(workspace.store) as store:
        sheet = workspace.live_sheet()
        version = store.versions.give_number(store.versions.begin_run(sheet.version))
    return version.name, sum(row.needs_call for row in sheet.rows)


@pytest.mark.parametrize("name", ANSWERS)
def test_its_answers_and_verdicts_are_shown(name, prompts):
    assert shown(prompts / f"{name}.md") == ANSWERS[name]


@pytest.mark.parametrize(
    ("name", "calls"),
    [("files", 1), ("chat", 2), ("markers", 2), ("numbers", 1), ("loop", 2), ("turkish", 2)],
)
def test_a_run_makes_a_new_version_and_reuses_only_the_same_requests(name, calls, prompts):
    prompt = prompts / f"{name}.md"
    assert begin_a_run(prompt) == ("v2", calls)
    assert begin_a_run(prompt) == ("v2", calls)
    assert shown(prompt, "v1") == ANSWERS[name]


@pytest.mark.parametrize("name", ["french", "beside", "uneven"])
def test_a_prompt_that_makes_the_same_requests_is_the_same_version(name, prompts):
    assert "out of date" not in str(poncif_json("show", prompts / f"{name}.md")["notices"])
    assert begin_a_run(prompts / f"{name}.md") == ("v1", 0)


def test_targets_are_not_met_by_answers_to_other_requests(prompts):
    report = poncif_json("show", prompts / "files.md", status=3)
    assert "out of date" in report["notices"][0]


def test_an_edited_case_does_not_get_its_earlier_answer(prompts):
    cases = prompts.parent / "cases" / "files.csv"
    cases.write_text(cases.read_text().replace("No file.", "Edited."))
    assert shown(prompts / "files.md") == ANSWERS["files"][:1]


def test_an_empty_list_of_files_keeps_addresses_as_text(prompts):
    prompt = prompts / "lost-file.md"
    assert poncif("check", prompt).exit_code == 2
    prompt.write_text(prompt.read_text().replace("model:", "files: []\nmodel:"))
    assert begin_a_run(prompt) == ("v1", 0)


def test_a_fault_in_a_text_that_never_ran_is_still_an_error(prompts):
    prompt = prompts / "markers.md"
    prompt.write_text(prompt.read_text().replace("{{text}}", "{{txet}}"))
    assert poncif("show", prompt).exit_code == 2


def test_a_bundle_keeps_both_versions_apart(prompts, tmp_path):
    prompt, bundle = prompts / "markers.md", tmp_path / "markers.poncif"
    begin_a_run(prompt)
    assert poncif("export", prompt, "--format", "bundle", "-o", bundle).exit_code == 0
    shutil.rmtree(prompts.parent / "runs")
    assert poncif("import", bundle, prompt).exit_code == 0
    assert shown(prompt, "v1") == ANSWERS["markers"]
    assert shown(prompt, "v2") == []


def test_a_version_renders_the_request_that_it_sent(prompts):
    body = poncif_json("render", prompts / "files.md", "v1", "--case", "a")
    assert "file://article.txt" in str(body)
    assert "An article." in str(poncif_json("render", prompts / "files.md", "--case", "a"))
