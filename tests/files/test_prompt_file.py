import codecs
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from poncif.project.flags import add_flag, dismiss, read_flags
from poncif.project.loader import load_project
from poncif.project.project import Flags
from support.cli import poncif
from support.messages_server import Reply

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"b": 1}}',
        "Above\n---\nkey: below\n---",
        "{single} {#hashtag} 100%} <b>&</b> \\n $HOME",
    ],
)
def test_a_prompts_own_text_is_sent_unchanged(folder, text):
    folder.write(f"{text}\n{{{{text}}}}")
    folder.run()
    assert folder.sent == [f"{text}\nhello"]


@pytest.mark.parametrize("body", ["{{text}}", "Classify."])
def test_a_value_is_never_a_template_and_no_label_is_sent(folder, body):
    texts = ["{% raw %}", "{{label}}"]
    folder.write(body, cases=[{"text": t, "label": "SECRET", "label_a": "SECRET"} for t in texts])
    folder.run()
    assert folder.sent == texts
    assert "SECRET" not in json.dumps(folder.bodies)


CASE = {"Customer Name": "Zoé", "lang": "fr", "n": "10", "l'été": "chaud", "note": ""}


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        ("{{Customer Name}}, {{ customer_name | upper }}", "Zoé, ZOÉ"),
        ("{{l'été}} n'est " + "pas " * 600, "chaud n'est " + ("pas " * 600).strip()),
        ('{% if lang == "fr" %}Salut{% else %}Hi{% endif %}', "Salut"),
        ("{% if n > 9 %}many{% endif %}{% if n < 9 %}few{% endif %}", "many"),
        ("{{lang}}{% if note %} ({{note}}){% endif %}", "fr"),
        ("{{lang}} {{ tone | default('dry') }}", "fr dry"),
        ('{"n": {{n}}, "a": {"b": {{n}}}} {{{lang}}}', '{"n": 10, "a": {"b": 10}} {fr}'),
        ("{% raw %}{{kept}}{% endraw %} {{lang}}", "{{kept}} fr"),
        ("{{ customer_name | tojson }}", '"Zoé"'),
    ],
)
def test_templates(folder, body, sent):
    folder.write(body, cases=[CASE])
    folder.run()
    assert folder.sent == [sent]


def test_a_prompts_legacy_encoding_is_named(folder):
    folder.write("Yanıtı Türkçe yaz ve değiştirme: {{text}}")
    folder.prompt.write_bytes(folder.prompt.read_text().encode("cp1254"))
    assert "demo.md: Read as Windows-1254" in folder.notices()
    assert folder.sent == ["Yanıtı Türkçe yaz ve değiştirme: hello"]


def test_with_no_placeholder_the_prompt_is_the_system_prompt(folder):
    folder.write("Be brief.", front="system: You are kind.")
    folder.run()
    assert folder.bodies[0]["messages"] == [
        {"role": "system", "content": "You are kind.\n\nBe brief."},
        {"role": "user", "content": "hello"},
    ]


def test_generation_keys_reach_the_model(folder):
    keys = "system: Speak {{lang}}.\ntemperature: 0,5\nmax_tokens: 99\neffort: Low\nrepeats: 2"
    folder.write(front=keys, cases=[{"text": "a", "lang": "fr"}])
    folder.run()
    body = folder.bodies[0]
    assert len(folder.bodies) == 2
    assert body["messages"][0]["content"] == "Speak fr."
    assert (body["temperature"], body["reasoning_effort"]) == (0.5, "low")
    assert body.get("max_tokens", body.get("max_completion_tokens")) == 99


def test_measuring_keys_rescore_with_no_call(folder):
    cases = [{"text": "<a>BUG</a> or IDEA", "label": "BUG"}, {"text": "x", "label": "IDEA"}]
    folder.write(front="task: generate", cases=cases)
    assert "accuracy" not in folder.run()["metrics"]
    keys = "labels: BUG, IDEA\nextract: '<a>(.*)</a>'\ntargets: accuracy ≥ 50 %\ntimeout: 30s"
    folder.write(front=keys + "\nsystem: null\nconcurrency: 2\nbudget: 10 calls", cases=cases)
    assert folder.run()["targets"] == [{"target": "accuracy ≥ 50 %", "value": 0.5, "met": True}]
    assert len(folder.bodies) == 2


def test_a_judge_may_be_a_rubric_alone(folder):
    folder.write(front="judge: Funny.")
    (judge,) = load_project(folder.prompt).judges
    assert (judge.rubric, judge.generation.model, judge.scale) == ("Funny.", "openai:test", (1, 5))


