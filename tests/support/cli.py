"""Writes a small project, and runs the command line on it."""

import csv
import json
import sys

from click.testing import CliRunner

from poncif.cli import main

PONCIF = [sys.executable, "-m", "poncif"]
"""For tests that need a real process."""


def write_prompt(prompt, body, server=None, front=""):
    """With a server, the prompt's model is that server."""
    model = f"model: openai:test\nbase_url: {server.url}/v1\n" if server else ""
    keys = model + (front.strip("\n") + "\n" if front else "")
    prompt.write_text((f"---\n{keys}---\n" if keys else "") + body + "\n", encoding="utf-8")


def write_cases(path, cases):
    """Each case is a text, or a mapping of columns."""
    rows = [case if isinstance(case, dict) else {"text": case} for case in cases]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def make_project(folder, cases, server=None, *, body="{{text}}", front=""):
    """`prompts/demo.md` and `cases/demo.csv`. The server echoes, so a case is its own answer."""
    for name in ("prompts", "cases"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    write_cases(folder / "cases" / "demo.csv", cases)
    prompt = folder / "prompts" / "demo.md"
    write_prompt(prompt, body, server, front)
    return prompt


def poncif(*arguments, stdin=None):
    """Run a command in this process. A traceback fails the test."""
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)


def poncif_json(*arguments, status=0):
    done = poncif(*arguments, "--json")
    assert done.exit_code == status, done.output
    return json.loads(done.stdout)
