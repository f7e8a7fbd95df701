"""`poncif run` on several prompts and models."""

import pytest

from support.cli import make_project, poncif, poncif_json, write_cases, write_prompt
from support.priced_models import MODELS, PRICES, Models
from support.scripted import CLASSIFY, CUE, tickets


@pytest.fixture
def models():
    with Models() as running:
        yield running


def project(folder, server, count=120, front=""):
    return make_project(folder, tickets(count), server, body=CLASSIFY + CUE, front=front)


def standings(grid):
    return [entry["standing"] for entry in grid["models"]]


def test_the_cheapest_that_is_no_worse_is_named(tmp_path, models):
    models.misses = {"small": lambda number: number % 5 == 0}
    prompt = project(tmp_path, models)
    found = poncif_json("run", prompt, *MODELS)
    assert [(run["model"], run["version"]) for run in found["runs"]] == [
        ("openai:big", 1),
        ("openai:mid", 2),
        ("openai:small", 3),
    ]
    [grid] = found["grids"]
    assert (grid["cheapest"], standings(grid)) == ("openai:mid", ["no worse", "no worse", "worse"])
    assert [entry["cost_per_1000"] for entry in grid["models"]] == pytest.approx([10, 4, 1])
    table = " ".join(poncif("run", prompt, *MODELS).stdout.split())
    for words in ("80% (72–86%)", "$4.00", "p95", "at most 5 points", "openai:mid is the cheapest"):
        assert words in table
    assert (len(models.requests), poncif_json("show", prompt)["model"]) == (360, "openai:big")


def test_few_cases_cannot_tell_even_when_the_cheap_model_leads(tmp_path, models):
    models.misses = {"big": lambda number: number == 0, "mid": lambda number: number == 0}
    [grid] = poncif_json("run", project(tmp_path, models, 12), *MODELS)["grids"]
    assert grid["cheapest"] is None
    assert "can't tell" in grid["conclusion"]


def test_a_class_that_collapses_is_worse_whatever_the_average(tmp_path, models):
    rows = tickets(900)
    rows = [row for at, row in enumerate(rows) if row["label"] != "BUG" or at < 30]
    prompt = make_project(tmp_path, rows, models, body=CLASSIFY + CUE)
    models.misses = {"small": lambda number: number % 3 == 0}
    [grid] = poncif_json("run", prompt, *MODELS[:2], *MODELS[4:])["grids"]
    assert grid["cheapest"] == "openai:big"


def test_nothing_is_claimed_without_a_measure_of_quality(tmp_path, server):
    prompt = make_project(tmp_path, [f"words of case {n}" for n in range(100)], server)
    [grid] = poncif_json("run", prompt, *MODELS[:4])["grids"]
    assert (grid["cheapest"], standings(grid)) == (None, ["can't tell"] * 2)
    assert "nothing measures quality" in grid["conclusion"]


@pytest.mark.parametrize(("budget", "most"), [("25 calls", 25), ("0.1", None)])
def test_one_budget_holds_for_all(tmp_path, models, budget, most):
    models.delay = 0.01
    found = poncif_json("run", project(tmp_path, models), *MODELS, "--budget", budget, status=3)
    spent = sum(PRICES[request.body["model"]] for request in models.requests)
    assert len(models.requests) == most if most else 0.09 <= spent <= 0.1 + 1e-9
    assert found["grids"][0]["cheapest"] is None


def test_a_server_gets_no_more_calls_at_once_than_one_run_makes(tmp_path, models):
    models.delay = 0.03
    poncif_json("run", project(tmp_path, models, 9), *MODELS, "--concurrency", 3)
    assert (models.peak, len(models.requests)) == (3, 27)


def test_each_model_may_have_its_own_server(tmp_path, models):
    prompt = project(tmp_path, None, 6)
    with Models() as second:
        urls = ["--base-url", f"{models.url}/v1", "--base-url", f"{second.url}/v1"]
        poncif_json("run", prompt, *MODELS[:4], *urls)
        assert {request.body["model"] for request in second.requests} == {"mid"}
        assert poncif("run", prompt, *MODELS, *urls).exit_code == 2
        [grid] = poncif_json("run", prompt, *MODELS[:2], *urls)["grids"]
        assert len({entry["model"] for entry in grid["models"]}) == 2


def test_a_folder_runs_its_prompts_and_exits_with_the_worst(tmp_path, models):
    models.misses = {"big": lambda number: number == 1}
    folder = project(tmp_path, models, 6).parent
    write_prompt(folder / "strict.md", CLASSIFY + CUE, models, "targets: accuracy >= 100%")
    write_cases(tmp_path / "cases" / "strict.csv", tickets(6))
    (folder / "README.md").write_text("About these prompts")
    (folder / "notes.md").write_text("No cases, and no keys")
    found = poncif_json("run", folder, "--model", "openai:big", status=1)
    assert [(run["prompt"], run["exit_status"]) for run in found["runs"]] == [
        ("demo", 0),
        ("strict", 1),
    ]
    assert "notes.md" in found["runs"][0]["notices"][0]
    assert len(models.requests) == 6
    page = poncif("run", folder, "--model", "openai:big", "--markdown").stdout
    assert "✗ strict: Missed: accuracy >= 100%." in page
    assert "accuracy >= 100% (83%)" in poncif("run", folder, "--model", "openai:big").stdout


def test_a_faulty_prompt_stops_all_before_any_call(tmp_path, models):
    folder = project(tmp_path, models, 6).parent
    write_prompt(folder / "lost.md", "{{text}}", models)
    done = poncif("run", folder)
    assert (done.exit_code, len(models.requests)) == (2, 0)
    assert "lost.md" in done.stderr


def test_a_model_that_cannot_start_does_not_stop_the_others(tmp_path, models):
    prompt = project(tmp_path, models)
    found = poncif_json("run", prompt, *MODELS[:4], "--model", "cmd:no-such-program", status=2)
    assert standings(found["grids"][0]) == ["no worse", "no worse", "left out"]
    assert "Cannot find the program" in " ".join(found["runs"][2]["notices"])


def test_one_model_named_twice_is_one_run(tmp_path, models):
    assert "runs" not in poncif_json("run", project(tmp_path, models, 3), *MODELS[:2], *MODELS[:2])
