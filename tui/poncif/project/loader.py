"""Reads a prompt file and all that it refers to, and checks it before any call."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from poncif import limits
from poncif.backends.catalog import KINDS, kind_of
from poncif.errors import PoncifError
from poncif.project.attachments import is_url
from poncif.project.case_finder import find_cases
from poncif.project.cases import CaseFile, read_cases
from poncif.project.checks import checks_on, read_checks, refuse_unfit_templates
from poncif.project.expectations import refuse_wrong_column, with_expectations
from poncif.project.files import Decoded, missing_file_hint, read_decoded
from poncif.project.flags import read_flags
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.inputs import Sent, choose_inputs, declared_in
from poncif.project.locations import runs_folder
from poncif.project.models import ModelChoice
from poncif.project.notation import parse_budget
from poncif.project.other_prompts import refuse_cases_as_prompt, refuse_other_tools_prompt
from poncif.project.outside import Boundary
from poncif.project.program import with_program
from poncif.project.project import Overrides, Project
from poncif.project.slices import read_slices
from poncif.project.structure import Structure, read_structure
from poncif.project.trust import Consent
from poncif.records import Case

_NO_OVERRIDES = Overrides()
_NEEDS = {"images": "see images", "documents": "read PDFs", "tools": "take tool calls"}
_SHARE = re.compile(
    r"\w+_(?:rate|share)|accuracy(?:\..+)?|m[ai]cro_f1|similarity\.mean|(?:recall|precision|f1)\.[^.]+"
)


def load_project(
    path: Path,
    overrides: Overrides = _NO_OVERRIDES,
    *,
    source: str | None = None,
    sendable: bool = True,
) -> Project:
    """`source` stands for the file's text. Unless `sendable`, a fault in a request is a notice."""
    refuse_cases_as_prompt(path)
    decoded = read_decoded(path) if source is None else Decoded(source)
    source = decoded.text
    refuse_other_tools_prompt(path, source)
    try:
        file = parse_prompt(source)
        consent = Consent(path, everything=overrides.allow)
        structure = read_structure(file, source, path.parent.absolute())
        choice = ModelChoice(file, structure, overrides, consent)
        project = _without_cases(path, source, file, structure, overrides, choice, consent)
        boundary = Boundary(path, consent, choice.remote_servers)
        if overrides.cases:
            project = _with_cases(project, file, sendable)
            boundary.ask_for_files(project.structure_paths)
        else:
            project = _with_own_cases(project, file, boundary, consent, sendable)
        project = with_program(project, file)
        notices = (*project.notices, *(f"{path.name}: {notice}" for notice in decoded.notices))
        return replace(project, pending=tuple(consent.pending), notices=notices)
    except PoncifError as error:
        error.path = error.path or path
        raise


def load_cases(path: Path, project: Project) -> tuple[Case, ...]:
    """A second cases file, checked against the project's prompt and in its labels' spelling."""
    try:
        other = _with_cases(replace(project, cases_path=path), parse_prompt(project.source))
        if other.inputs != project.inputs:
            message = f"These cases and {project.cases_path.name} differ in their input columns."
            hint = "Give both the same, or add `inputs` to the front matter."
            raise PoncifError(message, hint=hint, path=path)
        return other.cases
    except PoncifError as error:
        error.path = error.path or project.path
        raise


def _without_cases(
    path: Path,
    source: str,
    file: PromptFile,
    structure: Structure,
    overrides: Overrides,
    choice: ModelChoice,
    consent: Consent,
) -> Project:
    settings = file.settings
    judges, checks = choice.judges(), read_checks(file, path.parent, consent)
    with file.at("budget"):
        budget = parse_budget(settings.budget) if settings.budget else None
    with file.at("cases"):
        cases_path, *others = (
            [overrides.cases] if overrides.cases else find_cases(path, settings.cases)
        )
    notices = [*choice.notices, *_target_notices(file)]
    notices += [f"The cases are {cases_path.name}; {other.name} is not read." for other in others]
    kind = kind_of(choice.generation.model) if choice.generation else KINDS["openai"]
    return Project(
        path=path,
        source=source,
        template=file.body,
        system=settings.system.strip(),
        generation=choice.generation,
        connection=choice.connection,
        runs=runs_folder(path),
        labels=file.labels(),
        labels_declared=bool(settings.labels),
        extract=file.extract(),
        fields=file.fields() or structure.fields,
        targets=file.targets(),
        flags=read_flags(path.with_suffix(".cliches")),
        judges=judges,
        checks=checks,
        repeats=overrides.repeats or settings.repeats,
        timeout=settings.timeout or kind.timeout,
        budget=overrides.budget or budget,
        notices=tuple(notices),
        key_lines=file.key_lines(),
        cases_path=cases_path,
        cases=(),
        tool_names=structure.tool_names,
        structure_paths=structure.paths,
    )


