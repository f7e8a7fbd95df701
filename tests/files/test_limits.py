import io
import zipfile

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


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("demo.txt", "a\n" * 11, "10 rows"),
        ("demo.csv", "text\n" + "a\n" * 11, "10 rows"),
        ("demo.tsv", "text\tlang\n" + "\n" * 99, "10 rows"),
        ("demo.csv", "text,a,b,c,d\n" + "x\n" * 7, "30 cells"),
        ("demo.jsonl", '"a"\n' * 11, "10 rows"),
        ("demo.jsonl", "".join(f'{{"c{n}": 1}}\n' for n in range(6)), "30 cells"),
        ("demo.json", '[{"text": "a", "many": [' + "[], " * 30 + "[]]}]", "30 values"),
        ("demo.yaml", "- text: [" + "a, " * 30 + "]", "30 YAML values"),
    ],
    ids=lambda value: value[:12],
)
def test_rows_and_cells_are_counted(folder, monkeypatch, name, data, message):
    for limit, most in (("CASES", 10), ("CELLS", 30), ("YAML_VALUES", 30)):
        monkeypatch.setattr(limits, limit, most)
    folder.use_cases(name, data)
    assert f"over the limit of {message}" in folder.refusal()


def test_cases_times_repeats_are_limited(folder):
    folder.write(cases=[f"case {number}" for number in range(20_000)])
    assert "make 20,000,000 answers, over the limit" in folder.refusal("--repeats", "1000")


def test_commas_in_a_text_are_not_values(folder, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 30)
    folder.use_cases("demo.json", '[{"text": "\\" ' + "a, [" * 99 + '"}]')
    assert len(folder.run()["results"]) == 1


def test_a_text_that_many_cells_share_counts_for_each(folder, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", 100_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1" t="s"><v>0</v></c>' * 4)
    folder.use_cases("demo.xlsx", packed.getvalue())
    assert "unpacks to over" in folder.refusal()


def test_repeated_cells_of_an_ods_sheet_count_for_each(folder):
    cell = '<table:table-cell table:number-columns-repeated="999" office:value-type="float"/>'
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(
            "content.xml", f'<table:table-row table:number-rows-repeated="99999">{cell}'
        )
    folder.use_cases("demo.ods", packed.getvalue())
    assert "A sheet reaches ALK99999" in folder.refusal()


def test_front_matter_has_the_same_bounds(folder):
    folder.write(front=ALIASES)
    assert "aliases expand" in folder.refusal()


def test_a_cases_file_is_measured_before_it_is_read(folder):
    with (folder.path / "cases" / "demo.csv").open("wb") as file:
        file.truncate(limits.CASES_BYTES + 1)
    assert "over the limit of 100 MB" in folder.refusal()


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


def test_a_196_megapixel_png_is_refused_by_its_header(folder):
    Image.new("1", (14_000, 14_000)).save(folder.path / "cases" / "a.png")
    folder.write("Roast.", cases=[{"image": "a.png"}])
    assert "over 50 million pixels" in folder.refusal()


def test_only_a_baseline_jpeg_may_be_larger(folder, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1_000_000)
    folder.write("Roast.", cases=[{"image": "a.jpg"}])
    Image.new("L", (2000, 1000)).save(folder.path / "cases" / "a.jpg", progressive=True)
    assert "over 1 million pixels" in folder.refusal()
    Image.new("L", (2000, 1000)).save(folder.path / "cases" / "a.jpg")
    assert len(folder.run()["results"]) == 1


def test_an_endless_answer_is_unparsed(folder, monkeypatch):
    folder.run()
    monkeypatch.setattr(limits, "ANSWER_CHARACTERS", 4)
    assert folder.run()["results"][0]["status"] == "unparsed"
