import openpyxl
import pytest
from PIL import Image

from poncif import limits

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{{ text * 10000000000 }}", "expands past its limit"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}.{% endfor %}{% endfor %}", "limit"),
        ("{{ text * 2000000 }}", "request is over"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "recursion"),
        ("{{ '{:9999999999}'.format(1) }}", "cannot call .format()"),
        ("{{" + "1+" * 300_000 + "1}}", "not closed within 2,000"),
        ("{{" + " " * 200_000, "Error"),
        ("x" * (limits.PROMPT_BYTES + 1), "over the limit of 2 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_runaway_prompt_is_refused(folder, body, message):
    folder.write(body)
    assert message in folder.refusal()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("demo.json", "[" * 100_000, "Nested over 64"),
        ("demo.jsonl", '{"text": "a", "deep": ' + "[" * 70 + "]" * 70 + "}", "Nested over 64"),
        ("demo.yaml", "[" * 100_000, "Nested over 64"),
        ("demo.yaml", ALIASES, "aliases expand"),
        ("demo.csv", ",".join(f"c{n}" for n in range(2001)) + "\n", "over 2,000 columns"),
    ],
    ids=lambda value: value[:12],
)
def test_a_runaway_cases_file_is_refused(folder, name, data, message):
    folder.use_cases(name, data)
    assert message in folder.refusal()


def test_front_matter_has_the_same_bounds(folder):
    folder.write(front=ALIASES)
    assert "aliases expand" in folder.refusal()


def test_a_cases_file_is_measured_before_it_is_read(folder):
    with (folder.path / "cases" / "demo.csv").open("wb") as file:
        file.truncate(limits.CASES_BYTES + 1)
    assert "over the limit of 512 MB" in folder.refusal()


def test_a_workbook_is_measured_before_it_is_unpacked(folder, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", 1000)
    folder.use_cases("demo.xlsx", "")
    openpyxl.Workbook().save(folder.path / "cases" / "demo.xlsx")
    assert "unpacks to over" in folder.refusal()


def test_one_far_cell_does_not_fill_the_memory(folder):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "a", "stray"
    folder.use_cases("demo.xlsx", "")
    book.save(folder.path / "cases" / "demo.xlsx")
    assert "XFD1048576" in folder.refusal()


def test_an_image_is_measured_before_it_is_decoded(folder, monkeypatch):
    Image.new("1", (2000, 1000)).save(folder.path / "cases" / "a.png")
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1_000_000)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
    folder.write("Roast.", cases=[{"image": "a.png"}])
    assert "over 1 million pixels" in folder.refusal()


def test_an_endless_answer_is_unparsed(folder, monkeypatch):
    folder.run()
    monkeypatch.setattr(limits, "ANSWER_CHARACTERS", 4)
    assert folder.run()["results"][0]["status"] == "unparsed"
