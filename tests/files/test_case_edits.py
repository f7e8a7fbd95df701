import codecs
import csv
import io
import json
import zipfile

import openpyxl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.project.case_edits import append_cases, input_columns, set_expected
from poncif.project.files import write_bytes
from poncif.project.loader import load_project
from support.cli import write_prompt
from support.workbooks import workbook


def project_with(folder, name, data, body="{{text}}", front=""):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    write_prompt(folder / "p.md", body, front=f"cases: {name}\n{front}")
    return load_project(folder / "p.md")


# Each file's second case, which expects BUG or nothing, comes to accept BUG and IDEA.
RELABELLED = [
    ("c.csv", 'text,label\n"a, b",IDEA\n"c\nd",{}\ne,BUG\n', "BUG", "BUG|IDEA"),
    ("c.csv", "Export;\r\n\r\nTexte;Étiquette\r\né;idea\r\n;\r\nb;{}", "bug", "bug|idea"),
    ("c.csv", 'sep=;\n"label";"text"\n"IDEA";"a"\n{};"b ""c"""\n', '"BUG"', '"BUG|IDEA"'),
    ("c.csv", 'text, label, note\n"a", IDEA, x\nb, {}, "y, z"\n', "BUG", "BUG|IDEA"),
    ("c.csv", "text,note,label\ra,,IDEA\rb{}\r", "", ",,BUG|IDEA"),
    ("c.csv", "text|label\na|IDEA\nb|{}\n", "BUG", '"BUG|IDEA"'),
    ("c.tsv", 'text\tlabel\n"a" said\tIDEA\nb\t{}\n', "BUG", "BUG|IDEA"),
    (
        "c.jsonl",
        '{"text":"a","label":"IDEA"}\n\n{"Label":{},"text":"b"}\n',
        '"BUG"',
        '["BUG", "IDEA"]',
    ),
    ("c.jsonl", '{"text": "a", "label": "A|B"}\n{"text": "b"{}}', "", ', "label": "BUG|IDEA"'),
    (
        "c.json",
        '{"v": 1.50, "cases": [\r\n {"text": "é", "label": "IDEA"},\r\n null,\r\n'
        ' {\r\n  "text": "b"{}\r\n }\r\n]}',
        "",
        ',\r\n  "label": ["BUG", "IDEA"]',
    ),
    (
        "c.yaml",
        "# é😀\n- text: é😀\n  label: IDEA\n- text: b\n  label: {}  # sure\n",
        "BUG",
        "[BUG, IDEA]",
    ),
    ("c.yaml", "- {text: a, label: &x BUG}\r\n- {text: b, label: {}}\r\n", "*x", "[BUG, IDEA]"),
    ("c.yaml", "- text: a\n  label: IDEA\n- label:{}\n  text: b\n", "\n    - BUG", " [BUG, IDEA]"),
    ("c.yaml", "- text: a\n  label: IDEA\n- label:{}\n  text: b\n", "", " [BUG, IDEA]"),
    (
        "c.yml",
        "cases:\n  - text: a\n    label: IDEA\n  - text: |\n      b{}\n\n  # end\n",
        "",
        "\n    label: [BUG, IDEA]",
    ),
]


@pytest.mark.parametrize(("name", "file", "before", "after"), RELABELLED)
@pytest.mark.parametrize(("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")])
def test_relabelling_changes_one_cell_only(tmp_path, name, file, before, after, mark, encoding):
    project = project_with(tmp_path, name, mark + file.replace("{}", before).encode(encoding))
    set_expected(project, project.cases[1], ["BUG", "IDEA"])
    assert (tmp_path / name).read_bytes() == mark + file.replace("{}", after).encode(encoding)
    assert load_project(project.path).cases[1].key == project.cases[1].key


NEW = {"text": "new, é", "expected": "BUG", "source": "model"}
APPENDED = [
    (
        "c.csv",
        "id;Texte;label\r\nt-009;a;BUG\r\n\r\n",
        "id;Texte;label;source\r\nt-009;a;BUG;\r\nt-010;new, é;BUG;model\r\n\r\n",
    ),
    ("c.csv", "text\nx, y\nz", 'text,expected,source\n"x, y",,\nz,,\n"new, é",BUG,model'),
    (
        "c.jsonl",
        '{"id":7,"text":"\\u00e9","label":"bug"}\n',
        '{"id":7,"text":"\\u00e9","label":"bug"}\n'
        '{"id":8,"text":"new, \\u00e9","label":"bug","source":"model"}\n',
    ),
    (
        "c.json",
        json.dumps([{"text": "a"}], indent=2),
        json.dumps([{"text": "a"}, NEW], indent=2, ensure_ascii=False),
    ),
    (
        "c.yaml",
        "cases:\n  - id: a # first\n    text: x\nowner: me\n",
        "cases:\n  - id: a # first\n    text: x\n  - id: new-1\n    text: new, é\n"
        "    expected: BUG\n    source: model\nowner: me\n",
    ),
    ("c.yaml", "[a, b]\n", '[a, b, {text: "new, é", expected: BUG, source: model}]\n'),
]


