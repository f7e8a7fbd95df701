"""`poncif improve` and gepa with a real model and a real writer, measured on other cases.

    python benchmarks/improve.py MODEL WRITER [--seeds N] [--only WORD] [--folder FOLDER]

Both are named as in a prompt file. For llama.cpp, write `openai:NAME` and set OPENAI_BASE_URL.
Each result is saved in FOLDER, so a second launch goes on. The gepa rows need that package on the
path; the classifier needs ../shared/data.
"""

import argparse
import asyncio
import importlib.util
import itertools
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from poncif.engine.events import ignore
from poncif.engine.meter import Meter
from poncif.engine.run import RunOptions
from poncif.engine.workspace import Workspace
from poncif.improve.bench import split_for
from poncif.improve.loop import improve
from poncif.improve.records import ImproveOptions
from poncif.improve.split import split_cases
from poncif.improve.writer import Form, Writer
from poncif.project.project import Overrides
from poncif.rewriting.insertion import as_literal

ROOT = Path(__file__).resolve().parents[1]
CLINC = ROOT.parent / "shared" / "data" / "classification" / "clinc-lists.csv"
ROUNDS, SEEN, UNSEEN = 2, 24, 36
LONGEST = 60
MEASURED = {}
FRONTS = {
    "clinc": "temperature: 0\nmax_tokens: 24",
    "taglines": f"max_tokens: 48\ntargets: [text.length.mean < {LONGEST}, cliche_share < 20%]",
}
CUES = {"clinc": "Message: {{text}}\nLabel:", "taglines": "Product: {{text}}"}
TAGLINE = """\
Write a one-line marketing tagline for the product.
For example: Experience the perfect blend of comfort and style with our sofa."""
# Model-written.
NEW_PRODUCTS = """garden hose, stapler, ski goggles, rice cooker, pepper mill, fountain pen, tuba,
smoke alarm, cat litter, chess set, ironing board, ukulele, shaving cream, paint roller, doormat,
bird feeder, laundry basket, ice cream scoop, snow shovel, wall clock, picnic blanket, kayak,
sewing machine, tape measure, hot sauce, baby monitor, nail clippers, telescope, door lock, kite"""


class Task:
    """A workspace on the cases that a tool may use, and others to measure its prompt on."""

    def __init__(self, name, folder, asked, seed):
        self.name, self.seed, self.writer = name, seed, asked.writer
        (prompt := folder / "task.md").write_text(self.source(TAGLINE))
        cases = CLINC if name == "clinc" else ROOT / "cases" / "taglines.csv"
        overrides = Overrides(cases, asked.model)
        self.workspace = Workspace(prompt, overrides)
        project, self.instruction = self.workspace.project, TAGLINE
        if name == "clinc":
            labels = ", ".join(sorted(project.labels))
            self.instruction = (
                f"Classify the message as one of: {labels}.\nAnswer with the label only."
            )
            split = split_cases(project.cases, seed)
            seen, self.unseen = split.search[:SEEN], split.held_out[:UNSEEN]
        else:
            seen, names = project.cases[:SEEN], [name.strip() for name in NEW_PRODUCTS.split(",")]
            self.unseen = [
                replace(seen[0], id=one, key=one, text=one, inputs={"text": one}) for one in names
            ]
        self.workspace.project = replace(
            self.workspace.load(self.source(self.instruction)), cases=seen
        )

    def source(self, instruction):
        head = f"---\ntimeout: 1200\n{FRONTS[self.name]}\n---\n"
        return f"{head}{as_literal(instruction)}\n\n{CUES[self.name]}\n"

    async def measure(self, source, cases, meter):
        sheet = self.workspace.live_sheet(self.workspace.load(source), cases)
        await self.workspace.run(sheet, RunOptions(meter=meter, keep_draft=True)).execute()
        return sheet.report()


def with_poncif(runner, task):
    options = ImproveOptions(task.writer, ROUNDS, seed=task.seed)
    document = runner.run(improve(task.workspace, options)).document()
    return document | {"source": document["leader"]["source"]}


