"""`poncif prune` says what goes, asks, and keeps what a person made or still looks at."""

import asyncio
from contextlib import closing

import pytest
from PIL import Image

from poncif.cli import session
from poncif.engine.run import RunOptions
from poncif.engine.submitted import Submitted
from poncif.engine.workspace import Workspace
from poncif.records import Rating
from poncif.store.store import Store
from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.messages_server import Fault, Reply
from support.runs import Numbered, query, store_of, stored, texts


@pytest.fixture
def prompt(tmp_path, server):
    server.replies = [Numbered()]
    path = make_project(tmp_path, ["a", "b"], server)
    poncif_json("run", path)
    return path


@pytest.fixture
def run(prompt, server):
    """Run another text without saving it, then let `remark` act on its workspace and sheet."""

    async def play(body, draft, remark):
        workspace = Workspace(prompt)
        source = prompt.read_text().replace("{{text}}", body)
        sheet = workspace.live_sheet(workspace.load(source))
        await workspace.run(sheet, RunOptions(keep_draft=draft)).execute()
        remark(workspace.store, sheet)
        await workspace.close()

    return lambda body, draft=False, remark=lambda *_: None: asyncio.run(play(body, draft, remark))


def prune(prompt, *flags):
    return poncif_json("prune", prompt, "--yes", *flags)["prompts"][0]["spare"]


def numbers(prompt):
    return [number for (number,) in query(prompt, "SELECT number FROM versions ORDER BY id")]


def rate(store, sheet):
    sheet.rate(sheet.rows[0], Rating(True, "good"))


def note(store, sheet):
    store.versions.annotate(sheet.version, "worth keeping", [])


def pick(store, sheet):
    store.answers.pick(*(row.result.answer_id for row in sheet.rows), None)


def test_drafts_replaced_samples_and_old_failures_go(prompt, server, run):
    server.faults = [Fault("400", match="b")]
    poncif_json("run", prompt, "--fresh", status=3)
    server.faults = []
    poncif_json("run", prompt)
    run("Draft {{text}}", draft=True)
    before = poncif_json("show", prompt)
    assert prune(prompt) == {"drafts": 1, "answers": 2, "samples": 2, "errors": 1}
    assert texts(poncif_json("show", prompt)) == texts(before)
    assert sorted(stored(prompt)) == sorted(texts(before))
    assert prune(prompt) == {}


def test_it_says_what_goes_and_removes_nothing_unasked(prompt, monkeypatch):
    poncif_json("run", prompt, "--fresh")
    unattended = poncif("prune", prompt)
    assert "2 older samples replaced by --fresh" in unattended.stdout
    assert "--yes" in unattended.stderr
    poncif("prune", prompt, "--dry-run", "--yes")
    monkeypatch.setattr(session, "is_interactive", lambda: True)
    poncif("prune", prompt, stdin="\n")
    assert len(stored(prompt)) == 4
    assert "Freed" in poncif("prune", prompt, stdin="y\n").stdout
    assert len(stored(prompt)) == 2


def test_the_file_shrinks(prompt, server, run):
    server.replies = [Reply("", "x" * 200_000)]
    run("Draft {{text}}", draft=True)
    before = store_of(prompt).stat().st_size
    prune(prompt)
    assert store_of(prompt).stat().st_size < before - 390_000


@pytest.mark.parametrize("remark", [rate, note, pick])
@pytest.mark.parametrize("draft", [True, False])
def test_a_version_that_a_person_remarked_on_stays_whole(prompt, run, remark, draft):
    run("Second {{text}}", draft=draft, remark=remark)
    run("Third {{text}}")
    assert prune(prompt, "--keep", 1) == {}


def test_a_rated_sample_outlives_its_replacement(prompt, run):
    run("{{text}}", remark=rate)
    poncif_json("run", prompt, "--fresh")
    assert prune(prompt) == {"samples": 1}
    assert query(prompt, "SELECT up FROM ratings JOIN answers ON id = answer") == [(1,)]


def test_numbered_versions_go_only_with_keep(prompt, run):
    for word in ("Second", "Third", "Fourth"):
        run(word + " {{text}}")
    assert prune(prompt) == {}
    assert "2 versions: v2 v3" in poncif("prune", prompt, "--keep", 1, "--yes").stdout
    run("Fifth {{text}}")
    assert numbers(prompt) == [1, 4, 5]


def test_answers_to_other_cases_and_repeats_stay(prompt, tmp_path):
    write_cases(tmp_path / "more.csv", ["c"])
    poncif_json("run", prompt, "--cases", tmp_path / "more.csv", "--repeats", 3)
    poncif_json("run", prompt)
    assert prune(prompt) == {}


def test_the_interrupted_run_of_the_files_own_text_stays(prompt, server):
    write_prompt(prompt, "Next {{text}}", server)
    server.faults = [Fault("401", match="b")]
    poncif_json("run", prompt, "--concurrency", 1, status=3)
    assert prune(prompt) == {}


def test_a_drafts_answer_that_a_version_shows_stays(prompt, server, run, tmp_path, monkeypatch):
    write_cases(tmp_path / "cases" / "demo.csv", ["a", "b", "c"])
    run("{{text}}{% if text == 'a' %}!{% endif %}", draft=True)
    other = prompt.with_name("other.md")
    write_prompt(other, "Other {{text}}", server, "cases: ../cases/demo.csv")
    poncif_json("run", other)
    monkeypatch.chdir(tmp_path)
    pruned = poncif_json("prune", "--yes")["prompts"]
    assert [entry["spare"] for entry in pruned] == [{"drafts": 1, "answers": 1}, {}]
    assert poncif_json("show", prompt)["missing"] == 0


def test_a_batch_is_given_up_only_when_asked(prompt, run):
    run("Draft {{text}}", draft=True)
    with closing(Store(store_of(prompt).parent, prompt)) as store:
        draft = store.versions.all()[-1]
        Submitted("b1", draft.id, "anthropic:test", "", None, [], draft.created).save(store.state)
    assert prune(prompt) == {}
    assert prune(prompt, "--batches") == {"drafts": 1, "answers": 2, "batches": 1}
    assert query(prompt, "SELECT name FROM state") == [("cases",)]


def test_copies_of_replaced_images_go(tmp_path, server):
    prompt = make_project(tmp_path, [{"image": "a.png", "text": "a"}], server)
    for colour in ("red", "blue"):
        Image.new("RGB", (8, 8), colour).save(tmp_path / "cases" / "a.png")
        poncif_json("run", prompt)
    (tmp_path / "runs" / "images" / "mine.png").touch()
    assert prune(prompt) == {"images": 1}
    assert len(list((tmp_path / "runs" / "images").iterdir())) == 2


def test_with_no_store_it_says_so_and_makes_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert poncif("prune").exit_code == 2
    assert not list(tmp_path.iterdir())
