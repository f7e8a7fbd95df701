"""Whatever a parser is given, it returns a sound value or raises the error that users see."""

import csv
import io
import json
import math
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.project.cases import cases_in
from poncif.project.loader import load_project
from poncif.project.notation import parse_budget, parse_field, parse_target
from poncif.project.settings import Settings
from poncif.project.tables import parse_table
from poncif.reading.json_finder import find_object


def strung(*pieces, most=25):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | strung(*'{}[]",\\`é😀\n', "\\ud83d", most=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab}"), inner, max_size=3),
    max_leaves=8,
)
CHATTER = strung("Sure! ", "```", "json", "\n", "}", "]", "[1] ", "{x}", "it's", ': "', most=6)


@given(before=CHATTER, value=VALUES, after=CHATTER, escape=st.booleans())
def test_an_object_is_found_in_any_chatter(before, value, after, escape):
    text = json.dumps({"k": value}, ensure_ascii=escape, indent=2 * escape or None)
    assert find_object(before + text + after) == {"k": value}


@given(strung('{"a":', *'{}[]",:\\1', "NaN", "-Infinity", "1e999", '"\\udc00"', "```", "\\u"))
def test_what_is_found_can_be_written_as_strict_json(text):
    found = find_object(f'{{"k":{text}}}')
    assert json.loads(json.dumps(found, allow_nan=False, ensure_ascii=False).encode()) == found


@given(strung("a.mean", *"<>=≤ -+.,%$e019٣s\n", "..", "number ", "calls", "9" * 20, most=8))
def test_notations_give_finite_numbers(text):
    with suppress(PoncifError):
        assert math.isfinite(parse_target(f"a <{text}").threshold)
    with suppress(PoncifError):
        assert 0 <= parse_budget(text).amount < math.inf
    with suppress(PoncifError):
        spec = parse_field("a", f"number {text}")
        assert None in (spec.low, spec.high) or spec.low < spec.high


KEYS = st.sampled_from([*Settings.model_fields, "<<", "?", " model"])
YAML = strung(
    *"[]{},:-#&*!|>'\"~ \n\t\0\xa0.1a/(", "\n  ", "\n  - ", ": ", "rubric: ", "python: ", "scale: ",
    "model: ", "local", "openai:x", "cmd:", "http://", "a.py:f", "number", "\\0", "\\ud800", most=7,
)  # fmt: skip
BODY = strung("{{", "}}", "{%", "%}", *"{}|'\".(-1 \n", "text", " if ", "raw", "tojson", most=10)


@given(keys=st.dictionaries(KEYS, YAML, max_size=2), body=BODY)
def test_any_prompt_file_loads_or_is_refused_with_its_path(tmp_path_factory, keys, body):
    folder = tmp_path_factory.getbasetemp()
    (folder / "fuzzed.csv").write_text("text\na\n")
    source = "---\n" + "".join(f"{k}: {v}\n" for k, v in keys.items()) + f"---\nx{body}"
    try:
        assert load_project(folder / "fuzzed.md", source=source).cases
    except PoncifError as error:
        assert error.path


CELLS = strung(
    *'",;\t\n\r :-[]{}#&*\0é\ufeff1', "text", "label", "id", "image", "sep=", '"text":', "- ",
    "null", "cases", "```", "\\ud83d", "<<",
)  # fmt: skip


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".json", ".yaml"])
@given(data=st.binary(max_size=30) | CELLS.map(str.encode))
def test_any_cases_file_is_read_or_refused_with_its_path(suffix, data):
    path = Path(f"cases{suffix}")
    try:
        cases = cases_in(parse_table(data, path), path).cases
        assert len({case.key for case in cases}) == len(cases) > 0
    except PoncifError as error:
        assert error.path == path


@given(
    rows=st.lists(st.tuples(*[strung(*'",;\t\n é1|#', "text", most=6)] * 2), min_size=1),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@example(rows=[("", ";;text")], delimiter=",", encoding="utf-8")
@example(rows=[("", ';text;"')], delimiter=",", encoding="utf-8")
def test_what_the_csv_module_writes_is_read_back(rows, delimiter, encoding):
    rows = [[f"{text}x", note] for text, note in rows]
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([["text", "note"], *rows])
    assert parse_table(written.getvalue().encode(encoding), Path("c.csv")).rows == rows