@pytest.mark.parametrize(("name", "before", "after"), APPENDED)
def test_new_cases_follow_the_files_layout(tmp_path, name, before, after):
    project = project_with(tmp_path, name, before)
    append_cases(project, [NEW])
    assert (tmp_path / name).read_bytes() == after.encode()
    keys = [case.key for case in load_project(project.path).cases]
    assert keys[:-1] == [case.key for case in project.cases]


STARTERS = {
    "c.csv": ("text,label\na,BUG\n", lambda data: list(csv.DictReader(io.StringIO(data.decode())))),
    "c.json": ('[{"text": "a", "label": "BUG"}]', json.loads),
    "c.yaml": ("- text: a\n  label: BUG\n", yaml.safe_load),
    "c.yml": ("- {text: a, label: BUG}\n", yaml.safe_load),
    "c.xlsx": (workbook(["text", "label"], ["a", "BUG"]), None),
}
AWKWARD = st.lists(
    st.sampled_from([*"\"',;:#-[{&*<>\\|% \t\né😀\x85\u2028", "no", "007", "_x0041_"]), max_size=6
)


@pytest.mark.parametrize("name", STARTERS)
@given(pieces=AWKWARD)
def test_any_text_reads_back_as_it_was_added(tmp_path_factory, name, pieces):
    data, other_reader = STARTERS[name]
    text = "".join(pieces)
    text = text if text.strip() and not text.startswith("-") else f"x{text}"
    project = project_with(tmp_path_factory.mktemp("p"), name, data)
    append_cases(project, [{"text": text, "expected": "BUG"}])
    assert load_project(project.path).cases[-1].text == text
    if other_reader:
        assert other_reader(project.cases_path.read_bytes())[-1]["text"] == text


def test_a_workbook_keeps_its_styles_formulas_and_other_sheets(tmp_path):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Tickets & co")
    for row in (["Export"], [], ["id", "text", "label", "n"], [1, "a", "BUG", "=1+1"]):
        sheet.append(row)
    sheet["C4"].font = openpyxl.styles.Font(bold=True)
    book.save(saved)
    project = project_with(tmp_path, "c.xlsx", saved.getvalue())

    set_expected(project, project.cases[0], ["IDEA"])
    append_cases(project, [{"text": "=cmd()", "expected": "BUG", "source": "model"}])

    sheet = openpyxl.load_workbook(project.cases_path)["Tickets & co"]
    assert list(sheet.values)[2:] == [
        ("id", "text", "label", "n", "source"),
        (1, "a", "IDEA", "=1+1", None),
        ("2", "=cmd()", "BUG", None, "model"),
    ]
    assert sheet["C4"].font.bold
    assert sheet["B5"].data_type == "s"
    old, new = zipfile.ZipFile(saved), zipfile.ZipFile(project.cases_path)
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]


def test_a_formula_is_never_overwritten(tmp_path):
    data = workbook(["text", "label"], ["a", "=UPPER(A2)"], ["b", "BUG"])
    project = project_with(tmp_path, "c.xlsx", data)
    with pytest.raises(PoncifError, match="B2 holds a formula"):
        set_expected(project, project.cases[0], ["BUG"])
    assert project.cases_path.read_bytes() == data


def test_windows_1252_is_kept_until_a_letter_needs_more(tmp_path):
    project = project_with(tmp_path, "c.csv", "text;label\ncafé;A\n".encode("cp1252"))
    append_cases(project, [{"text": "thé", "expected": "A"}])
    assert project.cases_path.read_bytes() == "text;label\ncafé;A\nthé;A\n".encode("cp1252")
    append_cases(project, [{"text": "茶", "expected": "A"}])
    assert [case.text for case in load_project(project.path).cases] == ["café", "thé", "茶"]


def test_numbers_and_booleans_keep_their_type(tmp_path):
    for old, label, new in (("0", "1", "1"), ("true", "false", "false"), ('"0"', "1", '"1"')):
        project = project_with(tmp_path, "c.jsonl", f'{{"text": "a", "label": {old}}}\n')
        set_expected(project, project.cases[0], [label])
        assert project.cases_path.read_text() == f'{{"text": "a", "label": {new}}}\n'


def test_a_ruling_on_votes_goes_in_its_own_column(tmp_path):
    project = project_with(tmp_path, "c.csv", "text,label_a,label_b\na,X,Y\nb,Y,Y\n")
    set_expected(project, project.cases[0], ["X"])
    assert project.cases_path.read_text() == "text,label_a,label_b,expected\na,X,Y,X\nb,Y,Y,\n"
    assert [case.expected for case in load_project(project.path).cases] == [("X",), ("Y",)]


