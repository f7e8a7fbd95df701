"""How other tools lay out rows in JSON and YAML: data frames, and rows inside a wrapper."""

from dataclasses import dataclass
from typing import Any

from poncif.errors import PoncifError
from poncif.project.columns import (
    column_key,
    count_special,
    find_column,
    holds_labels,
    is_bookkeeping,
)

Record = dict[str, Any]

# The key that holds a case's columns → what its tool writes beside that key.
_WRAPPERS = {
    "item": {"sample"},  # OpenAI's evals
    "vars": {  # promptfoo
        *("assert", "description", "metadata", "options", "threshold", "assertScoringFunction"),
        *("provider", "providers", "providerOutput", "prompts"),
    },
    "inputs": {"outputs", "metadata", "created_at", "modified_at", "dataset_id"},  # LangSmith
    "row": {"row_idx", "truncated_cells"},  # Hugging Face's viewer
    "fields": {"createdTime"},  # Airtable
    "data": {"meta"},  # tasks for Label Studio
}
_LABEL_STUDIO = "a Label Studio export"


@dataclass(frozen=True, slots=True)
class Unwrapped:
    records: list[Record]
    wrapper: str
    columns: list[str]
    """Those that were inside the wrapper."""
    notices: list[str]
    layout: str = ""
    """Set when the labels are worked out, and so have no cell to edit."""


def is_conversation(value: Any) -> bool:
    """A list of chat turns, which is one case and not several."""
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(turn, dict) and "role" in turn for turn in value)
        and any(turn["role"] == "user" and "content" in turn for turn in value)
        and not any(holds_labels(key) for turn in value for key in turn)
    )


def frame_records(frame: Any, *, may_be_a_case: bool) -> list[Any] | None:
    """The rows of a data frame, in any of pandas' orients but records. None if it is no frame.

    With `may_be_a_case`, as for the only line of a JSONL file, only a sure sign counts.
    """
    if not isinstance(frame, dict) or not frame:
        return None
    if {"columns", "data"} <= frame.keys() <= {"columns", "data", "index"}:
        return _split(frame)
    if frame.keys() == {"schema", "data"} and _holds(frame["data"], dict):
        return _without_row_numbers(frame["data"])
    values = list(frame.values())
    if _numbered(frame):
        return values
    if _holds(values, dict) and all(map(_numbered, values)):
        return _by_column(frame)
    if may_be_a_case or len(frame) < 2:
        return None
    if _holds(values, list) and len(set(map(len, values))) == 1:
        if any(_holds(cells, dict) for cells in values):
            return None
        return [dict(zip(frame, row, strict=True)) for row in zip(*values, strict=True)]
    if _holds(values, dict) and not frame.keys() & _WRAPPERS.keys():
        return _named_frame(frame)
    return None


def _holds(values: Any, kind: type) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)


def _numbered(mapping: Record) -> bool:
    return bool(mapping) and all(key.isdecimal() for key in mapping)


def _split(frame: Record) -> list[Record] | None:
    names, rows = frame["columns"], frame["data"]
    if not (isinstance(names, list) and _holds(rows, list)):
        return None
    if len(set(map(str, names))) < len(names) or any(len(row) != len(names) for row in rows):
        hint = "Name each column once, and give each row one value for each."
        raise PoncifError("The rows in 'data' do not fit 'columns'.", hint=hint, line=1)
    records = [dict(zip(map(str, names), row, strict=True)) for row in rows]
    index = frame.get("index", [])
    if _holds(index, str) and len(set(index)) == len(records):
        return _with_ids(dict(zip(index, records, strict=True)))
    return records


def _without_row_numbers(records: list[Record]) -> list[Record]:
    if not all(isinstance(record.get("index"), int) for record in records):
        return records
    return [{key: cell for key, cell in record.items() if key != "index"} for record in records]


def _by_column(frame: Record) -> list[Record]:
    rows: dict[str, Record] = {}
    for column, cells in frame.items():
        for name, cell in cells.items():
            rows.setdefault(name, {})[column] = cell
    return _with_ids(rows)


