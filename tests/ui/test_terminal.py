"""The app as a process in a pseudo-terminal."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.backends import running
from support.cli import PONCIF, make_project, poncif_json
from support.messages_server import last_user_text

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, keyboard, process):
        self.keyboard, self.process, self.painted = keyboard, process, b""

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.painted[-2000:]
            if select.select([self.keyboard], [], [], 0.05)[0]:
                with contextlib.suppress(OSError):  # the other end has closed
                    self.painted += os.read(self.keyboard, 1 << 16)

    def sees(self, text):
        self.until(lambda: text.encode() in self.painted)

    def press(self, keys):
        os.write(self.keyboard, keys.encode())

    def exit_status(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode


@contextlib.contextmanager
def opened(*arguments, **variables):
    keyboard, screen = pty.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    command = [*PONCIF, *map(str, arguments)]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), screen)
    with subprocess.Popen(command, env=environment | variables, **streams) as process:
        os.close(screen)
        try:
            yield Terminal(keyboard, process)
        finally:
            process.kill()
            os.close(keyboard)


def test_a_key_opens_the_editor_and_its_save_runs(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    editor = tmp_path / "my editor.py"
    editor.write_text("import sys\nopen(sys.argv[1], 'a').write('Edited.')\n")
    with opened(prompt, VISUAL=f"{sys.executable} '{editor}'") as terminal:
        terminal.sees("1/1")
        terminal.press("E")
        terminal.until(lambda: len(server.requests) == 2)
        terminal.press("q")
        assert terminal.exit_status() == 0
    assert last_user_text(server.requests[1]["body"]) == "apple\nEdited."


def test_the_panes_are_painted_before_the_files_are_read(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    with opened(prompt) as terminal:
        terminal.sees("1/1")
    assert terminal.painted.index(b"Loading") < terminal.painted.index(prompt.name.encode())


def test_a_missing_editor_is_a_message(tmp_path, server):
    with opened(make_project(tmp_path, ["apple"], server), VISUAL="no-such-editor") as terminal:
        terminal.sees("1/1")
        terminal.press("E")
        terminal.sees("Cannot start 'no-such-editor'")


@pytest.mark.parametrize("ending", ["q", "\x03", signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_leaving_mid_run_keeps_the_answers_and_leaves_no_process(tmp_path, ending):
    program = tmp_path / "model.py"
    program.write_text(
        "import sys, time\ntime.sleep(600 * ('slow' in sys.stdin.read()))\nprint('hi')"
    )
    prompt = make_project(
        tmp_path, ["quick", "slow"], front=f"model: cmd:{sys.executable} {program}"
    )
    with opened(prompt, "--model", f"cmd:{sys.executable} {program}") as terminal:
        terminal.sees("partial: 1 of 2")
        children = psutil.Process(terminal.process.pid).children(recursive=True)
        assert children
        terminal.press(ending) if isinstance(ending, str) else terminal.process.send_signal(ending)
        terminal.exit_status()
        terminal.until(lambda: not running(children))
        assert b"Traceback" not in terminal.painted
    assert [result["text"].strip() for result in poncif_json("show", prompt)["results"]] == ["hi"]


def test_unsaved_text_survives_a_kill(tmp_path, server):
    prompt = make_project(tmp_path, ["apple"], server)
    with opened(prompt) as terminal:
        terminal.sees("1/1")
        terminal.press("ePrecious ")
        terminal.until(
            lambda: any("Precious" in p.read_text() for p in tmp_path.glob("runs/*saved"))
        )
    with opened(prompt) as terminal:
        terminal.sees("Your unsaved text is back")