def test_plain_lines_take_texts_but_no_labels(tmp_path):
    project = project_with(tmp_path, "c.txt", "a\r\nb", front="labels: [A, B]")
    append_cases(project, [{"text": "c\nd", "source": "model"}])
    with pytest.raises(PoncifError, match="Save it as CSV"):
        append_cases(project, [{"text": "e", "expected": "A"}])
    assert project.cases_path.read_bytes() == b"a\r\nb\r\nc d"


def test_a_new_case_is_no_spreadsheet_formula(tmp_path):
    project = project_with(tmp_path, "c.csv", "text,label\na,-1\n")
    append_cases(project, [{"text": "=SUM(A1)", "expected": "-1"}])
    assert project.cases_path.read_text().endswith('\n" =SUM(A1)",-1\n')


def test_edits_made_elsewhere_since_loading_are_kept(tmp_path):
    project = project_with(tmp_path, "c.csv", "text,label\na,X\nb,Y\n")
    project.cases_path.write_text("text,label\nnew,X\nb,X\na,X\n")
    set_expected(project, project.cases[0], ["Y"])
    with pytest.raises(PoncifError, match="Case 2 has been changed"):
        set_expected(project, project.cases[1], ["Y", "X"])
    assert project.cases_path.read_text() == "text,label\nnew,X\nb,X\na,Y\n"


def test_a_save_during_an_edit_wins(tmp_path):
    (tmp_path / "c.csv").write_text("theirs")
    with pytest.raises(PoncifError, match="just been changed"):
        write_bytes(tmp_path / "c.csv", b"ours", replacing=b"older")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize(
    ("name", "data", "labels", "message"),
    [
        ("c.yaml", "- &a {text: a, label: X}\n- {<<: *a, text: b}\n", ["Y"], "disturb other"),
        ("c.csv", "text,label\na,X\n", ["YY"], "Did you mean 'Y'"),
    ],
)
def test_an_unsafe_edit_is_refused(tmp_path, name, data, labels, message):
    project = project_with(tmp_path, name, data, front="labels: [X, Y]")
    with pytest.raises(PoncifError, match=message):
        set_expected(project, project.cases[0], labels)
    assert project.cases_path.read_text() == data


@pytest.mark.parametrize(
    ("header", "body", "columns"),
    [
        ("id,Texte,lang,note,label", "{{text}} in {{lang}}", ("Texte", "lang")),
        ("id,text,lang,note,label", "Classify.", ("text",)),
        ("id,subject,body,source,label", "{{subject}} {{body}}", ("subject", "body")),
    ],
)
def test_input_columns_are_those_that_reach_the_model(tmp_path, header, body, columns):
    project = project_with(tmp_path, "c.csv", f"{header}\n1,long text,en,x,A\n", body)
    assert input_columns(project) == columns


def formatted_as_a_table(**options):
    book = openpyxl.Workbook()
    for row in (["Tickets"], [], ["text", "label"], ["a", "BUG"], ["b", "IDEA"]):
        book.active.append(row)
    book.active.add_table(openpyxl.worksheet.table.Table(displayName="T", ref="A3:B5", **options))
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def test_new_rows_and_columns_fall_inside_a_workbooks_table(tmp_path):
    project = project_with(tmp_path, "c.xlsx", formatted_as_a_table())
    append_cases(project, [{"text": "c", "expected": "BUG", "source": "drafted"}, {"text": "d"}])
    table = openpyxl.load_workbook(tmp_path / "c.xlsx").active.tables["T"]
    assert table.ref == table.autoFilter.ref == "A3:C7"
    columns = [(column.id, column.name) for column in table.tableColumns]
    assert columns == [(1, "text"), (2, "label"), (3, "source")]


def test_no_row_is_added_below_a_tables_totals(tmp_path):
    project = project_with(tmp_path, "c.xlsx", formatted_as_a_table(totalsRowCount=1))
    with pytest.raises(PoncifError, match="row of totals"):
        append_cases(project, [{"text": "c"}])


def test_a_wrapped_row_is_edited_inside_its_wrapper(tmp_path):
    project = project_with(tmp_path, "c.jsonl", '{"item": {"text": "a", "label": "BUG"}}\n')
    set_expected(project, project.cases[0], ["IDEA"])
    append_cases(project, [{"text": "b", "expected": "BUG", "source": "drafted"}])
    assert list(map(json.loads, (tmp_path / "c.jsonl").read_text().splitlines())) == [
        {"item": {"text": "a", "label": "IDEA"}},
        {"item": {"text": "b", "label": "BUG"}, "source": "drafted"},
    ]


def test_a_data_frame_is_never_changed(tmp_path):
    project = project_with(tmp_path, "c.json", '{"text": {"0": "a"}, "label": {"0": "BUG"}}')
    with pytest.raises(PoncifError, match="a data frame, which poncif only reads"):
        set_expected(project, project.cases[0], ["IDEA"])
