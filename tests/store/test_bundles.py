"""A history goes to a colleague as a bundle, and comes back."""

import gzip
import json
import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from poncif import limits
from poncif.engine.comparing import record_pick
from poncif.engine.workspace import Workspace
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.released_store import RELEASES
from support.runs import Numbered, query, store_of, texts

CASES = ["red", "green", "blue"]
FORMATS = Path(__file__).parent / "bundles"
TABLES = ("versions", "answers", "ratings", "other_ratings", "notes", "picks", "other_picks")


class Clone:
    def __init__(self, folder, server):
        self.prompt, self.server = make_project(folder, CASES, server), server
        self.bundle = folder / "out.poncif"

    def run(self, body, *flags, status=0):
        write_prompt(self.prompt, body, self.server)
        return poncif_json("run", self.prompt, *flags, status=status)

    def do(self, command, *arguments):
        done = poncif(command, self.prompt, *arguments)
        assert done.exit_code == 0, done.output

    def export(self):
        self.do("export", "-o", self.bundle)
        return self.bundle

    def take(self, other):
        return poncif_json("import", other.export(), self.prompt)

    def show(self, version, status=0):
        return poncif_json("show", self.prompt, version, status=status)

    def pick(self, one, other, winner):
        workspace = Workspace(self.prompt)
        with closing(workspace.store):
            a, b = (workspace.sheet(workspace.version(name)) for name in (one, other))
            record_pick(workspace, a, b, a.rows[0].case.key, winner)

    def counts(self):
        return [query(self.prompt, f"SELECT count(*) FROM {name}")[0][0] for name in TABLES]


@pytest.fixture
def ann(tmp_path, server):
    server.replies = [Numbered()]
    return Clone(tmp_path / "ann", server)


@pytest.fixture
def bob(tmp_path, server):
    return Clone(tmp_path / "bob", server)


def test_two_clones_exchange_twice_and_have_everything_once(ann, bob, server):
    hers, his = ann.run("A {{text}}"), bob.run("B {{text}}")
    ann.do("rate", "1", "--up", "--note", "sharp", "--tag", "funny")
    ann.do("history", "--note", "first try", "--tag", "shipped")
    bob.do("rate", "2", "--down")
    assert bob.take(ann)["versions"] == [
        {"content_id": hers["content_id"], "theirs": 1, "version": 2}
    ]
    ann.take(bob)
    bob.do("rate", "1", "v2", "--down", "--note", "cruel", "--tag", "rude")
    bob.do("history", "v2", "--note", "too long")
    ann.pick("v1", "v2", "a")
    bob.pick("v1", "v2", "a")
    ann.run("C {{text}}")
    bob.take(ann)
    ann.take(bob)
    assert ann.counts() == bob.counts() == [3, 9, 2, 1, 1, 1, 1]
    for one, other in ((ann, bob), (bob, ann)) * 2:
        assert not any(one.take(other)["added"].values())
    assert ann.counts() == bob.counts() == [3, 9, 2, 1, 1, 1, 1]
    at_anns, at_bobs = (clone.show(hers["content_id"]) for clone in (ann, bob))
    assert (at_anns["version"], at_bobs["version"], bob.show("shipped")["version"]) == (1, 2, 2)
    assert (at_anns["note"], at_bobs["note"]) == ("first try\ntoo long", "too long\nfirst try")
    up, down = {"up": True, "note": "sharp"}, {"up": False, "note": "cruel"}
    for report, own, other in ((at_anns, up, down), (at_bobs, down, up)):
        first = report["results"][0]
        assert (first["rating"], first["other_ratings"]) == (own, [other])
        assert set(first["tags"]) == {"funny", "rude"}
    assert texts(ann.run("B {{text}}")) == texts(his)
    assert bob.run("C {{text}}")["version"] == 3
    assert len(server.requests) == 9


def test_the_receivers_own_samples_and_last_run_stay_on_show(ann, bob):
    his = bob.run("Same {{text}}")
    hers = ann.run("Same {{text}}")
    ann.run("Same {{text}}", "--model", "openai:other")
    bob.take(ann)
    shown = poncif_json("show", bob.prompt)
    assert (shown["version"], texts(shown)) == (1, texts(his))
    assert [result["earlier"][0]["text"] for result in shown["results"]] == texts(hers)


def test_an_unfinished_draw_is_partial_for_the_receiver_too(ann, bob):
    ann.run("{{text}}")
    bob.take(ann)
    ann.run("{{text}}", "--fresh", "--budget", "1 call", status=3)
    bob.take(ann)
    assert bob.show("v1", status=3)["missing"] == 2
    stale = shutil.copy(ann.bundle, ann.bundle.with_name("stale"))
    whole = ann.run("{{text}}")
    bob.take(ann)
    poncif_json("import", stale, bob.prompt)
    assert texts(bob.show("v1")) == texts(whole)


