"""A prompt as a commit has it, ready to run on today's cases."""

import os
import shlex
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from poncif import limits
from poncif.backends.catalog import split_model
from poncif.backends.protocol import Elsewhere
from poncif.errors import PoncifError
from poncif.project.attachments import source_of
from poncif.project.cases import read_cases
from poncif.project.checks import read_checks
from poncif.project.files import read_bytes, read_text
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.git import Checkout
from poncif.project.inputs import choose_inputs, declared_in
from poncif.project.models import ModelChoice
from poncif.project.outside import Boundary
from poncif.project.program import is_runner, with_program
from poncif.project.project import Overrides, Project
from poncif.project.structure import Structure, read_structure
from poncif.project.trust import Consent
from poncif.records import Generation
from poncif.scoring.settings import Check

_INSTALLED = ("node_modules", ".env")
"""What a program needs beside it and git does not hold. A virtual environment is left out, since
a tool such as uv would point it at the copy."""
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB")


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
        project = _with_program(project, today.generation, file, path, checkout)
        if file.settings.model and not overrides.model:
            _ask_for_program(project, consent)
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
    if not (overrides.model or file.settings.model):
        overrides = replace(overrides, model=today.connection.model)
    choice = ModelChoice(file, structure, overrides, consent)
    assert choice.connection
    connection = choice.connection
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


def _with_program(
    project: Project, today: Generation, file: PromptFile, path: Path, checkout: Checkout
) -> Project:
    assert project.connection
    kind, line = split_model(project.connection.model)
    if kind != "cmd":
        return project
    checkout.fetch_all()
    here = Path.cwd().resolve()
    folder = checkout.place_of(here)
    folder.mkdir(parents=True, exist_ok=True)
    for parent in {checkout.root, here}:
        for name in _INSTALLED:
            link = checkout.place_of(parent / name)
            if (parent / name).exists() and not os.path.lexists(link):
                link.symlink_to(parent / name)
    with chdir(folder):
        copied = replace(project, path=path, runs=checkout.place_of(project.runs.resolve()))
        found = with_program(replace(copied, judges=()), file)
    if found.program.problem:
        raise PoncifError(found.program.problem.message, hint=found.program.problem.hint)
    assert found.generation
    generation = found.generation
    if _names_the_root(line, checkout):  # the digest was then of today's files
        generation = replace(generation, program=checkout.tree[: len(generation.program)])
    elif (generation.model, generation.program) == (today.model, today.program):
        return replace(project, generation=generation)  # the same program runs where it is
    elsewhere = Elsewhere(_line_in_copy(line, checkout), str(folder), _variables(folder, checkout))
    connection = replace(project.connection, elsewhere=elsewhere)
    return replace(project, generation=generation, connection=connection, program=found.program)


def _words(line: str) -> list[str]:
    try:
        return [os.path.expanduser(word) for word in shlex.split(line)]  # noqa: PTH111
    except ValueError as error:
        raise PoncifError(f"Cannot read the command '{line}': {error}.") from error


def _in_copy(word: str, checkout: Checkout) -> str:
    """With any path that leads into the working tree from outside turned to the copy."""
    from_outside = word.startswith(os.sep) or not Path.cwd().is_relative_to(checkout.root)
    if from_outside and os.path.exists(word):  # noqa: PTH110
        real = Path(word).parent.resolve() / Path(word).name
        return str(checkout.place_of(real)) if real.is_relative_to(checkout.root) else word
    return word.replace(f"{checkout.root}{os.sep}", f"{checkout.folder}{os.sep}")


def _names_the_root(line: str, checkout: Checkout) -> bool:
    program, *arguments = _words(line)
    own = arguments if is_runner(program) else [program, *arguments]
    return any(_in_copy(word, checkout) != word for word in own)


def _line_in_copy(line: str, checkout: Checkout) -> str:
    program, *arguments = _words(line)
    if os.sep in program:
        today = os.path.abspath(program)  # noqa: PTH100 - a virtual environment's link must stay
        program = _in_copy(today, checkout)
        if not os.path.lexists(program):
            if not is_runner(program):
                hint = "Commit it, or give a command that builds it."
                raise PoncifError(f"The commit has no program {Path(today).name}.", hint=hint)
            program = today
    return shlex.join([program, *(_in_copy(word, checkout) for word in arguments)])


def _variables(folder: Path, checkout: Checkout) -> tuple[tuple[str, str], ...]:
    """So that the program imports the commit's modules, even where today's are installed."""
    places = {
        name: [_in_copy(place, checkout) for place in os.environ[name].split(os.pathsep)]
        for name in _SEARCH_PATHS
        if os.environ.get(name)
    }
    roots = (folder / "src", folder, checkout.folder / "src", checkout.folder)
    own = (root for root in roots if root.is_relative_to(checkout.folder) and root.is_dir())
    places.setdefault("PYTHONPATH", []).extend(map(str, dict.fromkeys(own)))
    joined = ((name, os.pathsep.join(paths)) for name, paths in places.items())
    return (*joined, ("PWD", str(folder)))


def _ask_for_program(project: Project, consent: Consent) -> None:
    """A command that is allowed for today's files is not thereby allowed for a commit's."""
    assert project.generation
    line = split_model(project.generation.model)[1]
    digest = project.generation.program
    if project.connection and project.connection.elsewhere:
        subject = f"{line}\0{digest}".encode()
        consent.ask("command", f"run that commit's own program for {line!r}", subject)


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
