import codecs
import json

import pytest
import yaml

from poncif.project.loader import load_project
from poncif.project.texts import read_texts
from support.shared_data import DATA, needs_data
from support.workbooks import workbook

ROWS = [("Déjà payé, merci", "BUG"), ('Un "mode"\nsombre ; vite', "IDÉE"), ("007", "BUG")]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
CSV = 'text,label\n"Déjà payé, merci",BUG\n"Un ""mode""\nsombre ; vite",IDÉE\n007,BUG\n'
FRENCH = 'Texte;Étiquette\nDéjà payé, merci;BUG\n"Un ""mode""\nsombre ; vite";IDÉE\n007;BUG\n'
TABS = FRENCH.replace(" ; ", "<>").replace(";", "\t").replace("<>", " ; ")
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)


SAME_CASES = {
    "plain.csv": CSV,
    "mark.csv": codecs.BOM_UTF8 + CSV.encode(),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "windows.csv": FRENCH.encode("cp1252"),
    "mac.csv": FRENCH.encode("mac_roman"),
    "declared.csv": "sep=;\n" + FRENCH,
    "titled.csv": "Tickets de mars;\n;\n" + FRENCH + ";\n\n",
    "header.csv": CSV.replace("text,label", " TEXT ,Attendu "),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "dos.csv": CSV + "\x1a",
    "tabs.csv": TABS,
    "plain.tsv": TABS,
    "unicode.txt": TABS.encode("utf-16"),
    "no-mark.tsv": TABS.encode("utf-16-le"),
    "plain.jsonl": JSONL,
    "lines.json": JSONL,
    "plain.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "cases": RECORDS}),
    "fenced.json": f"```json\n{json.dumps(RECORDS)}\n```",
    "plain.yaml": yaml.safe_dump(RECORDS, allow_unicode=True).replace("'007'", "007"),
    "titled.xlsx": workbook(["Tickets de mars"], [], ["Texte", "Label"], ROWS[0], [], *ROWS[1:]),
    "upper.CSV": CSV,
}


@pytest.mark.parametrize("name", SAME_CASES)
def test_every_way_to_save_gives_the_same_cases(folder, name):
    folder.use_cases("demo." + name.partition(".")[2], SAME_CASES[name])
    results = folder.run()["results"]
    assert [(r["id"], r["text"], r["expected"]) for r in results] == [
        (str(number), text, [label]) for number, (text, label) in enumerate(ROWS, 1)
    ]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("demo.csv", "text;n\n007;\n1,5;\nno;\n1.50;\n2024-01-02;\n"),
        ("demo.txt", "007\n1,5\n\nno\n1.50\n2024-01-02"),
        ("demo.yaml", "- 007\n- 1,5\n- no\n- 1.50\n- 2024-01-02\n"),
        ("demo.json", '["007", "1,5", "no", 1.50, "2024-01-02"]'),
    ],
)
def test_values_stay_as_typed(folder, name, data):
    folder.use_cases(name, data)
    texts = [result["text"] for result in folder.run()["results"]]
    assert texts == ["007", "1,5", "no", "1.50", "2024-01-02"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Приложение не открывается после обновления, помогите пожалуйста"),
        ("cp1254", "Şifremi değiştiremiyorum ve uygulama açılmıyor"),
        ("cp1250", "Nie mogę zmienić hasła i aplikacja się zawiesza"),
        ("cp1253", "Η εφαρμογή δεν ανοίγει"),
        ("cp1252", "can’t"),
        ("cp1252", "£5"),
        ("cp932", "アップデートの後でアプリが開きません。助けてください"),
        ("gb18030", "更新以后应用程序打不开了，请帮我看一下这个问题"),
        ("cp949", "업데이트 후에 앱이 열리지 않습니다 도와주세요"),
    ],
)
def test_other_legacy_encodings_are_guessed_with_a_notice(folder, encoding, text):
    folder.use_cases("demo.csv", f"text\n{text}\n".encode(encoding))
    assert "If letters look wrong" in folder.notices()
    assert folder.sent == [text]


def test_an_encoding_is_told_by_rows_far_down(folder):
    text = "Şifremi değiştiremiyorum ve uygulama açılmıyor"
    folder.use_cases("demo.csv", ("text\n" + "It crashes\n" * 30_000 + text).encode("cp1254"))
    assert load_project(folder.prompt).cases[-1].text == text


def test_a_single_column_keeps_its_commas_and_a_stray_nul(folder):
    folder.use_cases("demo.csv", "text\nHello, world\nOne, two, three; four\0\n")
    folder.run()
    assert folder.sent == ["Hello, world", "One, two, three; four\0"]


def test_labels_stay_text_and_may_be_several(folder):
    folder.write(front="labels: [yes, no, 01, null]")
    folder.use_cases("demo.yaml", "- {text: a, label: no}\n- {text: b, label: [01, YES]}\n")
    assert [result["expected"] for result in folder.run()["results"]] == [["no"], ["01", "yes"]]


