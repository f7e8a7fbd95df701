"""Drafted cases that wait for a review, in a file that the user may edit."""

import json
from collections.abc import Sequence
from pathlib import Path

from poncif.errors import PoncifError
from poncif.improve.new_cases import NewCase
from poncif.project.files import read_text, write_text
from poncif.project.locations import name_in_runs
from poncif.project.project import Project


def waiting_path(project: Project) -> Path:
    """Not beside the cases, where `NAME.*` would take it for them."""
    return project.runs / f"{name_in_runs(project.path)}.drafts.jsonl"


def read_waiting(project: Project) -> list[NewCase]:
    path = waiting_path(project)
    lines = enumerate(read_text(path).split("\n") if path.exists() else (), 1)
    return [_draft(text, path, number) for number, text in lines if text.strip()]


def write_waiting(project: Project, drafts: Sequence[NewCase]) -> None:
    path = waiting_path(project)
    if drafts:
        write_text(path, "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in drafts))
    else:
        path.unlink(missing_ok=True)


def _draft(text: str, path: Path, line: int) -> NewCase:
    try:
        draft = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        draft = None
    if isinstance(draft, dict) and all(isinstance(cell, str) for cell in draft.values()):
        return draft
    message = "This line is not a JSON object of texts."
    raise PoncifError(message, hint="Mend it or delete it.", path=path, line=line)
