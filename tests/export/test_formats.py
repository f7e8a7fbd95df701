"""Each format, read back as its consumer would."""

import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from poncif.export.formats import FORMATS
from support.cli import make_project, poncif, poncif_json, write_prompt
from support.messages_server import Fault, Reply

AWKWARD = [
    "<script>alert(1)</script>",
    "=1+1",
    "@everyone +1 -x",
    '"><img src=x onerror=alert(1)>',
    "a | b\n``` </details> ![i](x) [l](javascript:x) *c*",
    "]]> &amp; </style> \x1b[31m\x00 café 日本語",
]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def named(self, *names):
        return [attributes for tag, attributes in self.tags if tag in names]

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


def export(prompt, kind, *arguments):
    done = poncif("export", prompt, *arguments, "--format", kind)
    assert done.exit_code == 0, done.output
    return done.stdout_bytes.decode()


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable("table").render(markdown))


@pytest.fixture
def awkward(tmp_path, server):
    """Two versions, whose ids, inputs, answers and prompt are all awkward."""
    rows = [{"id": text[:12], "text": f"{at} {text[:20]}"} for at, text in enumerate(AWKWARD)]
    server.replies = [Reply(f"^{at} ", text) for at, text in enumerate(AWKWARD)]
    prompt = make_project(tmp_path, rows, server)
    poncif_json("run", prompt)
    write_prompt(prompt, "{{text}}\n```\n<script>alert(2)</script>", server)
    poncif_json("run", prompt)
    return prompt


@pytest.fixture
def tickets(tmp_path, server):
    server.faults = [Fault("400", match="down"), Fault("empty", match="silent")]
    rows = [{"text": text, "label": "BUG"} for text in ("BUG", "IDEA", "silent", "down", "later")]
    front = "labels: BUG, IDEA\ntargets:\n  - accuracy > 90%\n  - cases > 1"
    prompt = make_project(tmp_path, rows, server, front=front)
    poncif_json("run", prompt, "--limit", 4, status=3)
    return prompt


def test_jsonl_keeps_every_character(awkward):
    records = [json.loads(line) for line in export(awkward, "jsonl", "v1", "v2").splitlines()]
    assert [record["text"] for record in records] == AWKWARD * 2
    assert [record["version"] for record in records] == [1] * 6 + [2] * 6


def test_no_csv_cell_is_a_formula(awkward):
    rows = list(csv.DictReader(io.StringIO(export(awkward, "csv"))))
    assert [row["text"] for row in rows[:3]] == [AWKWARD[0], "'=1+1", "'@everyone +1 -x"]
    assert rows[4]["text"] == AWKWARD[4]
    assert not any(cell.startswith(("=", "@", "+")) for row in rows for cell in row.values())


def test_csv_has_a_column_for_each_field_and_leaves_numbers_alone(tmp_path, server):
    prompt = make_project(tmp_path, ['{"score": -2, "by": {"=name": "=A1"}}'], server)
    poncif_json("run", prompt)
    [row] = csv.DictReader(io.StringIO(export(prompt, "csv")))
    assert (row["fields.score"], row["fields.by.=name"]) == ("-2", "'=A1")


def test_the_released_csv_columns_keep_their_places(tmp_path, server):
    prompt = make_project(tmp_path, [{"text": "BUG", "label": "BUG"}], server)
    poncif_json("run", prompt)
    assert poncif("export", prompt, "-f", "csv").stdout.startswith(
        "prompt,version,model,id,sample,input,status,cause,text,label,expected,correct,duration,"
        "tokens_in,tokens_out,passed,"
    )


@pytest.mark.parametrize("kind", ["html", "md"])
def test_markup_in_answers_stays_text(awkward, kind):
    text = export(awkward, kind, "v1", "v2")
    page = Page(text) if kind == "html" else rendered(text)
    assert not page.named("script", "img", "em")
    assert all(link.startswith("#") for link in page.values("href"))
    for shown in (*AWKWARD[:2], AWKWARD[3], "<script>alert(2)</script>", "&amp; </style> ␛[31m␀"):
        assert shown in page.text
    assert "\x1b" not in text


