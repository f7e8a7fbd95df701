"""Starting up, starters, completion and the examples."""

import json
import os
import subprocess
import sys

import pytest

from support.cli import PONCIF, make_project, poncif, poncif_json


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "poncif", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_nothing_heavy():
    modules = imported_by("--help")
    assert "click" in modules
    assert not modules & {"textual", "rich", "pydantic", "aiohttp", "asyncio", "yaml", "sqlite3"}


def test_a_headless_run_imports_neither_the_app_nor_the_embedded_model(tmp_path, server):
    modules = imported_by("run", make_project(tmp_path, ["a"], server))
    assert "pydantic" in modules
    assert not modules & {"textual", "ctranslate2", "numpy", "huggingface_hub", "PIL"}


def test_init_writes_starters_that_run_and_keeps_what_exists(tmp_path, server):
    poncif("init", tmp_path)
    mine = tmp_path / "prompts" / "taglines.md"
    mine.write_text(mine.read_text() + "Mine.\n")
    assert "kept" in poncif("init", tmp_path).stdout
    assert mine.read_text().endswith("Mine.\n")
    flags = ("--model", "openai:test", "--base-url", f"{server.url}/v1", "--limit", 3)
    for prompt in (mine, mine.with_name("tickets.md")):
        assert poncif("run", prompt, *flags).exit_code in (0, 1)
        assert poncif_json("history", prompt)["versions"][0]["model"] == "openai:test"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [([], "poncif init"), (["hisotry"], "poncif history"), (["nothing.md"], "No such file")],
)
def test_a_wrong_start_says_what_to_do(tmp_path, monkeypatch, arguments, advice):
    monkeypatch.chdir(tmp_path)
    done = poncif(*arguments)
    assert (done.exit_code, advice in done.stderr) == (2, True)


def test_the_app_without_a_terminal_points_to_run(tmp_path):
    done = poncif(make_project(tmp_path, ["a"]))
    assert (done.exit_code, "poncif run" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("poncif hi", "plain,history"),
        ("poncif run x --fr", "plain,--fresh"),
        ("poncif prompts/", "file,prompts/"),
        ("poncif a.md --no", "plain,--no-run"),
    ],
)
def test_completion_offers_commands_flags_and_files(line, offer):
    assert "_PONCIF_COMPLETE" in poncif("completion", "zsh").stdout
    asking = {"_PONCIF_COMPLETE": "bash_complete", "COMP_WORDS": line}
    asking["COMP_CWORD"] = str(len(line.split()) - 1)
    done = subprocess.run(PONCIF, env=os.environ | asking, capture_output=True, text=True)
    assert offer in done.stdout.splitlines()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--model", "sonnet"], "Did you mean 'claude:sonnet'?"),
        (["--model", "gpt-4o"], "Did you mean 'openai:gpt-4o'?"),
        (["--model", "openai:x", "--base-url", "localhost:1"], "not an http or https one"),
        (["--model", "openai:x", "--base-url", " "], "not an http or https one"),
    ],
)
def test_a_mistyped_flag_says_what_to_write(tmp_path, flags, words):
    done = poncif("check", make_project(tmp_path, ["one"]), *flags)
    assert (done.exit_code, words in done.stderr) == (2, True)


@pytest.mark.parametrize("row", [str, lambda text: json.dumps({"text": text})])
def test_cliches_are_found_in_piped_texts(tmp_path, row):
    things = ["a wet dog", "lost luggage", "my uncle", "old bread", "tax forms", "cold soup"]
    lines = "".join(row(f"You have the quiet dignity of {thing}") + "\n" for thing in things)
    found = json.loads(poncif("cliches", "-", "--json", stdin=lines).stdout)
    assert (found["texts"], found["cliches"][0]["ids"]) == (6, list("123456"))
