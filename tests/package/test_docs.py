"""The docs' commands run, their links lead somewhere, and the references are current."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from support.cli import poncif
from support.messages_server import Reply

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ROAST = dict.fromkeys(("standard", "rap", "shakespeare", "mother", "ramsay", "tier"), "Nice hat")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def commands_of(page):
    """Each command's arguments, up to a pipe, a redirection or a comment."""
    lines = "".join(blocks(page, "sh"))
    for command in re.findall(r"^(?:uv run --extra local )?poncif\b(.*)", lines, re.MULTILINE):
        words = shlex.split(command, comments=True)
        yield words[: next((at for at, word in enumerate(words) if word[0] in "|>"), None)]


def on_the_server(words, server):
    """With the scripted model in the place of any that a command names."""
    swaps = dict.fromkeys(("--model", "--writer"), "openai:test")
    swaps["--base-url"] = f"{server.url}/v1"
    pairs = zip(["", *words], words, strict=False)
    return [swaps.get(flag, word) for flag, word in pairs if word != "--batch"]


def copy_examples(folder, server):
    for name in ("prompts", "cases"):
        shutil.copytree(ROOT / name, folder / name)
    for prompt in (folder / "prompts").glob("*.md"):
        model = f"model: openai:gpt-6-luna\nbase_url: {server.url}/v1"
        prompt.write_text(re.sub(r"(?m)^model: .*", model, prompt.read_text("utf-8")), "utf-8")


def write_history(folder, server):
    """The examples, each with five versions, and the other files that the docs speak of."""
    copy_examples(folder, server)
    for source, copy in (("taglines", "demo"), ("roast", "real")):
        shutil.copy(folder / "cases" / f"{source}.csv", folder / "cases" / f"{copy}.csv")
    shutil.copy(folder / "prompts" / "taglines.md", folder / "prompts" / "demo.md")
    (folder / "production.jsonl").write_text('{"reply": "Hello."}\n' * 5)
    for name in ("taglines", "tickets", "roast"):
        prompt = folder / "prompts" / f"{name}.md"
        for number in range(5):
            prompt.write_text(f"{prompt.read_text('utf-8')}Take {number}.\n", "utf-8")
            poncif("run", prompt, "--limit", 10 if name == "tickets" else 4)


def test_every_command_in_the_docs_runs(tmp_path, server, monkeypatch):
    drafted = [{"text": "Why was I billed on a Sunday?", "label": "BILLING"}]
    server.replies = [
        Reply("asked to be roasted", json.dumps(ROAST | {"score": 5})),
        Reply(r"(?is)new (test )?cases", json.dumps(drafted)),
    ]
    write_history(tmp_path / "start", server)
    failures, count = [], 0
    for page in PAGES:
        monkeypatch.chdir(shutil.copytree(tmp_path / "start", tmp_path / page.stem))
        for words in commands_of(page):
            count += 1
            done = poncif(*on_the_server(words, server))
            waits_for_a_person = "terminal" in done.stderr or "--yes" in done.stderr
            if done.exit_code not in (0, 1) and not (done.exit_code == 2 and waits_for_a_person):
                failures.append(f"{page.name}: poncif {shlex.join(words)}\n{done.stderr}")
    assert count > 30
    assert not failures, "\n".join(failures)


def test_the_python_examples_run(tmp_path, server, monkeypatch, capsys):
    copy_examples(tmp_path, server)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(ROOT / "docs" / "api.md", "python")), names)
    names["test_no_answer_falls_back"]()
    assert float(capsys.readouterr().out.split()[0]) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_references_are_current():
    pages = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert not stale, "Run scripts/write_reference.py."
