"""Stored results are read without the flags of their run, and without the right to write."""

import os
import subprocess

import pytest

from support.cli import PONCIF, make_project, poncif, poncif_json, write_cases, write_prompt
from support.messages_server import Reply


@pytest.fixture
def flags(server):
    return "--model", "openai:test", "--base-url", f"{server.url}/v1"


def test_a_prompt_with_no_cases_of_its_own_is_read_on_those_of_its_last_run(
    tmp_path, flags, monkeypatch
):
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    write_cases(folder / "set.csv", ["one", "two"])
    for body in ("Say {{text}}", "Shout {{text}}"):
        write_prompt(folder / "demo.md", body)
        poncif_json("run", "demo.md", *flags, "--cases", "set.csv")
    monkeypatch.chdir(tmp_path)
    prompt = folder.rename(tmp_path / "moved") / "demo.md"

    assert "those of the last run, moved/set.csv" in poncif("show", prompt).stderr
    assert [r["text"] for r in poncif_json("show", prompt, 1)["results"]] == ["Say one", "Say two"]
    assert [version["missing"] for version in poncif_json("history", prompt)["versions"]] == [0, 0]
    assert poncif_json("compare", prompt, 1, 2)["shared"] == 2
    assert "Shout two" in poncif("export", prompt, "-f", "csv").stdout
    assert poncif_json("flag", prompt, "shout one")["ids"] == ["1"]
    assert "has no cases" in poncif("run", prompt, *flags).stderr


def test_show_points_to_the_cases_that_were_run(tmp_path, server):
    prompt = make_project(tmp_path, ["one"], server)
    write_cases(tmp_path / "other.csv", ["two"])
    poncif_json("run", prompt, "--cases", tmp_path / "other.csv")
    assert "other.csv" in poncif("show", prompt).stderr


def test_a_judge_that_shared_the_flags_model_keeps_its_scores(tmp_path, server, flags):
    server.replies = [Reply("<answer>", "4")]
    front = "judge: {rubric: Is it kind}\ntargets: [judge.mean > 3]"
    prompt = make_project(tmp_path, ["one", "two"], front=front)
    assert poncif_json("run", prompt, *flags)["metrics"]["judge.mean"] == 4
    assert poncif_json("show", prompt)["metrics"]["judge.mean"] == 4
    assert poncif_json("history", prompt)["versions"][0]["metrics"]["judge.mean"] == 4


def test_an_edit_that_was_never_run_does_not_pass_for_the_last_version(tmp_path, server):
    prompt = make_project(tmp_path, ["one"], server)
    poncif_json("run", prompt)
    assert poncif("show", prompt).stderr == ""
    write_prompt(prompt, "Now {{text}}", server)
    for command in ("show", "export"):
        assert "has not been run; this is v1" in poncif(command, prompt).stderr
        assert poncif(command, prompt, "v1").stderr == ""


def test_a_version_that_no_longer_fits_the_cases_is_named(tmp_path, server):
    poncif_json("run", make_project(tmp_path, ["one"], server))
    prompt = make_project(tmp_path, [{"ticket": "one"}], server, body="{{ticket}}")
    done = poncif("show", prompt, "v1")
    assert done.exit_code == 2
    assert "v1 does not fit these cases" in done.stderr
    assert "--cases" in done.stderr


def test_looking_creates_no_store(tmp_path, server):
    prompt = make_project(tmp_path, ["one"], server)
    assert "no stored run" in poncif("show", prompt).stderr
    assert poncif_json("history", prompt)["versions"] == []
    assert not (tmp_path / "runs").exists()


def test_a_store_that_cannot_be_written_is_read(tmp_path, server, monkeypatch):
    prompt = make_project(tmp_path, ["one"], server)
    poncif_json("run", prompt)
    before = {path: path.read_bytes() for path in (tmp_path / "runs").iterdir()}
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # no mode stops root
    assert poncif_json("show", prompt)["results"][0]["text"] == "one"
    assert poncif_json("history", prompt)["best"] == 1
    assert "cannot be opened for writing" in poncif("history", prompt, "--note", "mine").stderr
    assert {path: path.read_bytes() for path in (tmp_path / "runs").iterdir()} == before


def test_a_report_is_piped_as_utf8_whatever_the_locale(tmp_path, server):
    prompt = make_project(tmp_path, ["证件照"], server, front="targets: [fallback_rate < 5%]")
    poncif_json("run", prompt)
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PONCIF, "show", prompt], env=windows, capture_output=True, check=True)
    assert "✓ 证件照" in done.stdout.decode()
