"""Runs the real Claude CLI against a loopback server, away from the developer's own login.

with MessagesServer() as server, isolated_claude(server, tmp_path):
    ...  # `claude:sonnet` now works, in this process and in its children
"""

import contextlib
import functools
import json
import os
import subprocess
from pathlib import Path
from unittest import mock

import psutil
import pytest

from support.backends import descendants

INSTALLER = Path(__file__).parents[2] / ".ci" / "install-claude"


@functools.cache
def find_claude():
    """PONCIF_TEST_CLAUDE_BIN, or what .ci/install-claude installed; never the one on PATH."""
    path = os.environ.get("PONCIF_TEST_CLAUDE_BIN")
    if not path:
        found = subprocess.run([INSTALLER, "--path"], capture_output=True, text=True, check=False)
        path = found.stdout.strip()
    return Path(path).absolute() if path and Path(path).is_file() else None


needs_claude = pytest.mark.skipif(
    find_claude() is None, reason="run .ci/install-claude, or set PONCIF_TEST_CLAUDE_BIN"
)


def claude_environment(server, folder, program=None):
    """The whole environment of a process that may start the CLI; its home is `folder/home`."""
    program = program or find_claude()
    if program is None:
        pytest.skip(needs_claude.kwargs["reason"])
    for name in ("home", "tmp"):
        (folder / name).mkdir(exist_ok=True)
    return {
        "PATH": os.defpath,
        "HOME": str(folder / "home"),
        "TMPDIR": str(folder / "tmp"),
        "LANG": "C.UTF-8",
        "ANTHROPIC_BASE_URL": server.url,
        "ANTHROPIC_API_KEY": "dummy-key",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        # With a login, the CLI would also ask Anthropic about the account: that ends here too.
        "HTTPS_PROXY": server.url,
        "NO_PROXY": "127.0.0.1",
        # On macOS the keychain entry is named after this folder, so the real login stays unseen.
        "CLAUDE_CONFIG_DIR": str(folder / "home" / ".claude"),
        "PONCIF_CONFIG_DIR": str(folder / "home" / "poncif"),
        "PONCIF_CLAUDE_BIN": str(program),
    }


@contextlib.contextmanager
def isolated_claude(server, folder, program=None):
    """Replaces this process's environment with `claude_environment`, and yields the home."""
    with mock.patch.dict(os.environ, claude_environment(server, folder, program), clear=True):
        yield folder / "home"


def subscribe(home):
    """Gives the isolated CLI a made-up Claude Max login."""
    login = {"accessToken": "dummy-login", "refreshToken": "dummy", "expiresAt": 4 * 10**12}
    login |= {"scopes": ["user:inference", "user:profile"], "subscriptionType": "max"}
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude" / ".credentials.json").write_text(json.dumps({"claudeAiOauth": login}))


def cli_processes(pid=None):
    """The CLI's running processes below this one, or below `pid`."""
    found = []
    for process in descendants(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            if "--print" in process.cmdline():
                found.append(process)
    return found
