"""The job in inspect-ai."""

import json
import os

import inspect_ai
from inspect_ai.dataset import FieldSpec, csv_dataset
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import generate, prompt_template


@scorer(metrics=[mean()])
def json_score():
    async def score(state, target):
        return Score(value=json.loads(state.output.completion)["score"])

    return score


if __name__ == "__main__":
    task = inspect_ai.Task(
        dataset=csv_dataset("cases/job.csv", FieldSpec(input="text")),
        solver=[prompt_template(os.environ["PROMPT"].replace("{{text}}", "{prompt}")), generate()],
        scorer=json_score(),
    )
    [log] = inspect_ai.eval(task, "openai-api/openai/test", max_connections=8, display="none")
    assert log.status == "success", log.error