def test_sorting_and_inserting_rows_moves_no_answer(folder):
    folder.write(cases=["a", "b", "b"])
    folder.run()
    folder.write(cases=["b", "new", "a", "b"])
    assert [result["text"] for result in folder.run()["results"]] == ["b", "new", "a", "b"]
    assert folder.sent == ["a", "b", "b", "new"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("demo.csv", "", "There are no cases here"),
        ("demo.xlsx", "", "There are no cases here"),
        ("demo.csv", "text,label\n", "There are no cases here"),
        ("demo.csv", "text,label\na,X\nb, c,Y\n", "line 3: This row has 3 cells"),
        ("demo.csv", 'text,label\na,X\n"b,Y\nc,X\n', "line 3: A quotation mark"),
        ("demo.csv", "text,Text\na,b\n", "line 1: Two columns are named 'Text'"),
        ("demo.csv", "id,text\n1,a\n1,b\n", "line 3: The id '1' is already used on line 2"),
        ("demo.csv", "Crash,BUG\nWhy?,QUESTION\nFroze,BUG\n", "line 1: The header looks like a"),
        ("demo.csv", "id,label\n1,X\n", "No column holds an input"),
        ("demo.csv", "text\né\n".encode() + "é\n".encode("cp1252"), "line 3: This line is not"),
        ("demo.jsonl", '{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "line 2: Invalid JSON"),
        ("demo.json", '[["a", "b"]]', "This case is a list"),
        ("demo.json", '{"a": [{"x": 1}], "b": [{"x": 2}]}', "several lists"),
        ("demo.yaml", "text: a\n", "not a list of cases"),
        ("demo.yaml", "- text:\xa0a\n  label: b\n", "no-break space"),
        ("demo.xlsx", b"PK\x03\x04 cut short", "Cannot read this workbook"),
    ],
)
def test_a_file_that_cannot_be_read_says_where_and_why(folder, name, data, message):
    folder.use_cases(name, data)
    refusal = folder.refusal()
    assert name in refusal
    assert message in refusal


def test_an_unlisted_label_is_an_error_with_its_row(folder):
    cases = [{"text": "a", "label": "bug"}, {"text": "b", "label": "FEATRUE"}]
    folder.write(front="labels: [BUG, FEATURE]", cases=cases)
    refusal = folder.refusal()
    assert "demo.csv, line 3: The label 'FEATRUE'" in refusal
    assert "Did you mean 'FEATURE'?" in refusal


def test_a_row_with_no_label_runs_outside_the_score(folder):
    folder.use_cases("demo.csv", "text,label\nBUG,BUG\nIDEA,\nBUG,IDEA\n")
    assert "1 case (2) has no label" in folder.notices()
    report = folder.run()
    assert [result["correct"] for result in report["results"]] == [True, None, False]
    assert report["metrics"]["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("front", "data", "notice"),
    [
        ("", "text,label\na,BUG\nb,BUG.\n", "'BUG.' counts as a class of its own"),
        ("", "text,label\na,BUG\nb,IDEA\nc,BUG/IDEA\n", "Did you mean 'BUG|IDEA'?"),
        ("labels: [A, B]", "text,class\nx,A\n", "If 'class' holds them, add `expected: class`"),
        (
            "task: classify",
            "text,expected\n" + "".join(f"{n},It is {n} all told\n" for n in range(5)),
            "generate",
        ),
        ("", "text,\na,b\n", "Column 2 has no name"),
    ],
)
def test_a_doubtful_file_gets_a_notice(folder, front, data, notice):
    folder.write(front=front)
    folder.use_cases("demo.csv", data)
    assert notice in folder.notices()


def test_a_second_file_of_the_same_name_is_not_ignored_in_silence(folder):
    (folder.path / "cases" / "demo.xlsx").write_bytes(workbook(["text"], ["newer"]))
    assert "The cases are demo.csv; demo.xlsx is not read." in folder.notices()


def test_any_extension_is_found_in_the_cases_folder(folder):
    folder.use_cases("demo.list", "one\ntwo\n")
    folder.run()
    assert folder.sent == ["one", "two"]


def test_texts_are_read_from_a_nested_field_with_half_an_emoji(tmp_path):
    (tmp_path / "out.jsonl").write_text('{"id": 4, "out": {"joke": "a\\ud83d \\ud83d\\ude00"}}\n')
    assert read_texts(tmp_path / "out.jsonl", "out.joke") == [("4", "a\ufffd 😀")]


@needs_data
def test_the_public_classification_sets_load_as_they_are(folder):
    paths = sorted((DATA / "classification").glob("*.csv"))
    assert paths
    for path in paths:
        folder.write("Classify.", front=f"cases: {path}")
        project = load_project(folder.prompt)
        assert project.task == "classify"
        assert all(case.text and case.expected for case in project.cases)
