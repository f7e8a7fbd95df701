"""The `checks` of the front matter."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from poncif import limits
from poncif.errors import PoncifError, suggest
from poncif.project.case_texts import CaseTemplate
from poncif.project.cases import CaseFile
from poncif.project.files import read_bytes
from poncif.project.front_matter import PromptFile, checked_regex
from poncif.project.neighbours import neighbours_of
from poncif.project.settings import CheckSettings
from poncif.project.trust import Consent
from poncif.records import Case
from poncif.scoring.settings import Check

_Kind = Literal["contains", "contains_any", "equals", "regex", "python"]
_KINDS: tuple[_Kind, ...] = ("contains", "contains_any", "equals", "regex", "python")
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


def checks_on(file: PromptFile, checks: Sequence[Check], cases: CaseFile) -> tuple[Check, ...]:
    """The prompt's checks, and one for each `__expected` column."""
    own = [check for check in checks if check.kind != "assertion"]
    for column in cases.roles.expected.assertions:
        name = column if column.strip("_") in file.settings.checks else column.strip("_")
        own.append(Check(name, "assertion", column))
    return tuple(own)


def refuse_unfit_templates(
    file: PromptFile, checks: Sequence[Check], cases: Sequence[Case]
) -> None:
    """Every check and rubric must fit every case, before any call."""
    settings = file.settings
    if settings.judge:
        with file.at("judge", "rubric"):
            CaseTemplate(settings.judge.rubric).check(cases, "The judge's rubric")
    for name, judge in settings.judges.items():
        with file.at("judges", name, "rubric"):
            CaseTemplate(judge.rubric).check(cases, f"The judge '{name}'")
    for check in checks:
        with file.at("checks", check.name, check.kind):
            for text in check.texts:
                template = CaseTemplate(text.source, check.kind == "regex")
                template.check(cases, f"The check '{check.name}'")


def _check(name: str, settings: CheckSettings, folder: Path, consent: Consent) -> Check:
    given = {kind: typed for kind in _KINDS if (typed := getattr(settings, kind)) and any(typed)}
    if len(given) != 1:
        hint = "Give it exactly one of contains, contains_any, equals, regex and python."
        raise PoncifError(f"The check '{name}' needs one test.", hint=hint)
    ((kind, typed),) = given.items()
    check = Check(name, kind, field=settings.field, negate=settings.negate)
    if kind == "python":
        return _with_function(check, typed, folder, consent)
    if kind != "regex":
        return replace(check, texts=tuple(CaseTemplate(words) for words in typed if words))
    template = CaseTemplate(typed, is_pattern=True)
    if not template.varies:
        checked_regex(typed)
    return replace(check, texts=(template,))


def _with_function(check: Check, typed: str, folder: Path, consent: Consent) -> Check:
    if not (match := _FUNCTION.fullmatch(typed.strip())):
        raise PoncifError(f"Cannot read '{typed}'.", hint="Write it as file.py:function.")
    path = (folder / match[1]).absolute()
    try:
        code = read_bytes(path, limits.PROMPT_BYTES)
    except PoncifError as error:
        raise PoncifError(f"{match[1]}: {error.message}", hint=error.hint) from None
    path = path.resolve()
    neighbours = neighbours_of(path, code)
    imported = [str(Path(n.path).relative_to(path.parent)) for n in neighbours if n.code]
    subject = repr((code, [(n.module, n.code) for n in neighbours])).encode() if imported else code
    consent.ask("python", f"run the Python code in {', '.join([match[1], *imported])}", subject)
    return replace(check, argument=f"{path}:{match[2]}", code=code, neighbours=neighbours)