def _with_cases(project: Project, file: PromptFile, sendable: bool = True) -> Project:
    cases = read_cases(project.cases_path, declared_in(file))
    # Conversations may hold their own instructions, as those of OpenAI's evals do.
    if not (project.template or project.system or cases.roles.conversation):
        raise PoncifError("The prompt is empty.", hint="Write it below the front matter.")
    _check_samples(project, file, cases)
    refuse_wrong_column(file, cases)
    try:
        sent = choose_inputs(file, cases)
    except PoncifError as error:
        if sendable:
            raise
        notice = f"The prompt cannot run as it is. {error.message} {error.hint}".strip()
        sent = Sent((), frozenset(), (notice,))
    files = tuple(cases.roles.files)
    project = replace(project, inputs=sent.inputs, files=files, sent_columns=sent.columns)
    _check_media(project, file, cases)
    project = with_expectations(project, file, cases)
    refuse_unfit_templates(file, project.checks, project.cases)
    return replace(
        project,
        checks=checks_on(file, project.checks, cases),
        slices=read_slices(file, project.cases),
        notices=(*project.notices, *sent.notices),
    )


def _with_own_cases(
    project: Project, file: PromptFile, boundary: Boundary, consent: Consent, sendable: bool
) -> Project:
    """With the cases that the file chose, which may be any of the user's files."""
    allowed = boundary.ask_for_cases(project.cases_path)
    try:
        project = _with_cases(project, file, sendable)
    except PoncifError:
        if not allowed:  # the error could quote the file
            replace(project, pending=tuple(consent.pending)).require_consent()
        raise
    boundary.ask_for_files(project.sent_files)
    return project


def _check_samples(project: Project, file: PromptFile, cases: CaseFile) -> None:
    if (samples := len(cases.cases) * project.repeats) > limits.SAMPLES:
        with file.at("repeats"):
            raise PoncifError(
                f"{len(cases.cases):,} cases × {project.repeats:,} repeats make {samples:,} "
                f"answers, over the limit of {limits.SAMPLES:,}.",
                hint="Use fewer repeats, or a sample of the cases.",
            )


def _target_notices(file: PromptFile) -> list[str]:
    return [
        f"In '{target.text}', {target.metric} is at most 1. Did you mean {target.threshold:g}%?"
        for target in file.targets()
        if target.threshold > 1 and _SHARE.fullmatch(target.metric)
    ]


def _check_media(project: Project, file: PromptFile, cases: CaseFile) -> None:
    if project.generation:
        model = project.generation.model
        for need, column in _needs(cases, project.sent_columns).items():
            if need not in kind_of(model).honours:
                able = ", ".join(kind.usage for kind in KINDS.values() if need in kind.honours)
                message = f"{model} cannot {_NEEDS[need]}, and the column '{column}' holds some."
                with file.at("model"):
                    raise PoncifError(message, hint=f"Use one of: {able}.")
    for source, case in _image_sources(cases).items():
        if not is_url(source) and not os.path.isfile(source):  # noqa: PTH113
            hint = f"{missing_file_hint(Path(source))} A path is relative to the cases file."
            message = f"The image {source} of case {case.id} does not exist."
            raise PoncifError(message, hint=hint, path=cases.path, line=case.line)


def _needs(cases: CaseFile, sent: frozenset[str]) -> dict[str, str]:
    """What a backend must honour to take these cases → a column that asks for it."""
    needs = {"images": cases.roles.images[0]} if _image_sources(cases) else {}
    for files in cases.attachments.by_row.values():
        for column, file in files.items():
            if column in sent and file.kind != "text":
                needs["images" if file.kind == "image" else "documents"] = column
    if cases.has_tool_turns:
        needs["tools"] = cases.roles.conversation
    return needs


@lru_cache(maxsize=1)
def _image_sources(cases: CaseFile) -> dict[str, Case]:
    sources: dict[str, Case] = {}
    for case in cases.cases:
        for source in case.images.values():
            sources.setdefault(source, case)
    return sources
