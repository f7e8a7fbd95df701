import pytest

from support.scripted_server import ScriptedServer


@pytest.fixture
def scripted():
    """A loopback server that sends whatever is put in its `responses`."""
    with ScriptedServer() as running:
        yield running
