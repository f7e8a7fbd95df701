"""The job in pydantic-evals."""

import csv
import json
import os
import sys
from pathlib import Path

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator


class JsonScore(Evaluator):
    def evaluate(self, ctx):
        return json.loads(ctx.output)["score"]


if __name__ == "__main__" and "--help" not in sys.argv:
    agent = Agent(OpenAIChatModel("test"))

    async def review(text):
        return (await agent.run(os.environ["PROMPT"].replace("{{text}}", text))).output

    rows = csv.DictReader(Path("cases/job.csv").read_text().splitlines())
    cases = [Case(inputs=row["text"]) for row in rows]
    dataset = Dataset(name="job", cases=cases, evaluators=[JsonScore()])
    report = dataset.evaluate_sync(review, max_concurrency=8, progress=False)
    assert not report.failures, report.failures[0]
    print(report.averages())
