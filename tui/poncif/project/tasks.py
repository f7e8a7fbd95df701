"""Chooses the task from what the cases expect, when the prompt does not name one."""

import re
from statistics import median

from poncif.errors import PoncifError
from poncif.project.cases import CaseFile
from poncif.project.columns import holds_labels
from poncif.project.front_matter import PromptFile
from poncif.reading.cells import structure_in
from poncif.reading.spelling import label_key, name_key
from poncif.records import Task
from poncif.scoring.match import is_records

_OF_CLASSES = re.compile(r"macro_f1|majority_baseline|(?:recall|precision|f1)\.", re.IGNORECASE)
_OF_GRADES = re.compile(rf"accuracy|micro_f1|pass_rate|{_OF_CLASSES.pattern}", re.IGNORECASE)
_OF_PROSE = re.compile(r"\.(?:length|words)\.|(?:cliche|flagged)_share|^judge\.")
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,/]*\W{0,2}")
_NEARLY_ALL = 0.8
_MOST_NUMBERED_CLASSES = 20
_LOOKED_AT = 300
_SHORT_WORDS, _SHORT_CHARACTERS = 4, 60
FINAL_LINE = "\n#### "
"""What stands before the final answer in a worked solution, as GSM8K writes it."""


def choose_task(file: PromptFile, cases: CaseFile) -> Task:
    if file.settings.task:
        return file.settings.task
    return "generate" if writes_prose(file, cases) else _by_cases(file, cases)


def writes_prose(file: PromptFile, cases: CaseFile) -> bool:
    """Whether its targets are on free text, and only a column's name suggests labels.

    Read as labels that it never offers, every answer would be `unparsed`, and every target missed.
    """
    metrics = [target.metric for target in file.targets()]
    if not cases.roles.expected.guessed or file.settings.task or file.settings.labels:
        return False
    if any(map(_OF_GRADES.match, metrics)) or not any(map(_OF_PROSE.search, metrics)):
        return False
    if _are_named(list(cases.spellings)[:_LOOKED_AT], file):
        return False
    return _by_cases(file, cases) in ("classify", "multilabel")


def _by_cases(file: PromptFile, cases: CaseFile) -> Task:
    settings, columns = file.settings, cases.roles.expected
    if columns.holds_sets:
        return "multilabel"
    metrics = [target.metric for target in file.targets()]
    is_label = re.search("label|etiquette", name_key(columns.main or ""))
    if settings.labels or (cases.spellings and (is_label or cases.roles.votes)):
        return _classify(cases)
    if not cases.spellings:
        return "match" if columns.fields else "generate"
    if any(map(_OF_CLASSES.match, metrics)):
        return _classify(cases)
    if holds_objects(cases) or (settings.tolerance and not columns.fields):
        return "match"
    if any(metric.startswith("similarity.") for metric in metrics):
        return "generate"
    task = _by_values(file, cases)
    if task == "classify" or columns.fields:
        return _classify(cases)
    return "match" if any(metric.startswith("accuracy") for metric in metrics) else task


def holds_objects(cases: CaseFile) -> bool:
    cells = (structure_in(case.wanted) for case in cases.cases)
    return any(isinstance(cell, dict) or is_records(cell) for cell in cells)


def _by_values(file: PromptFile, cases: CaseFile) -> Task:
    firsts = [case.expected[0] for case in cases.cases if case.expected]
    distinct = list({label_key(value): value for value in dict.fromkeys(firsts)}.values())
    some = distinct[:_LOOKED_AT]
    if all(len(value) == 1 and value.isalpha() for value in some) or _are_named(some, file):
        return "classify"
    if all(FINAL_LINE in str(case.wanted) for case in cases.cases if case.expected):
        return "match"
    # A column named `expected` has always meant classes, so it takes more to read it otherwise.
    roles = cases.roles
    is_expected = roles.label != "__expected" and holds_labels(roles.label or "")
    if not is_expected and {value.lower() for value in some} <= {"true", "false"}:
        return "match"  # which takes yes and no for them
    if _are_sentences(some):
        return "generate" if 2 * len(distinct) > len(firsts) or not is_expected else "classify"
    if all(map(_NUMBER.fullmatch, some)) and (
        not is_expected or len(distinct) > _MOST_NUMBERED_CLASSES or len(firsts) == 1
    ):
        return "match"
    share = _NEARLY_ALL if is_expected else 0.5
    return "match" if len(distinct) >= max(share * len(firsts), 2) else "classify"


def _are_named(values: list[str], file: PromptFile) -> bool:
    """Whether the prompt offers most of them, as it does a list of classes."""

    def words(text: str) -> str:
        return f" {' '.join(_WORD.findall(label_key(text))) or text} "

    prompt = words(f"{file.settings.system}\n{file.body}")
    return 2 * sum(words(value) in prompt for value in values) > len(values)


def _are_sentences(values: list[str]) -> bool:
    size = median(len(value.split()) for value in values)
    ended = 2 * sum(value.endswith((*".?!。",)) for value in values) > len(values)
    is_long = size > _SHORT_WORDS or median(map(len, values)) > _SHORT_CHARACTERS
    return is_long or (ended and (size > 2 or values[0].endswith("。")))


def _classify(cases: CaseFile) -> Task:
    """A list means "either" under `expected` and OpenAI's `ideal`. Elsewhere it could mean all."""
    column = cases.roles.label or ""
    if column in cases.roles.expected.guessed and name_key(column) != "ideal":
        for case in cases.cases:
            if isinstance(listed := structure_in(case.wanted), list) and len(listed) > 1:
                raise PoncifError(
                    f"'{column}' lists several labels for case {case.id}.",
                    hint="If all of them are wanted, add `task: multilabel` to the prompt; if any "
                    "one will do, `task: classify`; to score none, `task: generate`.",
                    path=cases.path,
                    line=case.line,
                )
    return "classify"
