"""The `checks` of the front matter."""

import re
from collections.abc import Sequence
from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.case_texts import CaseTemplate
from poncif.project.files import read_bytes
from poncif.project.front_matter import PromptFile, checked_regex
from poncif.project.settings import CheckSettings
from poncif.project.trust import Consent
from poncif.records import Case
from poncif.scoring.settings import Check

_FUNCTION = re.compile(r"(.+\.py):(\w+)")


def read_checks(file: PromptFile, folder: Path, consent: Consent) -> tuple[Check, ...]:
    fields = [field.name for field in file.fields()]
    checks = []
    for name, settings in file.settings.checks.items():
        with file.at("checks", name):
            if fields and settings.field and settings.field not in fields:
                message = f"The check '{name}' tests an unknown field, '{settings.field}'."
                raise PoncifError(message, hint=suggest(settings.field, fields))
            checks.append(_check(name, settings, folder, consent))
    return tuple(checks)


def check_templates(file: PromptFile, cases: Sequence[Case]) -> None:
    settings = file.settings
    if settings.judge:
        with file.at("judge", "rubric"):
            CaseTemplate(settings.judge.rubric).check(cases, "The judge's rubric")
    for name, judge in settings.judges.items():
        with file.at("judges", name, "rubric"):
            CaseTemplate(judge.rubric).check(cases, f"The judge '{name}'")


def _check(name: str, settings: CheckSettings, folder: Path, consent: Consent) -> Check:
    field, negate = settings.field, settings.negate
    match settings.contains or None, settings.regex or None, settings.python or None:
        case str(words), None, None:
            return Check(name, "contains", words, field, negate)
        case None, str(expression), None:
            return Check(name, "regex", checked_regex(expression), field, negate)
        case None, None, str(function):
            place, code = _function(function, folder, consent)
            return Check(name, "python", place, field, negate, code)
    hint = "Give it exactly one of contains, regex and python."
    raise PoncifError(f"The check '{name}' needs one test.", hint=hint)


def _function(typed: str, folder: Path, consent: Consent) -> tuple[str, bytes]:
    if not (match := _FUNCTION.fullmatch(typed.strip())):
        raise PoncifError(f"Cannot read '{typed}'.", hint="Write it as file.py:function.")
    path = (folder / match[1]).absolute()
    try:
        code = read_bytes(path, limits.PROMPT_BYTES)
    except PoncifError as error:
        raise PoncifError(f"{match[1]}: {error.message}", hint=error.hint) from None
    consent.ask("python", f"run the Python code in {match[1]}", code)
    return f"{path.resolve()}:{match[2]}", code