def test_it_finds_its_prompt_and_can_be_piped(ann, bob, monkeypatch, tmp_path):
    ann.run("{{text}}")
    piped = tmp_path / "piped"
    piped.write_bytes(poncif("export", ann.prompt, "--format", "bundle").stdout_bytes)
    monkeypatch.chdir(tmp_path)
    assert "There is no prompt" in poncif("import", piped).stderr
    monkeypatch.chdir(tmp_path / "bob")
    assert "added 1 version, 3 answers" in poncif("import", piped).stdout
    assert "nothing new" in poncif("import", piped).stdout


def lines(change):
    return lambda data: gzip.compress(b"".join(change(gzip.decompress(data).splitlines(True))))


def text(old, new):
    return lambda data: gzip.compress(gzip.decompress(data).replace(old, new))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[:-3], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-6] + b"\0" * 6, "damaged"),
        (lambda data: b"", "not a poncif bundle"),
        (lambda data: gzip.compress(b"[1]\n"), "not a poncif bundle"),
        (lines(lambda all: all[:-1]), "cut short"),
        (lines(lambda all: all[:2] + all[3:]), "not those that it was written with"),
        (lines(lambda all: [all[0], all[2], *all[2:]]), "a version that it lacks"),
        (text(b'"version":1,', b'"version":2,"more":1,'), "newer poncif"),
        (text(b'"samples":1', b'"samples":99999'), "samples"),
        (text(b'"model":"openai', b'"tools":"{","model":"openai'), "cannot be read"),
        (text(b'"model":"openai', b'"later":1,"model":"openai'), "later"),
        (text(b"sample 2", b"x" * 30_000), "over the limit"),
        (lines(lambda all: all[:2] + all[2:3] * 500 + all[3:]), "over the limit"),
    ],
)
def test_a_bad_bundle_is_refused_and_changes_nothing(ann, bob, monkeypatch, spoil, words):
    ann.run("{{text}}")
    ann.bundle.write_bytes(spoil(ann.export().read_bytes()))
    monkeypatch.setattr(limits, "BUNDLE_LINE_BYTES", 20_000)
    monkeypatch.setattr(limits, "BUNDLE_BYTES", 100_000)
    done = poncif("import", ann.bundle, bob.prompt)
    assert (done.exit_code, words in done.stderr) == (2, True), done.stderr
    assert not store_of(bob.prompt).parent.exists()


def test_no_changed_byte_of_its_records_goes_unnoticed(ann, bob):
    ann.run("{{text}}")
    data, dice = ann.export().read_bytes(), random.Random(1)
    for at in dice.sample(range(10, len(data) - 9), 100):
        ann.bundle.write_bytes(data[:at] + bytes([data[at] ^ 0x5A]) + data[at + 1 :])
        assert poncif("import", ann.bundle, bob.prompt).exit_code == 2
    assert not store_of(bob.prompt).exists()


def test_it_holds_no_key(ann, monkeypatch, server):
    key, other = "key-1234567890abcdef", "sk-ant-abcdefghij0123456789"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    address = server.url.replace("//", "//me:hunter2@")
    front = f"model: openai:test\nbase_url: {address}/v1?key=abc123\n# {other}"
    write_prompt(ann.prompt, "{{text}}", front=front)
    poncif("run", ann.prompt, "--allow")
    poncif_json("run", ann.prompt, "--model", "cmd:printenv OPENAI_API_KEY")
    poncif_json("run", ann.prompt, "--model", f"cmd:env A={other} echo hi")
    write_prompt(ann.prompt, f"{key} {{{{text}}}}", front=front)
    poncif("run", ann.prompt, "--allow")
    assert "is left out" in poncif("export", ann.prompt, "-o", ann.bundle).stderr
    whole = gzip.decompress(ann.bundle.read_bytes()).decode()
    assert "printenv" in whole
    assert [word for word in (key, other, "hunter2", "abc123") if word in whole] == []


def test_nothing_in_it_is_run(ann, bob, tmp_path):
    mark = tmp_path / "ran"
    poncif_json("run", ann.prompt, "--model", f"cmd:sh -c 'echo hi > {mark}'", "--limit", 1)
    mark.unlink()
    bob.take(ann)
    for command in (["show"], ["history"], ["export"], ["run"], ["compare"]):
        poncif(*command, bob.prompt)
    poncif("run", bob.prompt, "--baseline", "v1")
    assert not mark.exists()


@pytest.mark.parametrize("bundle", sorted(FORMATS.glob("*.poncif")), ids=lambda path: path.name)
def test_every_format_opens_whole(bundle, tmp_path):
    """Each holds the store of release 0.1.0. Never rewrite those files."""
    theirs, ours = (shutil.copytree(RELEASES / "0.1.0", tmp_path / name) for name in "ab")
    shutil.rmtree(ours / "runs")
    added = poncif_json("import", bundle, ours / "prompts" / "demo.md")["added"]
    assert (added["versions"], added["ratings"], added["picks"]) == (3, 2, 2)
    for name in ("v1", "v2"):
        one, other = (
            json.loads(poncif("show", folder / "prompts" / "demo.md", name, "--json").stdout)
            for folder in (theirs, ours)
        )
        assert (one, one["missing"]) == (other, 0)
