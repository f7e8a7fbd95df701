"""The user's own checks, by words, by a regular expression or in Python."""

import functools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Self

from poncif.errors import PoncifError
from poncif.expressions import expression
from poncif.records import Answer, Case, FieldSpec
from poncif.scoring.assertions import assert_on
from poncif.scoring.fields import text_of
from poncif.scoring.python_checks import PythonCheck
from poncif.scoring.result import Result
from poncif.scoring.score import MetricSpec, Score, rate
from poncif.scoring.scorer import Scorer
from poncif.scoring.settings import Check, Scoring
from poncif.text import fold, one_line

CHECK = "check."
_PASSED = Score(1.0, True)
_PLAIN_MARKS = str.maketrans("‘’ʼ“”„", "'''\"\"\"")
_JSON_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_VERBS = {
    "contains": ("lacks", "contains"),
    "contains_any": ("lacks each of", "contains"),
    "equals": ("is not", "is"),
    "regex": ("does not match", "matches"),
}
_python_check = functools.lru_cache(maxsize=64)(PythonCheck)  # a history grades every version


class Checks(Scorer):
    def __init__(self, scoring: Scoring) -> None:
        super().__init__(scoring)
        self._extract = expression(scoring.extract) if scoring.extract else None
        allowed = [c for c in scoring.checks if scoring.may_run_code or c.kind != "python"]
        self._checks = {CHECK + check.name: check for check in allowed}
        self._functions = {c.name: _python_check(c) for c in allowed if c.kind == "python"}

    @classmethod
    def of(cls, scoring: Scoring) -> list[Self]:
        return [cls(scoring)] if scoring.checks else []

    def metrics(self, fields: Sequence[FieldSpec]) -> list[MetricSpec]:
        return [rate(CHECK + check.name, 1, "quality") for check in self.scoring.checks]

    def covers(self, score: str, case: Case) -> bool:
        check = self._checks.get(score)
        return check is None or check.kind == "python" or bool(wanted_by(check, case))

    def score(self, result: Result, replies: Sequence[Answer]) -> Mapping[str, Score]:
        if result.status != "ok":
            return {}
        scores = {}
        for name, check in self._checks.items():
            try:
                if score := self._score(check, result):
                    scores[name] = score
            except PoncifError as error:
                # A broken check must not cost a paid answer, nor stop the run.
                self.failure = self.failure or error
                scores[name] = Score(None, False, reason=error.message)
        return scores

    def _score(self, check: Check, result: Result) -> Score | None:
        text = _tested_text(check.field, result)
        if check.kind == "python":
            return self._functions[check.name](text, result)
        if not (wanted := wanted_by(check, result.case)):
            return None
        if self._extract and check.field is None and check.kind in ("equals", "assertion"):
            from poncif.reading.labels import extracted

            text = extracted(self._extract, text) or text
        if check.kind == "assertion":
            return assert_on(wanted[0], text)
        found = _found(check, wanted, text, result)
        if check.negate:
            faults = found
        elif check.kind in ("contains", "regex") and not self._is_either(wanted, result.case):
            faults = [words for words in wanted if words not in found]
        else:
            faults = [] if found else wanted
        return _failed(_VERBS[check.kind][check.negate], tuple(faults)) if faults else _PASSED

    def _is_either(self, wanted: list[str], case: Case) -> bool:
        """`{{expected}}` gave the choices of a cell `A|B`."""
        is_text = isinstance(case.wanted, str) and "|" in case.wanted
        return is_text and self.scoring.task != "multilabel" and tuple(wanted) == case.expected


def wanted_by(check: Check, case: Case) -> list[str]:
    """The words, expressions or assertion for this case. With none, the case is left out."""
    if check.kind == "assertion":
        cell = case.meta.get(check.argument)
        typed = cell if isinstance(cell, str) else json.dumps(cell)
        return [typed] if cell is not None and typed.strip() else []
    return [words for template in check.texts for words in template.fill(case)]


def _found(check: Check, wanted: list[str], text: str, result: Result) -> list[str]:
    """Those of `wanted` that the answer holds, matches or is."""
    if check.kind == "regex":
        return [source for source in wanted if expression(source).search(text)]
    if check.kind == "equals":
        if isinstance(items := result.fields.get(check.field or ""), list):
            same = sorted(_plain(str(item)) for item in items) == sorted(map(_plain, wanted))
            return wanted if same else []
        return [words for words in wanted if _plain(words.strip()) == _plain(text.strip())]
    if "\\" in text and check.field is None and not result.is_plain:
        text += "\n" + _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    text = _plain(text)
    return [words for words in wanted if _plain(words) in text]


def _plain(text: str) -> str:
    """Without case, accents or curly quotes."""
    return text.lower() if text.isascii() else fold(text.translate(_PLAIN_MARKS))


@functools.lru_cache(maxsize=256)  # many answers share one, which saves their memory
def _failed(verb: str, faults: tuple[str, ...]) -> Score:
    quoted = ", ".join(f"“{one_line(words, 200)}”" for words in faults)
    return Score(0.0, False, reason=f"{verb} {quoted}")


def _tested_text(field: str | None, result: Result) -> str:
    """The answer, a text field, a list of texts with one a line, or else the field's JSON."""
    if field is None:
        return result.text
    if (value := result.fields.get(field)) in (None, "", []):
        return ""
    return text_of(result, field) or json.dumps(value, ensure_ascii=False)
