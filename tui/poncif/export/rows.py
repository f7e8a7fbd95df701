"""CSV and JSONL: one row for each stored answer."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence

from poncif.engine.sheet import Measured
from poncif.export.document import Json, result_entry
from poncif.rendering import body_of
from poncif.text import visible

_LEADING = ("prompt", "version", "model", "id", "sample", "input", "status", "cause", "text")
# These come last, so that the columns of release 0.1.0 keep their places.
_TRAILING = ("passed", "scores", "reasoning", "note", "tags", "earlier", "other_ratings", "request")
# Spreadsheets also take the full-width signs, and skip spaces before them.
_FORMULA = re.compile(r"\s*[-=+@－＝＋＠]")
_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?")


def jsonl(versions: Sequence[Measured], *, requests: bool = False) -> str:
    """Escaped to ASCII, which keeps every character of an answer exactly."""
    lines = (json.dumps(record, allow_nan=False) for record in _records(versions, requests))
    return "".join(f"{line}\n" for line in lines)


def spreadsheet(versions: Sequence[Measured], *, requests: bool = False) -> str:
    rows = [_columns(record) for record in _records(versions, requests)]
    filled = sorted(dict.fromkeys(name for row in rows for name in row), key=_is_trailing)
    header = list(dict.fromkeys([*_LEADING, *filled]))
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(row.get(name, "")) for name in header] for row in rows)
    return output.getvalue()


def _records(versions: Sequence[Measured], requests: bool) -> Iterator[Json]:
    for sheet, report in versions:
        model = sheet.version.recipe.generation.model
        head = {"prompt": sheet.project.name, "version": sheet.version.number, "model": model}
        rows = {row.case.key: row for row in sheet.rows}
        for result in report.results:
            answer, case = result.answer, result.case
            record = {
                **head,
                **result_entry(result),
                "input": case.text,
                "case": dict(case.inputs),
                "duration": round(answer.duration, 3),
                "tokens_in": answer.tokens_in,
                "tokens_out": answer.tokens_out,
                "cost": answer.cost,
            }
            if requests:
                record["request"] = body_of(sheet.request(rows[case.key]))
            yield record


def _columns(record: Json) -> Json:
    """The record's filled cells, flat, without those that repeat the input or the answer."""
    fields, case = record.pop("fields"), record.pop("case")
    groups = {
        "fields": {} if fields == {"text": record["text"].strip()} else fields,
        "checks": record.pop("checks", {}),
        "rating": record.pop("rating", {}),
        "case": {} if list(case.values()) == [record["input"]] else case,
    }
    for name, score in record.pop("scores").items():
        groups[f"scores.{name}"] = {key: value for key, value in score.items() if value != ""}
    record["reasoning"] = record["reasoning"] or None
    record["note"] = record["note"] or None
    record["tags"] = "|".join(record["tags"]) or None
    record["expected"] = "|".join(record["expected"]) or None
    for group, values in groups.items():
        record |= {f"{group}.{name}": value for name, value in values.items()}
    return {name: value for name, value in record.items() if value is not None}


def _is_trailing(column: str) -> bool:
    return column.partition(".")[0] in _TRAILING


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return visible(json.dumps(value, ensure_ascii=False))
    text = visible(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