def test_markdown_notifies_nobody(awkward):
    assert "@everyone" not in export(awkward, "md")


def test_junit_stays_well_formed(awkward):
    root = ElementTree.fromstring(export(awkward, "junit"))
    assert [element.text for element in root.iter("system-out")][:5] == AWKWARD[:5]


def test_junit_tells_failures_from_errors_and_cases_not_run(tickets):
    root = ElementTree.fromstring(export(tickets, "junit"))
    counts = {name: root.get(name) for name in ("tests", "failures", "errors", "skipped")}
    assert counts == {"tests": "7", "failures": "3", "errors": "1", "skipped": "1"}
    assert [failure.get("message") for failure in root.iter("failure")] == [
        "accuracy is 33%",
        "label: answered IDEA, expected BUG",
        "unparsed: empty",
    ]


@pytest.mark.parametrize("kind", ["html", "md"])
def test_a_classifiers_report_says_what_it_rests_on(tickets, kind):
    text = export(tickets, kind)
    words = (Page(text) if kind == "html" else rendered(text)).text
    assert "5 cases: 1 pass, 2 fail, 1 failed call, 1 not run" in words
    assert "33% (6–79%) 1/3" in words


def test_each_figure_in_the_page_leads_to_its_cases(tickets):
    page = Page(export(tickets, "html"))
    links = {link[1:] for link in page.values("href")}
    assert links <= set(page.values("id"))
    [confused] = (a["href"][1:] for a in page.named("a") if "answered IDEA" in a.get("title", ""))
    assert sum(confused in row.get("class", "").split() for row in page.named("tr")) == 1


def test_the_page_holds_its_own_pictures(tmp_path, server):
    prompt = make_project(tmp_path, [{"image": "a.png", "text": "a"}], server)
    Image.new("RGB", (900, 600), "red").save(tmp_path / "cases" / "a.png")
    poncif_json("run", prompt)
    page = Page(export(prompt, "html"))
    assert [source[:11] for source in page.values("src")] == ["data:image/"]
    assert not page.named("link", "script")


def test_markdown_for_many_long_answers_fits_in_a_pull_request(tmp_path, server):
    server.replies = [Reply("", "<*>" * 400)]
    prompt = make_project(tmp_path, [f"{at}{'&' * 500}" for at in range(200)], server)
    poncif_json("run", prompt)
    assert len(export(prompt, "md")) < 65_536


@pytest.mark.parametrize("kind", FORMATS)
def test_versions_with_no_answers_on_these_cases_export(awkward, tmp_path, kind):
    (tmp_path / "new.csv").write_text("text\nnever run\n")
    done = poncif("export", awkward, "v1", "v2", "-f", kind, "--cases", tmp_path / "new.csv")
    assert done.exit_code == 0
    assert "v2 lacks 1 answer" in done.stderr
    assert "nan" not in done.stdout.lower().split()


@pytest.mark.parametrize("kind", FORMATS)
def test_the_files_ending_chooses_the_format(awkward, tmp_path, server, kind):
    path = tmp_path / "out" / f"report{FORMATS[kind].endings[0]}"
    assert poncif("export", awkward, "--output", path).stdout == ""
    assert path.read_bytes().decode("utf-8-sig") == export(awkward, kind)
    assert len(server.requests) == 2 * len(AWKWARD)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cases/demo.csv", "This is the cases file"),
        ("prompts/demo.md", "This is the prompt file"),
        ("report.pdf", "Pass --format"),
        ("cases/demo.csv/report.md", "Cannot write this file: not a directory"),
    ],
)
def test_a_bad_output_is_refused_and_loses_nothing(tickets, tmp_path, name, words):
    own = [tickets, tmp_path / "cases" / "demo.csv"]
    before = [path.read_bytes() for path in own]
    done = poncif("export", tickets, "--output", tmp_path / name)
    assert done.exit_code == 2
    assert words in done.stderr
    assert [path.read_bytes() for path in own] == before
