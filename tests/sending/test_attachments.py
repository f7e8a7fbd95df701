"""Files as a case's input."""

import base64

import pytest
from PIL import Image

from poncif import limits
from poncif.engine.watcher import watched_paths
from poncif.project.loader import load_project
from support.cli import poncif, write_prompt

PDF = b"%PDF-1.4\nfirst"


@pytest.fixture
def docs(folder):
    place = folder.path / "cases"
    (place / "my notes.txt").write_bytes("Déjà vu.\r\n{{label}}".encode("utf-16"))
    (place / "a.pdf").write_bytes(PDF)
    return place


def kinds(body):
    return [part.get("text", part["type"]) for part in body["messages"][-1]["content"]]


@pytest.mark.parametrize(
    ("body", "front", "cell"),
    [
        ("{{doc}}", "files: [doc]", "my notes.txt"),
        ("{{doc}}", "", "file://my notes.txt"),
        ("Sum up.", "", "file://my%20notes.txt"),
        ("Sum up.", "files: doc", "my notes.txt"),
    ],
)
def test_a_text_file_is_put_in_place(folder, docs, body, front, cell):
    folder.write(body, front, [{"doc": cell}])
    folder.run()
    assert folder.sent == ["Déjà vu.\n{{label}}"]


def test_a_sentence_with_an_address_and_an_unused_column_name_no_file(folder):
    text = "file://home does not open"
    folder.write(cases=[{"text": text, "source": "file://gone.txt"}])
    folder.run()
    assert folder.sent == [text]


@pytest.mark.parametrize(
    ("body", "front", "cell", "parts"),
    [
        ("Read\n{{doc}}\n{{text}}", "files: [doc]", "a.pdf", ["Read", "file", "Who?"]),
        ("{{text}}", "files: [doc]", "a.pdf", ["file", "Who?"]),
        ("Answer.", "files: [doc]", "a.pdf", ["file", "Who?"]),
        ("{{text}}\n{{doc}}", "", "file://a.pdf", ["Who?", "file"]),
        ("{{text}}\n{{doc}}", "", "file://a.png", ["Who?", "image_url"]),
    ],
)
def test_a_pdf_or_a_picture_is_a_part(folder, docs, body, front, cell, parts):
    Image.new("RGB", (8, 8)).save(docs / "a.png")
    folder.write(body, front, [{"text": "Who?", "doc": cell}])
    folder.run()
    assert kinds(folder.bodies[0]) == parts
    assert (base64.b64encode(PDF).decode() in str(folder.bodies)) == ("file" in parts)


def test_a_file_that_nothing_asks_for_is_not_sent(folder, docs):
    folder.write(cases=[{"text": "Who?", "doc": "file://a.pdf"}])
    folder.run()
    assert folder.bodies[0]["messages"] == [{"role": "user", "content": "Who?"}]


@pytest.mark.parametrize("name", ["a.pdf", "my notes.txt"])
def test_a_changed_file_reruns_its_case_alone(folder, docs, name):
    folder.write("Read {{doc}}", "files: [doc]", [{"doc": "a.pdf"}, {"doc": "my notes.txt"}])
    folder.run()
    (docs / name).write_bytes(PDF + b" and more" if name == "a.pdf" else b"New.")
    assert folder.run()["version"] == 1
    assert len(folder.bodies) == 3


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("b.pdf", None, "No such file. Did you mean 'a.pdf'? A path is relative to the cases"),
        ("b.pdf", b"<html>", "neither text nor a PDF"),
        ("b.docx", b"PK\x03\x04abc", "neither text nor a PDF"),
        ("b.pdf", PDF + b" " * limits.MEGABYTE, "over the limit of 1 MB"),
        ("https://example.com/b.pdf", None, "Download it"),
    ],
    ids=["missing", "no-pdf", "word", "large", "address"],
)
def test_a_file_that_cannot_be_sent_names_its_line(folder, docs, monkeypatch, name, data, message):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MEGABYTE)
    if data:
        (docs / name).write_bytes(data)
    folder.write("{{doc}}", "files: [doc]", [{"doc": "a.pdf"}, {"doc": name}])
    said = folder.refusal()
    assert "demo.csv, line 3" in said
    assert message in said


def test_a_model_that_reads_no_pdf_says_so(folder, docs):
    folder.write("{{doc}}", cases=[{"doc": "file://a.pdf"}])
    write_prompt(folder.prompt, "{{doc}}", front="model: local")
    assert "line 2: local cannot read PDFs" in folder.refusal()


def test_files_tools_and_schemas_are_watched(folder, docs):
    (tools := folder.prompt.with_name("tools.json")).write_text('[{"name": "a"}]')
    folder.write("{{doc}}", "tools: tools.json", [{"doc": "file://a.pdf"}])
    assert watched_paths(load_project(folder.prompt)) >= {docs / "a.pdf", tools}


def test_a_file_outside_the_project_needs_consent(folder):
    (private := folder.path.parent / "private.txt").write_text("SECRET")
    folder.write(cases=[f"file://{private}"])
    assert "--allow" in folder.refusal()
    assert "SECRET" not in poncif("render", folder.prompt, "--case", 1).output
    folder.run("--allow")
    assert folder.sent == ["SECRET"]
