"""A prompt as a commit has it, ready to run on today's cases."""

import os
from dataclasses import replace
from pathlib import Path

from poncif import limits
from poncif.backends.catalog import split_model
from poncif.errors import PoncifError
from poncif.project.attachments import source_of
from poncif.project.cases import read_cases
from poncif.project.checks import read_checks
from poncif.project.committed_program import ask_for_program, with_committed_program
from poncif.project.files import read_bytes, read_text
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.git import Checkout
from poncif.project.inputs import choose_inputs, declared_in
from poncif.project.models import ModelChoice
from poncif.project.outside import Boundary
from poncif.project.project import Overrides, Project
from poncif.project.structure import Structure, read_structure
from poncif.project.trust import Consent
from poncif.scoring.settings import Check


class NewPromptError(PoncifError):
    """The commit does not have the prompt."""


class UnfitPromptError(PoncifError):
    """The commit's text cannot be filled in from today's cases."""


def committed_project(
    today: Project, overrides: Overrides, checkout: Checkout, ref: str
) -> Project:
    """What the commit sends and how it reads answers, with today's cases and measures.

    Its `checks` are today's, and then those of the commit that today's file drops or changes.
    """
    assert today.generation
    whole = today.path.absolute().parent.resolve() / today.path.name
    path = checkout.place_of(checkout.former_path(whole))
    checkout.fetch(path)
    if not os.path.lexists(path):
        raise NewPromptError(f"{today.path.name} is new: {ref} does not have it.")
    try:
        _refuse_working_files([path], checkout)
        source = read_text(path)
        file = parse_prompt(source)
        consent = Consent(today.path, everything=overrides.allow)
        structure = _structure(file, source, path.parent, checkout)
        project = _with_model(today, file, structure, overrides, consent)
        project = _with_text(replace(project, source=source), file)
        project = with_committed_program(project, today.generation, file, path, checkout)
        if not overrides.model:
            ask_for_program(project, consent)
        earlier = _earlier_checks(today, file, path.parent, checkout, consent)
    except PoncifError as error:
        if error.path is None or error.path.is_relative_to(checkout.folder):
            error.path = Path(f"{ref}:{(error.path or path).relative_to(checkout.folder)}")
        raise
    renamed = (replace(check, name=f"{check.name} (as at {ref})") for check in earlier)
    return replace(
        project,
        checks=(*today.checks, *renamed),
        extract=file.extract(),
        fields=file.fields() or structure.fields,
        pending=tuple(consent.pending),
        notices=tuple(_other_measures(today, file, ref)),
    )


def _structure(file: PromptFile, source: str, folder: Path, checkout: Checkout) -> Structure:
    for name in (file.settings.tools, file.settings.answer_schema):
        if isinstance(name, str):
            checkout.fetch(Path(source_of(name.strip(), folder)))
    structure = read_structure(file, source, folder)
    _refuse_working_files(list(structure.paths), checkout)
    return structure


def _refuse_working_files(paths: list[Path], checkout: Checkout) -> None:
    """An absolute path or a link could put today's file in place of the commit's."""
    for path in paths:
        if not path.resolve().is_relative_to(checkout.folder):
            message = f"{path.name} lies outside the commit, so its text then is not known."
            raise PoncifError(message, hint="Commit it, and name it by a relative path.")


def _with_model(
    today: Project, file: PromptFile, structure: Structure, overrides: Overrides, consent: Consent
) -> Project:
    assert today.connection
    borrows = not (overrides.model or file.settings.model)
    if borrows:
        url = overrides.base_url if file.settings.base_url else today.connection.base_url
        overrides = replace(overrides, model=today.connection.model, base_url=url)
    choice = ModelChoice(file, structure, overrides, consent)
    assert choice.connection
    connection = choice.connection
    if borrows and connection.base_url == today.connection.base_url:
        connection = today.connection  # with its consent, or the lack of it
    if split_model(connection.model)[0] == split_model(today.connection.model)[0]:
        connection = replace(connection, concurrency=today.connection.concurrency)
    if choice.remote_servers and connection.base_url != today.connection.base_url:
        boundary = Boundary(today.path, consent, choice.remote_servers)
        boundary.ask_for_cases(today.cases_path)
        boundary.ask_for_files(today.sent_files)
    return replace(today, generation=choice.generation, connection=connection)


def _with_text(project: Project, file: PromptFile) -> Project:
    try:
        cases = read_cases(project.cases_path, declared_in(file))
        sent = choose_inputs(file, cases)
    except PoncifError as error:
        raise UnfitPromptError(error.message) from error
    return replace(
        project,
        template=file.body,
        system=file.settings.system.strip(),
        inputs=sent.inputs,
        files=tuple(cases.roles.files),
        sent_columns=sent.columns,
    )


def _earlier_checks(
    today: Project, file: PromptFile, folder: Path, checkout: Checkout, consent: Consent
) -> list[Check]:
    if any(check.python for check in file.settings.checks.values()):
        checkout.fetch_all()  # a check may read the files beside it
    checks = read_checks(file, folder, consent)
    files = [Path(c.argument.rpartition(":")[0]) for c in checks if c.kind == "python"]
    _refuse_working_files(files, checkout)
    kept = [_essence(check) for check in today.checks]
    return [check for check in checks if _essence(check) not in kept]


def _essence(check: Check) -> object:
    """What it does, whatever its name and the place of its file."""
    if check.kind != "python":
        return replace(check, name="")
    file, _, function = check.argument.rpartition(":")
    modules = [(neighbour.module, neighbour.code) for neighbour in check.neighbours]
    code = b"".join([check.code, *(code for _, code in modules)])
    # Such as a list of banned words, which it opens by name.
    named = (path for path in Path(file).parent.iterdir() if os.fsencode(path.name) in code)
    data = {path.name: read_bytes(path, limits.CASES_BYTES) for path in named if path.is_file()}
    return replace(check, name="", argument=function, neighbours=()), modules, data


def _other_measures(today: Project, file: PromptFile, ref: str) -> list[str]:
    now = parse_prompt(today.source).settings
    notices = []
    kept = {target.text for target in today.targets}
    if gone := [target.text for target in file.targets() if target.text not in kept]:
        notices.append(f"{ref} has targets that today's file does not: {'; '.join(gone)}.")
    then = file.settings
    changed = any(judge != now.judges.get(name) for name, judge in then.judges.items())
    if changed or then.judge not in (None, now.judge):
        notices.append(f"{ref} has other judges. Both sides are judged by today's alone.")
    return notices
