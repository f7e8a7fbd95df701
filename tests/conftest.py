import os
import signal

import pytest
from hypothesis import settings

from support.messages_server import MessagesServer
from support.scripted_server import ScriptedServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A shell ignores SIGINT in what it starts in the background, and children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

FOREIGN_VARIABLES = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "PONCIF_", "NO_COLOR", "FORCE_COLOR")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys, settings or own Claude CLI."""
    for name in list(os.environ):
        if name.startswith(FOREIGN_VARIABLES) and not name.startswith("PONCIF_TEST_"):
            monkeypatch.delenv(name)
    config = tmp_path_factory.mktemp("config")
    monkeypatch.setenv("PONCIF_CONFIG_DIR", str(config))
    monkeypatch.setenv("PONCIF_CLAUDE_BIN", str(config / "no-claude-here"))


@pytest.fixture
def scripted():
    """A loopback server that sends whatever is put in its `responses`."""
    with ScriptedServer() as running:
        yield running


@pytest.fixture
def server():
    """A loopback model that echoes; set `replies`, `faults` or `delay` to script it."""
    with MessagesServer() as running:
        yield running
