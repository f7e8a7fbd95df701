"""Keys never reach the store, the output or an export."""

import pytest

from poncif.credentials import without_credentials
from poncif.export.formats import FORMATS
from poncif.project.restore import restored_source
from support.cli import make_project, poncif, poncif_json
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


@pytest.mark.parametrize(
    "front",
    [
        f"model: cmd:sh -c 'echo $0 | wc -c' {KEY}",
        f"model: cmd:sh -c 'echo 28' https://me:{KEY}@host/ --api-key={KEY[3:]}",
        f"model: cmd:echo 28\njudge: {{rubric: Kind, model: 'cmd:env A={KEY} echo 3'}}",
    ],
)
def test_a_key_in_a_command_is_used_and_written_nowhere(tmp_path, front):
    prompt = make_project(tmp_path, ["a"], front=front)
    first = poncif_json("run", prompt, "--allow")
    assert first["results"][0]["text"].strip() == "28"
    runs = [poncif("run", prompt, "--allow"), poncif("history", prompt, "--json")]
    runs += [poncif("export", prompt, "--format", name) for name in FORMATS]
    assert "Reusing 1" in runs[0].stderr
    assert not any(KEY[3:] in done.output for done in runs)
    assert not any(KEY[3:].encode() in path.read_bytes() for path in (tmp_path / "runs").iterdir())


@pytest.mark.parametrize(
    "params", [f"{{api_key: {KEY}}}", "{data_sources: [{auth: {key: 0123456789abcdef0123}}]}"]
)
def test_a_key_in_params_is_refused(tmp_path, server, params):
    done = poncif("run", make_project(tmp_path, ["a"], server, front=f"params: {params}"))
    assert (done.exit_code, "holds a key" in done.stderr, server.requests) == (2, True, [])
    assert KEY not in done.output


@pytest.mark.parametrize("keys", [f"model: cmd:app {KEY}", "base_url: https://me:word@host/v1"])
def test_restoring_a_version_leaves_the_files_key(keys):
    old, new = (f"---\n{keys}\n---\n{body}\n" for body in ("Old", "New"))
    assert restored_source(new, without_credentials(old)) == old
