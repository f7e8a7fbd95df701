import pytest

from support.cli import poncif, poncif_json


def verdicts(report, name="check.c"):
    return [result["scores"].get(name, {}).get("passed") for result in report["results"]]


@pytest.mark.parametrize(
    ("check", "must", "says", "passed"),
    [
        ('contains: "{{must}}"', "refund", "A Refund is due", True),
        ('contains: "{{must}}"', "refund", "No {{must}}", False),
        ('contains: "{{must}}"', "", "anything", None),
        ('contains: "{{must}}"', '["a cat", "a dog"]', "a cat", False),
        ('contains: "{{must}}"', '["a cat", "a dog"]', "a dog, a cat", True),
        ('contains: "order {{must}}"', "12", "Order 12 is late", True),
        ('contains_any: "{{must}}"', '["a cat", "a dog"]', "a cat", True),
        ("contains_any: [fox, 7]", "", "a cat", False),
        ("contains: [sorry, regret], not: true", "", "Sorry!", False),
        ('equals: "{{must}}"', "8", " 8\n", True),
        ('equals: "{{must}}"', "8", "It has 8", False),
        ('equals: "{{must}}", field: tags', '["a", "b"]', '{"tags": ["a"]}', False),
        ('regex: "^{{must}}!"', "1+1", "1+1!", True),
        ('regex: "{{must}}"', "^a+$", "aaa", True),
        ('contains: "{{", not: true', "", "Dear {{name}}", False),
        ('contains: "{% raw %}{{name}}{% endraw %}"', "", "Dear {{name}}", True),
        ('contains: "I can\'t"', "", "I can’t", True),
        ("contains: café", "", '{"place": "caf\\u00e9"}', True),
    ],
)
def test_a_check_is_filled_in_from_its_case(project, check, must, says, passed):
    rows = [{"text": "t1", "must": must, "says": says}]
    prompt = project(rows, body="{{text}}", front=f"checks:\n  c: {{{check}}}", suffix="csv")
    assert verdicts(poncif_json("run", prompt)) == [passed]


def test_an_unknown_column_gives_its_line_and_the_fix(project, models):
    front = 'checks:\n  c:\n    contains: "{{mst}}"'
    done = poncif("run", project([{"text": "t1", "must": "a"}], front=front))
    assert done.exit_code == 2 and not models.requests
    assert "line 7" in done.output and "Did you mean 'must'?" in done.output


def test_a_python_check_sees_expected_and_its_neighbours_need_consent(project, tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "sizes.py").write_text(
        "from .units import ONE\nsize = lambda t: len(t) * ONE"
    )
    (tmp_path / "tools" / "units.py").write_text("ONE = 1")
    (tmp_path / "checks.py").write_text(
        "def c(text, expected):\n    import tools.sizes\n"
        "    return tools.sizes.size(text) == len(expected)"
    )
    rows = [{"text": "t1", "gold": "abc", "says": "xyz"}, {"text": "t2", "gold": "a", "says": "xy"}]
    prompt = project(rows, front="checks:\n  c: {python: 'checks.py:c'}")
    assert verdicts(poncif_json("run", prompt, "--allow")) == [True, False]

    from poncif.project.loader import load_project
    from poncif.project.trust import allow

    allow(prompt, load_project(prompt).pending)
    assert not load_project(prompt).pending
    (tmp_path / "tools" / "units.py").write_text("ONE = 2")
    assert "units.py" in load_project(prompt).pending[0].description


def test_promptfoos_assertions_are_checks_for_their_case(project, models):
    cells = [
        "contains: Bug",
        "icontains:bug",
        "not-contains: Bug",
        "contains-all:A,Bug",
        "A Bug",
        "",
    ]
    cells += ["contains: bug", "is-json"]
    rows = [
        {"text": f"t{n}", "label": "Bug", "__expected": cell, "says": "A Bug"}
        for n, cell in enumerate(cells)
    ]
    report = poncif_json("run", project(rows, suffix="csv"))
    assert verdicts(report, "check.expected") == [True, True, False, True, True, None, False, False]
    assert list(report["confusion"]) == ["Bug"]
    assert "contains" not in "".join(models.sent_to("test"))


@pytest.mark.parametrize("cell", ["llm-rubric: Is kind", "similar(0.8): Hi", "file://grade.py"])
def test_an_assertion_that_cannot_run_is_named(project, models, tmp_path, cell):
    (tmp_path / "grade.py").write_text("pass")
    done = poncif("run", project([{"text": "t1", "__expected": cell}], suffix="csv"))
    assert done.exit_code == 2 and not models.requests
    assert "demo.csv, line 2" in done.output and "cannot run the assertion" in done.output


def test_either_of_two_expected_values_satisfies_a_check(project):
    rows = [{"text": "t1", "expected": "Rome|Roma", "says": "Roma"}]
    prompt = project(rows, front='checks:\n  c: {contains: "{{expected}}"}')
    assert verdicts(poncif_json("run", prompt)) == [True]


def test_promptfoos_assert_lists_are_checks_too(project, models):
    asserts = [{"type": "icontains-all", "value": ["a", "Z"], "weight": 2}]
    rows = [{"vars": {"q": text}, "provider": "x", "assert": asserts} for text in ("az", "ab")]
    prompt = project(rows, body="{{q}}")
    models.model = lambda text: text
    assert verdicts(poncif_json("run", prompt), "check.expected1") == [True, False]


@pytest.mark.parametrize(
    "more",
    [
        {"assert": [{"type": "llm-rubric", "value": "Kind"}]},
        {"assert": [{"type": "similar", "value": "Hi", "threshold": 0.8}]},
        {"assert": [{"type": "python", "value": "file://grade.py"}]},
        {"assert": [{"type": "not-contains", "value": "{{q}}"}]},
        {"assert": [{"type": "is-json", "value": {"required": ["a"]}}]},
        {"assert": [{"type": "contains-any", "value": ["a, b"]}]},
        {"assert": [{"type": "equals", "value": "a", "transform": "output[0]"}]},
        {"assert": [{"type": "equals", "value": "a"}], "options": {"transform": "output[0]"}},
        {"assert": [{"$ref": "#/assertionTemplates/kind"}]},
    ],
)
def test_no_assertion_of_a_list_is_skipped(project, models, more):
    done = poncif("run", project([{"vars": {"q": "a"}}, {"vars": {"q": "b"}} | more], body="{{q}}"))
    assert done.exit_code == 2 and not models.requests
    assert "demo.jsonl, line 2" in done.output and "cannot run" in done.output


def test_default_assertions_hold_for_every_test(project, models):
    prompt = project([{"q": "a"}], body="{{q}}", suffix="yaml")
    models.model = lambda text: text
    config = (
        "defaultTest:\n  assert: [{type: %s, value: a}]\ntests:\n- vars: {q: a}\n- vars: {q: b}"
    )
    prompt.with_suffix(".yaml").write_text(config % "equals")
    assert verdicts(poncif_json("run", prompt), "check.expected1") == [True, False]
    prompt.with_suffix(".yaml").write_text(config % "llm-rubric")
    assert "In 'defaultTest': poncif cannot run" in poncif("run", prompt).output
