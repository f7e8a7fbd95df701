"""A commit's `cmd:` program, run from a copy of the commit so that none of it is today's."""

import os
import shlex
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from poncif.backends.catalog import split_model
from poncif.backends.protocol import Elsewhere
from poncif.errors import PoncifError
from poncif.project.front_matter import PromptFile
from poncif.project.git import Checkout
from poncif.project.program import is_runner, with_program
from poncif.project.project import Project
from poncif.project.trust import Consent
from poncif.records import Generation

_INSTALLED = ("node_modules", ".env")
"""What a program needs beside it and git does not hold. A virtual environment is left out, since
a tool such as uv would point it at the copy."""
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB")


def with_committed_program(
    project: Project, today: Generation, file: PromptFile, path: Path, checkout: Checkout
) -> Project:
    """`today` is today's model, and `path` the prompt in the copy."""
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


def ask_for_program(project: Project, consent: Consent) -> None:
    """A command that is allowed for today's files is not thereby allowed for a commit's."""
    assert project.generation
    line = split_model(project.generation.model)[1]
    digest = project.generation.program
    if project.connection and project.connection.elsewhere:
        subject = f"{line}\0{digest}".encode()
        consent.ask("command", f"run that commit's own program for {line!r}", subject)
