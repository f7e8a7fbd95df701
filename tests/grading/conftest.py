import json

import pytest

from support.cli import write_cases, write_prompt
from support.scripted import ScriptedServer


@pytest.fixture
def models():
    with ScriptedServer() as server:
        yield server


@pytest.fixture
def project(tmp_path, models):
    """Writes a prompt and its cases. A row's `says` is left out of the file, and is its answer."""

    def write(rows, *, body="Answer.", front="", suffix="jsonl"):
        rows = [dict(row) for row in rows]
        answers = {str(next(iter(row.values()))): row.pop("says", "…") for row in rows}
        models.model = lambda text: next(
            (said for key, said in answers.items() if key in text), "?"
        )
        cases = tmp_path / f"demo.{suffix}"
        if suffix == "csv":
            write_cases(cases, rows)
        else:
            cases.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        write_prompt(tmp_path / "demo.md", body, models, f"cases: {cases.name}\n{front}")
        return tmp_path / "demo.md"

    return write
