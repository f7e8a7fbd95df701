"""Keys never reach the store, the output or an export."""

import pytest

from poncif.export.formats import FORMATS
from poncif.store.credentials import without_credentials
from support.cli import make_project, poncif
from support.messages_server import Fault, Reply

KEY = "sk-made-up-0123456789abcdef"


@pytest.mark.parametrize("model", ["openai:test", "anthropic:test"])
@pytest.mark.parametrize("place", ["environment", "login", "query"])
def test_a_key_is_written_nowhere(tmp_path, server, monkeypatch, model, place):
    url = server.url
    if place == "environment":
        monkeypatch.setenv(f"{model.partition(':')[0].upper()}_API_KEY", KEY)
    url = {"login": url.replace("//", f"//me:{KEY}@"), "query": f"{url}?key={KEY}"}.get(place, url)
    server.faults, server.replies = [Fault("400", match="bad")], [Reply("echo", f"It is {KEY}")]
    front = f"model: {model}\nbase_url: {url}"
    prompt = make_project(tmp_path, ["fine", "bad", "echo"], front=front)
    runs = [poncif("run", prompt, "--allow"), poncif("show", prompt, "--json")]
    runs += [poncif("export", prompt, "--format", name) for name in FORMATS]
    assert [done.exit_code for done in runs] == [3, 3, *[0] * len(FORMATS)]
    assert not any(KEY in done.output for done in runs)
    assert not any(KEY.encode() in path.read_bytes() for path in (tmp_path / "runs").iterdir())


@pytest.mark.parametrize(
    "keys",
    [
        "base_url: https://me:KEY@host/v1",
        'base_url: "https://host/v1?key=KEY"',
        "base_url: >-\n  https://me:KEY@host/v1",
        "judge: {rubric: x, base_url: 'https://KEY@host/v1'}",
        "# base_url: https://me:KEY@host/v1",
    ],
)
def test_only_the_credentials_are_taken_out_of_a_stored_prompt(keys):
    body = "Explain base_url: https://user:word@example.org/?q=1\n"
    kept = without_credentials(f"---\n{keys}\n---\n{body}")
    assert "KEY" not in kept
    assert "https://host/v1" in kept
    assert kept.endswith(body)