# The model and its address take lines 2 and 3.
@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("temprature: 1", "line 4: Unknown key 'temprature'. Did you mean 'temperature'?"),
        ("judge:\n  rubrik: x", "line 5: Unknown key 'rubrik'. Did you mean 'rubric'?"),
        ("repeats: 1\nrepeats: 2", "line 5: The key 'repeats' is written twice"),
        ("temperature: hot", "line 4: 'temperature' must be a number"),
        ("temperature: 3", "line 4: 'temperature' must be less than or equal to 2"),
        ("repeats: 0", "line 4: 'repeats' must be greater"),
        ("task: sort", "line 4: 'task' must be 'classify', 'multilabel'"),
        ("task: classify", "line 4: A classification needs labels"),
        ("system: Rule: be kind", "line 4: Invalid YAML"),
        ("system: {{text}}", "Put quotes around"),
        ("system: '{{txt}}'", "line 4: The placeholder {{txt}}"),
        ("fields:\n\ta: text", "line 5: Invalid YAML"),
        ("fields:\n  a: txet", "line 5: The field 'a' has an unknown type, 'txet'. Did you"),
        ("fields:\n  a: number 10..1", "line 5: Cannot read the range"),
        ("targets:\n  - cases > 1\n  - short", "line 6: Cannot read the target 'short'"),
        ("targets:\n  - falback_rate < 5%", "Did you mean 'fallback_rate'?"),
        ("targets:\n  - cases > 1,000", "line 5: '1,000' can be read in two ways"),
        ("labels: [Non urgent, non-urgent]", "line 4: The labels 'Non urgent' and"),
        ("extract: '('", "line 4: Invalid regular expression"),
        ("budget: lots", "line 4: Cannot read the budget"),
        ("cases: ../cases/dmeo.csv", "line 4: The cases '../cases/dmeo.csv' do not exist. Did"),
        ("prefill: x", "line 4: openai:test cannot honour 'prefill'"),
        ("images: [txet]", "Did you mean 'text'?"),
        ("checks:\n  a: {}", "line 5: The check 'a' needs one test"),
        ("checks:\n  a: {python: no.py:f}", "line 5: no.py: No such file"),
    ],
)
def test_a_bad_key_is_refused_with_its_line(folder, front, message):
    folder.write(front=front)
    assert message in folder.refusal()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("\nA\n{{txet}}", "demo.md, line 7: The placeholder {{txet}} is not a column"),
        ("{{txet}}", "Did you mean 'text'?"),
        ("{% if false %}{{txet}}{% endif %}", "{{txet}}"),
        ("{{text}} {{label}}", "would show the model the expected label"),
        ("{{text}}\n{% if text %}", "Template error"),
        ('{{text}}\n{{"a": 1}}', "line 6: Template error"),
        ("", "The prompt is empty"),
    ],
)
def test_a_bad_template_is_refused_before_any_call(folder, body, message):
    folder.write(body, cases=[{"text": "a", "label": "A"}])
    assert message in folder.refusal()


def test_unclosed_front_matter_is_not_sent_as_the_prompt(folder):
    folder.prompt.write_text("---\nmodel: local\nHello {{text}}\n")
    assert "line 1: The front matter is not closed" in folder.refusal()


@pytest.mark.parametrize(
    ("body", "front", "notice"),
    [
        ("Echo {text}", "", "A placeholder is written {{text}}"),
        ("{{text}}", "targets: [fallback_rate < 5]", "Did you mean 5%?"),
    ],
)
def test_a_likely_slip_gets_a_notice(folder, body, front, notice):
    folder.write(body, front)
    assert notice in folder.notices()


def test_a_key_that_another_model_cannot_honour_is_dropped(folder, server):
    folder.prompt.write_text("---\nmodel: local\nprefill: Hi\n---\n{{text}}")
    notices = folder.notices("--model", "openai:test", "--base-url", f"{server.url}/v1")
    assert "cannot honour 'prefill', so it is dropped" in notices
    assert folder.sent == ["hello"]


SAVED = {
    "mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "blank first line": lambda text: f"\n{text}".encode(),
    "no-break spaces": lambda text: text.replace("system: ", "system\xa0:\xa0").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_a_prompt_is_saved_it_is_the_same_version(folder, way):
    folder.write("Écris…\n{{text}}", front="system: Sois brève.")
    folder.run()
    folder.prompt.write_bytes(SAVED[way](folder.prompt.read_text(encoding="utf-8")))
    assert (folder.run()["version"], len(folder.bodies)) == (1, 1)


def test_the_store_is_beside_the_prompts_folder_or_else_the_prompt(folder):
    folder.run()
    moved = folder.prompt.rename(folder.path / "cases" / "demo.md")
    assert poncif("run", moved).exit_code == 0
    assert (folder.path / "runs").is_dir()
    assert (folder.path / "cases" / "runs").is_dir()


def test_a_flags_file_keeps_its_comments_and_encoding(tmp_path):
    path = tmp_path / "p.cliches"
    path.write_bytes("# à éviter\r\n\r\nC'est … de\r\n".encode("cp1252"))
    assert not add_flag(path, "c’est … de")
    assert dismiss(path, "déjà vu")
    assert path.read_bytes() == "# à éviter\r\n\r\nC'est … de\r\n! déjà vu\r\n".encode("cp1252")
    assert read_flags(path) == Flags(("C'est … de",), ("déjà vu",))


def test_the_published_schema_is_current():
    published = json.loads((DOCS / "front-matter.schema.json").read_text(encoding="utf-8"))
    printed = json.loads(poncif("schema").stdout)
    assert printed == published, "run: poncif schema > docs/front-matter.schema.json"


def test_the_reference_lists_every_key():
    page = (DOCS / "prompt-file.md").read_text(encoding="utf-8")
    keys = json.loads(poncif("schema").stdout)["properties"]
    assert set(keys) <= set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE))


def test_the_references_example_runs_as_written(folder, server):
    page = (DOCS / "prompt-file.md").read_text(encoding="utf-8")
    folder.prompt.write_text(page.split("```")[1].removeprefix("markdown\n"), encoding="utf-8")
    Image.new("RGB", (8, 8)).save(folder.path / "cases" / "a.png")
    folder.use_cases("photos.csv", "photo,lang\na.png,fr\na.png,en\n")
    server.replies = [
        Reply("Say tu", '{"standard": "Quel cadrage.", "score": 3}'),
        Reply("in en", '{"standard": "Sorry, no.", "score": 7}'),
    ]
    report = folder.run("--model", "openai:test", "--base-url", f"{server.url}/v1")
    assert [target["met"] for target in report["targets"]] == [True, True]
    assert (report["metrics"]["score.variance"], report["metrics"]["check.no_apology"]) == (4, 0.5)