def _named_frame(frame: Record) -> list[Record] | None:
    """Rows have names, so only the names of the columns tell which level is which."""
    first, second, *_ = frame.values()
    if not first.keys() & second.keys():
        return None
    outer, inner = count_special(frame), count_special(first)
    if outer == inner:
        hint = 'Write a list with an object for each case; in pandas, to_json(orient="records").'
        message = "This is a table, but its rows cannot be told from its columns."
        raise PoncifError(message, hint=hint, line=1)
    return _by_column(frame) if outer > inner else _with_ids(frame)


def _with_ids(rows: dict[str, Record]) -> list[Record]:
    """A row's name is its id, unless it is only a number that sorting would change."""
    if _numbered(rows):
        return list(rows.values())
    return [row if find_column("id", row) else {"id": name} | row for name, row in rows.items()]


def unwrapped(records: list[Record]) -> Unwrapped | None:
    """Rows whose columns all stand under one key, with the label among them, made flat."""
    keys = dict.fromkeys(key for record in records for key in record)
    if keys.keys() & {"annotations", "completions"} and _wraps("data", records):
        return _label_studio(records)
    plain = {key for key in keys if column_key(key) == "id" or is_bookkeeping(key)}
    others = [key for key in keys if key not in plain and not holds_labels(key)]
    for wrapper, beside in _WRAPPERS.items():
        if wrapper in others and beside >= set(others) - {wrapper} and _wraps(wrapper, records):
            # With a column of its own name inside, a placeholder could mean either.
            plain_case = any(wrapper in record[wrapper] for record in records)
            return None if plain_case else _flattened(records, wrapper, beside)
    return None


def _wraps(key: str, records: list[Record]) -> bool:
    return all(isinstance(record.get(key), dict) for record in records)


def _flattened(records: list[Record], wrapper: str, beside: set[str]) -> Unwrapped:
    flat = []
    for record in records:
        row = {key: cell for key, cell in record.items() if key != wrapper and key not in beside}
        if outputs := record.get("outputs"):
            single = isinstance(outputs, dict) and len(outputs) == 1
            row.setdefault("expected", next(iter(outputs.values())) if single else outputs)
        # A label beside the wrapper is the case's own, whatever the wrapper holds.
        flat.append(record[wrapper] | row)
    return Unwrapped(flat, wrapper, _inner_keys(records, wrapper), [])


def _inner_keys(records: list[Record], wrapper: str) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record[wrapper]))


def _label_studio(tasks: list[Record]) -> Unwrapped:
    """A task's data, and each annotator's choices as labels. A model's predictions are left out."""
    try:
        choices = [_choices(task) for task in tasks]
    except (AttributeError, TypeError):
        hint = "Export the project again as JSON, or as CSV."
        raise PoncifError(
            "These are not annotations as Label Studio writes them.", hint=hint
        ) from None
    questions = list(dict.fromkeys(name for task in choices for name in task))
    columns = _inner_keys(tasks, "data")
    records = [
        {"id": task["id"]} | task["data"] if "id" in task else task["data"] for task in tasks
    ]
    if len(questions) != 1:
        asked = f"choices for {', '.join(questions[:5])}" if questions else "no choices"
        notice = f"Its annotations hold {asked}, so none is scored. Export CSV to pick a column."
        return Unwrapped(records, "data", columns, [notice], _LABEL_STUDIO)
    answers = [task.get(questions[0], []) for task in choices]
    several = any(len(chosen) > 1 for task in answers for chosen in task)
    voted = not several and any(len(task) > 1 for task in answers)
    for record, task in zip(records, answers, strict=True):
        if voted:
            record |= {f"label_{number}": chosen[0] for number, chosen in enumerate(task, 1)}
        elif task and several:
            record["labels"] = task[-1]
        elif task:
            record["expected"] = task[0][0]
    return Unwrapped(records, "data", columns, [], _LABEL_STUDIO)


def _choices(task: Record) -> dict[str, list[list[Any]]]:
    """Question → what each annotator chose."""
    found: dict[str, list[list[Any]]] = {}
    for annotation in task.get("annotations") or task.get("completions") or []:
        if annotation.get("was_cancelled"):
            continue
        for result in annotation.get("result") or []:
            value = result.get("value") or {}
            # Choices that have a place are about a part of the text or picture.
            if value.get("choices") and not value.keys() & {"start", "x"}:
                found.setdefault(str(result.get("from_name")), []).append(list(value["choices"]))
    return found
