"""Installed outside the checkout, as a user would have it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not os.environ.get("PONCIF_TEST_INSTALL"), reason="set PONCIF_TEST_INSTALL=1; it needs uv"
)

OPEN_THE_APP = """
import asyncio, pathlib
from poncif.ui.app import PoncifApp
from poncif.ui.launch import Launch

async def main():
    app = PoncifApp(Launch(pathlib.Path("prompts/taglines.md"), run=False))
    async with app.run_test() as pilot:
        while not (app.main.loaded and app.main.live.history):
            await pilot.pause(0.1)
        print(app.main.live.history.versions[0].name)

asyncio.run(main())
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_starters_run_and_the_app_opens(tmp_path, server, source):
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT, cwd=tmp_path)
        [address] = (path.as_uri() for path in tmp_path.glob("*.whl"))
    else:
        address = f"git+{ROOT.as_uri()}"
    really = source == "wheel" and os.environ.get("PONCIF_TEST_LOCAL")
    python, program = (tmp_path / "venv" / "bin" / name for name in ("python", "poncif"))
    run("uv", "venv", "venv", cwd=tmp_path)
    wanted = f"poncif{'[local]' if really else ''} @ {address}"
    run("uv", "pip", "install", "--python", python, wanted, cwd=tmp_path)

    run(program, "init", cwd=tmp_path)
    model = [] if really else ["--model", "openai:test", "--base-url", f"{server.url}/v1"]
    report = json.loads(
        run(program, "run", "taglines", "--limit", 3, "--json", *model, cwd=tmp_path)
    )
    assert all(result["text"] for result in report["results"])
    assert run(python, "-c", OPEN_THE_APP, cwd=tmp_path).strip() == "v1"
    assert "<style>" in run(program, "export", "taglines", "--format", "html", cwd=tmp_path)
