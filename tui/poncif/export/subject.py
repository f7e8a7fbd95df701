"""A version as the exports see it, and the words that they share."""

import re
from dataclasses import dataclass

from poncif.analysis.report import Report
from poncif.analysis.result import Result
from poncif.analysis.versions.preference import Picks
from poncif.analysis.versions.prompt_diff import prompt_of
from poncif.engine.sheet import Row, Sheet
from poncif.records import Case
from poncif.text import plural

# What terminals obey and XML forbids: controls, direction overrides, halves of surrogate pairs.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_CONTROL_PICTURES = 0x2400


@dataclass(frozen=True, slots=True)
class Subject:
    sheet: Sheet
    report: Report
    picks: Picks

    @property
    def prompt(self) -> str:
        return self.sheet.project.name

    @property
    def name(self) -> str:
        return self.sheet.version.name

    @property
    def model(self) -> str:
        return self.sheet.version.recipe.generation.model

    @property
    def wording(self) -> str:
        """What the model is sent. Never the front matter, where an address may hold a key."""
        return prompt_of(self.sheet.version.recipe)

    @property
    def coverage(self) -> str:
        """`30 cases: 26 ok, 1 unparsed, 3 failed calls`"""
        report = self.report
        cases = plural(len({row.case.key for row in self.sheet.rows}), "case")
        samples = self.sheet.version.samples
        counts = {
            f"{report.count('unparsed'):,} unparsed": report.count("unparsed"),
            f"{report.count('refused'):,} refused": report.count("refused"),
            plural(report.count("error"), "failed call"): report.count("error"),
            f"{report.missing:,} not run": report.missing,
        }
        others = "".join(f", {words}" for words, count in counts.items() if count)
        repeats = f" × {samples} samples" if samples > 1 else ""
        return f"{cases}{repeats}: {report.count('ok'):,} ok{others}"

    def title_of(self, row: Row) -> str:
        repeated = self.sheet.version.samples > 1
        return f"{row.case.id} ({row.slot.sample + 1})" if repeated else row.case.id


def fault_of(result: Result) -> str:
    """Why an answer does not pass; empty when it does."""
    if result.status != "ok":
        return f"{result.status}: {result.cause}"
    if result.correct is False:
        return f"answered {result.label}, expected {' or '.join(result.case.expected)}"
    failed = [name for name, passed in result.checks.items() if not passed]
    return f"failed the check {', '.join(failed)}" if failed else ""


def input_of(case: Case) -> str:
    """The case in words: its text, or else the names of its images."""
    return case.text or ", ".join(str(case.inputs.get(name, name)) for name in case.images)


def visible(text: str) -> str:
    """`text` with each control character as its picture, such as ␛, so that none is hidden."""
    return _INVISIBLE.sub(_picture, text.replace("\r\n", "\n"))


def _picture(found: re.Match[str]) -> str:
    code = ord(found[0])
    return chr(_CONTROL_PICTURES + code) if code < ord(" ") else f"\\u{code:04x}"