def with_gepa(runner, task):
    """Its defaults, with as many rounds. It trains on the search cases, validates on the rest."""
    import gepa

    meter, workspace = Meter(), task.workspace
    split = split_for(workspace.project, ImproveOptions(seed=task.seed))
    writer, asked = Writer(workspace, task.writer, meter, ignore), []

    def feedback(result):
        """gepa needs a score for each answer, which a share of clichés is not."""
        if result.case.expected:
            return float(not result.fails), f"The correct answer is '{result.case.expected[0]}'."
        is_short, is_fresh = len(result.text) < LONGEST, "perfect" not in result.text.lower()
        said = f"It must be under {LONGEST} characters, and avoid the cliché 'perfect'."
        return (is_short + is_fresh) / 2 if result.status == "ok" else 0.0, said

    def evaluate(batch, candidate, capture_traces=False):
        cases = list({case.key: case for case in batch}.values())
        report = runner.run(task.measure(task.source(candidate["instruction"]), cases, meter))
        by_key = {result.case.key: result for result in report.results}
        results = [by_key[case.key] for case in batch]
        answers, scores = [r.text for r in results], [feedback(r)[0] for r in results]
        return gepa.EvaluationBatch(answers, scores, results if capture_traces else None)

    def record(result):
        said = "Score {:g}. {}".format(*feedback(result))
        return {"Inputs": result.case.text, "Generated Outputs": result.text, "Feedback": said}

    def reflect(text):
        asked.append(text)
        return runner.run(writer.ask("", text, Form(0, "", "")))

    result = gepa.optimize(
        seed_candidate={"instruction": task.instruction},
        trainset=list(split.search),
        valset=list(split.held_out),
        adapter=SimpleNamespace(
            evaluate=evaluate,
            make_reflective_dataset=lambda candidate, batch, parts: {
                "instruction": [record(result) for result in batch.trajectories]
            },
            propose_new_texts=None,
        ),
        reflection_lm=reflect,
        max_metric_calls=10 * len(split.used),
        stop_callbacks=lambda state: len(asked) >= ROUNDS,
        logger=SimpleNamespace(log=lambda message: None),
        seed=task.seed,
    )
    return {"source": task.source(result.best_candidate["instruction"]), "calls": meter.calls}


def trial(name, tool, asked, seed):
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        task = Task(name, Path(folder), asked, seed)
        try:
            outcome = {"poncif": with_poncif, "gepa": with_gepa}[tool](runner, task)
            sides = {"before": task.source(task.instruction), "after": outcome["source"]}
            for side, source in sides.items():
                # Both tools start from the same answers.
                if (key := (seed, source)) not in MEASURED:
                    MEASURED[key] = runner.run(task.measure(source, task.unseen, Meter()))
                report = MEASURED[key]
                names = [*(report.targeted or ["accuracy"]), "fallback_rate"]
                outcome[side] = {name: report.metrics[name].written for name in names}
                outcome[f"answers {side}"] = [result.text for result in report.results[:5]]
        finally:
            runner.run(task.workspace.close())
    return outcome


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("model", "writer"):
        parser.add_argument(name)
    parser.add_argument("--folder", type=Path, default=ROOT / "runs" / "improve-benchmark")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--only", default="", help="part of a name such as clinc-gepa")
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    tasks = [task for task in FRONTS if task != "clinc" or CLINC.exists()]
    tools = [tool for tool in ("poncif", "gepa") if importlib.util.find_spec(tool)]
    for seed, task, tool in itertools.product(range(asked.seeds), tasks, tools):
        if asked.only in (name := f"{task}-{tool}-{seed}"):
            if not (saved := asked.folder / f"{name}.json").exists():
                saved.write_text(json.dumps(trial(task, tool, asked, seed), indent=1))
            got = json.loads(saved.read_text())
            moves = (f"{key} {old} → {got['after'][key]}" for key, old in got["before"].items())
            print(f"{name} | {', '.join(moves)} | {got['calls']} calls", flush=True)


if __name__ == "__main__":
    main()
