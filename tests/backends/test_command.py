import asyncio
import base64
import contextlib
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from poncif import limits
from poncif.errors import PoncifError
from support.backends import (
    Preview,
    ask,
    descendants,
    failure,
    image,
    opened,
    running,
    until,
    wait_until,
)
from support.cli import PONCIF, make_project, poncif, poncif_json


def shell(script):
    return "cmd:" + shlex.join(["sh", "-c", script])


async def test_the_request_arrives_as_one_json_document(tmp_path):
    picture = image(tmp_path)
    async with opened("cmd:cat") as backend:
        answer = await ask(backend, "Café\n", picture, system="Be terse.", temperature=0)
    data = base64.b64encode(picture.path.read_bytes()).decode()
    content = [
        {"type": "text", "text": "Café\n"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}},
    ]
    assert json.loads(answer.text) == {
        "system": "Be terse.",
        "messages": [{"role": "user", "content": content}],
        "temperature": 0,
        "max_tokens": None,
        "effort": None,
        "prefill": None,
    }


def test_the_example_in_the_docs_works(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "backends.md").read_text()
    (tmp_path / "shout.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.chdir(tmp_path)
    model = f"cmd:{shlex.quote(sys.executable)} shout.py"
    report = poncif_json("run", make_project(tmp_path, ["hello"]), "--model", model)
    assert report["results"][0]["text"] == "HELLO"


async def test_no_shell_reads_the_command_or_the_case(tmp_path):
    trap = f"$(touch {tmp_path}/ran)"
    async with opened(f"cmd:echo '{trap}' $HOME ; *") as backend:
        assert (await ask(backend, trap)).text == f"{trap} $HOME ; *"
    assert not list(tmp_path.iterdir())


def test_a_files_own_command_waits_for_consent(tmp_path):
    prompt = make_project(tmp_path, ["a"], front=f"model: cmd:touch {tmp_path}/ran")
    assert poncif("run", prompt).exit_code == 2
    assert not (tmp_path / "ran").exists()
    poncif("run", prompt, "--allow")
    assert (tmp_path / "ran").exists()


async def test_output_streams_and_a_split_character_stays_whole():
    preview = Preview()
    async with opened(shell(r"printf 'caf\303'; sleep 0.1; printf '\251 \377\n'")) as backend:
        answer = await ask(backend, "x" * limits.MEGABYTE, prefill="Un ", preview=preview)
    assert answer.text == "Un café \ufffd"
    assert preview.shown == answer.text + "\n"


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ("exit 1", "transient"),
        ("kill -9 $$", "transient"),
        ("exit 65", "rejected"),
        ("exit 75", "busy"),
        ("exit 78", "fatal"),
    ],
)
async def test_a_failure_is_no_answer_and_shows_no_key(monkeypatch, ending, kind):
    monkeypatch.setenv("MY_API_KEY", "very-secret")
    async with opened(shell(f"echo half; echo bad $MY_API_KEY >&2; {ending}")) as backend:
        error = await failure(backend, "case")
    assert error.kind == kind
    assert str(error).endswith("bad [hidden]")


@pytest.mark.parametrize(
    ("command", "advice"),
    [("no-such-app", "Cannot find"), ("./app", "chmod"), ("app", "Write ./app"), ("a 'b", "Quote")],
)
async def test_a_command_that_cannot_run_says_why(tmp_path, monkeypatch, command, advice):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app").touch()
    with pytest.raises(PoncifError, match=advice):
        async with opened(f"cmd:{command}"):
            pass


async def test_endless_output_is_cut_off():
    async with opened("cmd:yes") as backend:
        answer = await ask(backend, "case")
    assert (answer.stop, len(answer.text)) == ("cut_off", limits.ANSWER_CHARACTERS)
    assert not descendants()


def sleepers(pid=None):
    found = []
    for process in descendants(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.name() == "sleep":
                found.append(process)
    return found


async def test_cancelling_ends_a_stubborn_program_and_its_children():
    async with opened(shell("trap '' TERM; sleep 600 & sleep 600")) as backend:
        call = asyncio.create_task(ask(backend, "case"))
        await until(lambda: len(sleepers()) == 2)
        family = sleepers()
        call.cancel()
        await until(lambda: not running(family))


async def test_a_child_left_behind_does_not_hold_the_answer_back():
    async with opened(shell("sleep 600 & echo done")) as backend:
        assert (await ask(backend, "case")).text == "done"


def test_kill_9_ends_the_programs_and_their_children(tmp_path):
    model = shell("trap '' TERM; cat >/dev/null; sleep 600 & sleep 600")
    command = [*PONCIF, "run", make_project(tmp_path, ["a", "b"]), "--model", model]
    with subprocess.Popen(command) as run:
        try:
            wait_until(lambda: len(sleepers(run.pid)) == 4)
            family = descendants(run.pid)
        finally:
            run.kill()
    wait_until(lambda: not running(family))
