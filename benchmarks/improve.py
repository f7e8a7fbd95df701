"""`poncif improve` on the local model: held-out results before and after, beside gepa's.

    python benchmarks/improve.py [FOLDER] [--seeds N] [--only WORD]

It takes half an hour of one core. Each result is saved in FOLDER, so a second launch goes on.
The gepa rows need that package on the path; the classifiers need ../shared/data.
"""

import argparse
import asyncio
import importlib.util
import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

from poncif.engine.caller import Call, Caller
from poncif.engine.meter import Meter
from poncif.engine.run import RunOptions
from poncif.engine.workspace import Workspace
from poncif.improve.loop import improve
from poncif.improve.records import ImproveOptions
from poncif.improve.split import split_cases
from poncif.project.project import Budget, Overrides
from poncif.records import Generation, Request
from poncif.rewriting.insertion import as_literal

ROOT = Path(__file__).resolve().parents[1]
SETS = ROOT.parent / "shared" / "data" / "classification"
BUDGET = 400
PLAN = (
    ("clinc-lists", "poncif", BUDGET),
    ("taglines", "poncif", BUDGET),
    ("clinc-lists", "gepa", BUDGET),
    ("banking77-transfers", "poncif", BUDGET),
    ("clinc-lists", "poncif", BUDGET // 2),
)
FRONT = "---\nmodel: local\ntemperature: 0\nmax_tokens: 24\n---\n"
CUE = "\n\nMessage: {{text}}\nLabel:\n"
REFLECTION = Generation("local", max_tokens=300)
# Model-written. The loop never sees them: the example's own 30 cases are too few to spare any.
NEW_PRODUCTS = """garden hose, stapler, ski goggles, rice cooker, pepper mill, fountain pen, tuba,
smoke alarm, cat litter, chess set, ironing board, ukulele, shaving cream, paint roller, doormat,
bird feeder, laundry basket, ice cream scoop, snow shovel, wall clock, picnic blanket, kayak,
sewing machine, tape measure, hot sauce, baby monitor, nail clippers, telescope, door lock, kite"""


def instruction(workspace):
    labels = ", ".join(sorted(workspace.project.labels))
    return f"Classify the message as one of: {labels}.\nAnswer with the label only."


def open_task(task, folder, budget):
    prompt = folder / f"{task}.md"
    if task == "taglines":
        shutil.copy(ROOT / "prompts" / "taglines.md", prompt)
    else:
        prompt.write_text(FRONT + CUE)
    cases = (ROOT / "cases" if task == "taglines" else SETS) / f"{task}.csv"
    workspace = Workspace(prompt, Overrides(cases=cases, budget=Budget(budget, "calls")))
    if task != "taglines":
        workspace.project = workspace.load(FRONT + instruction(workspace) + CUE)
    return workspace


def held_out(workspace, seed):
    cases = workspace.project.cases
    if workspace.project.task == "classify":
        return split_cases(cases, seed).held_out
    names = [name.strip() for name in NEW_PRODUCTS.split(",")]
    assert not any(name in case.text for name in names for case in cases)
    return [
        replace(cases[0], id=name, key=name, text=name, inputs={"text": name}) for name in names
    ]


async def measure(workspace, source, cases, meter):
    sheet = workspace.live_sheet(workspace.load(source), cases)
    await workspace.run(sheet, RunOptions(meter=meter, keep_draft=True)).execute()
    return sheet.report()


def with_poncif(runner, workspace, seed):
    summary = runner.run(improve(workspace, ImproveOptions(seed=seed)))
    return summary.document()


def with_gepa(runner, workspace, seed):
    """Its defaults, on the same split, with labels read as poncif reads them."""
    import gepa

    meter, project = Meter(), workspace.project
    split = split_cases(project.cases, seed)

    def source_of(candidate):
        return FRONT + as_literal(candidate["instruction"]) + CUE

    def evaluate(batch, candidate, capture_traces=False):
        cases = list({case.key: case for case in batch}.values())
        report = runner.run(measure(workspace, source_of(candidate), cases, meter))
        by_key = {result.case.key: result for result in report.results}
        results = [by_key[case.key] for case in batch]
        scores = [float(result.label in result.case.expected) for result in results]
        answers = [result.answer.text for result in results]
        return gepa.EvaluationBatch(answers, scores, results if capture_traces else None)

    def feedback(result):
        verdict = "correct" if result.label in result.case.expected else "incorrect"
        return {
            "Inputs": result.case.text,
            "Generated Outputs": result.answer.text,
            "Feedback": f"This is {verdict}. The correct answer is '{result.case.expected[0]}'.",
        }

    async def reflect(text):
        answers, backend = [], await workspace.backends.get(project.connection)
        call = Call(Request.single("", (text,), REFLECTION), answers.append)
        await Caller(backend, project.connection, project.timeout, meter, print).call_all([call])
        return answers[0].text

    result = gepa.optimize(
        seed_candidate={"instruction": instruction(workspace)},
        trainset=list(split.tuning),
        valset=list(split.unseen),
        adapter=SimpleNamespace(
            evaluate=evaluate,
            make_reflective_dataset=lambda candidate, batch, parts: {
                "instruction": [feedback(result) for result in batch.trajectories]
            },
            propose_new_texts=None,
        ),
        reflection_lm=lambda text: runner.run(reflect(text)),
        max_metric_calls=int(project.budget.amount),
        logger=SimpleNamespace(log=lambda message: None),
        seed=seed,
    )
    return {"source": source_of(result.best_candidate), "calls": meter.calls, "stopped": "budget"}


def trial(task, tool, budget, seed):
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        workspace = open_task(task, Path(folder), budget)
        # A shared machine must not turn a slow answer into a failed one.
        lines = {**workspace.project.key_lines, "timeout": 0}
        workspace.project = replace(workspace.project, timeout=3600, key_lines=lines)
        try:
            outcome = {"poncif": with_poncif, "gepa": with_gepa}[tool](runner, workspace, seed)
            cases = held_out(workspace, seed)
            for side, source in ("before", workspace.project.source), ("after", outcome["source"]):
                report = runner.run(measure(workspace, source, cases, Meter()))
                names = [status.target.metric for status in report.targets] or ["accuracy"]
                outcome[side] = {name: report.value(name) for name in names}
                outcome[f"errors {side}"] = report.count("error")
        finally:
            runner.run(workspace.close())
    return outcome


def rows(task, tool, budget, outcomes):
    for name in outcomes[0]["before"]:
        form = ".0f" if "length" in name else ".0%"
        pairs = [(outcome["before"][name], outcome["after"][name]) for outcome in outcomes]
        seeds = ", ".join(f"{before:{form}} → {after:{form}}" for before, after in pairs)
        change = fmean(after - before for before, after in pairs)
        calls = ", ".join(str(outcome["calls"]) for outcome in outcomes)
        yield f"| {task} | {tool} | {budget} | {name} | {seeds} | {change:+{form}} | {calls} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "runs" / "improve-benchmark")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", default="", help="part of a name such as clinc-lists-gepa-400")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    print("| Task | Tool | Budget | Metric | Held out, for each seed | Mean change | Calls |")
    print("|---|---|---|---|---|---|---|")
    for task, tool, budget in PLAN:
        name = f"{task}-{tool}-{budget}"
        has_data = task == "taglines" or SETS.is_dir()
        if arguments.only not in name or not (has_data and importlib.util.find_spec(tool)):
            continue
        outcomes = []
        for seed in range(arguments.seeds):
            saved = arguments.folder / f"{name}-{seed}.json"
            if not saved.exists():
                saved.write_text(json.dumps(trial(task, tool, budget, seed), indent=1))
            outcomes.append(json.loads(saved.read_text()))
        print("\n".join(rows(task, tool, budget, outcomes)), flush=True)


if __name__ == "__main__":
    main()
