"""The files behind a `cmd:` model. They are part of a version, as the prompt's text is."""

import glob
import hashlib
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.attachments import stamp_of
from poncif.project.by_products import as_counted, is_by_product, note_written
from poncif.project.case_finder import find_cases
from poncif.project.front_matter import PromptFile, parse_prompt
from poncif.project.imports import imported_by
from poncif.project.project import Program, Project

_DIGEST_LETTERS = 12
_GIT_SECONDS = 60
_COMMAND = "cmd:"
_RUNNERS = re.compile(
    r"(?:python|pypy|ruby|perl|php)[\d.]*|(?:ba|z|da|fi)?sh|node|deno|bun|np[mx]|uvx?|env|go|java"
    r"|cargo|poetry|docker"
)
_SYSTEM_FOLDERS = ("/bin", "/usr/bin")
_WRITTEN_TO = re.compile(r">+\s*\S+")
_BY_PRODUCTS = (".log", ".pyc", ".poncif")


def with_program(project: Project, file: PromptFile) -> Project:
    """The project, with the digest of its files in each `cmd:` model's generation."""
    own, program = project.generation, Program()
    if own and project.connection and own.model.startswith(_COMMAND):
        program = _program_of(project.connection.model, project, file)
        own = replace(own, program=program.digest)
    files, judges = set(program.files), []
    for judge in project.judges:
        generation = judge.generation
        if own and generation.model == own.model:
            generation = replace(generation, program=own.program)
        elif generation.model.startswith(_COMMAND):
            named = dict(_named_files(judge.connection.model))
            named |= _by_name(imported_by(named.values()) - set(named.values()))
            files.update(named.values())
            counted = as_counted(_by_products(named), project.runs)
            program = replace(program, by_products=(*program.by_products, *counted.items()))
            generation = replace(generation, program=_digest(named, counted))
        judges.append(replace(judge, generation=generation))
    program = replace(program, files=frozenset(files))
    return replace(project, generation=own, judges=tuple(judges), program=program)


def note_what_it_wrote(project: Project) -> None:
    """Call when a run ends, so that its programs' logs and caches make no new version."""
    if project.program.files and not (project.connection and project.connection.elsewhere):
        now = with_program(project, parse_prompt(project.source)).program
        left = {path: content_of(path) for path, _ in now.by_products}
        note_written(dict(project.program.by_products), left, project.runs)


def _program_of(model: str, project: Project, file: PromptFile) -> Program:
    depends, problem = file.settings.depends, None
    left_out = [pattern[1:] for pattern in depends or () if pattern.startswith("!")]
    if depends and left_out:
        depends = [pattern for pattern in depends if not pattern.startswith("!")] or None
    bases, named = (project.path.parent, Path()), dict(_named_files(model))
    if depends is None:
        others = {name: Path(name).absolute() for name in _tracked_names()}
        others |= _by_name(imported_by(named.values()))
    else:
        others = {}
        for pattern in depends:
            found = dict(_matches(pattern, bases))
            others |= found
            if not found:
                problem = PoncifError(
                    f"In `depends`, '{pattern}' matches no file.",
                    hint="Write it from the prompt's folder, or from where you start poncif.",
                    path=project.path,
                    line=project.key_lines.get("depends"),
                )
    aside, counted = _Aside(project, file), set(named.values())
    files = {name: path for name, path in others.items() if not (path in counted or path in aside)}
    unwanted = {path for pattern in left_out for _, path in _matches(pattern, bases)}
    files = {name: path for name, path in (files | named).items() if path not in unwanted}
    # A file that is added where a glob looks changes the program too.
    folders = {path.parent for path in others.values()} if depends else set()
    by_products = as_counted(_by_products(files), project.runs)
    watched = frozenset({*files.values(), *folders})
    return Program(_digest(files, by_products), watched, problem, tuple(by_products.items()))


def _by_name(paths: set[Path]) -> dict[str, Path]:
    return {Path(os.path.relpath(path)).as_posix(): path for path in paths}


def _by_products(files: dict[str, Path]) -> dict[Path, str]:
    return {path: content_of(path) for path in files.values() if is_by_product(path)}


class _Aside:
    """Prompts, cases and what poncif writes: no part of a program, unless its command says so."""

    def __init__(self, project: Project, file: PromptFile) -> None:
        prompt, root = _whole(project.path), _whole(project.runs.parent)
        self._prompts = root / "prompts"
        self._places = {root / "runs", root / "cases", prompt, prompt.with_suffix(".cliches")}
        # Never those of --cases, which would make the same program two.
        for other in (prompt, *prompt.parent.glob("*.md")):
            with suppress(PoncifError):
                cases = find_cases(other, file.settings.cases if other == prompt else None)
                self._places |= {other, other.with_suffix(".cliches"), *map(_whole, cases)}
        self._folders = tuple(f"{place}{os.sep}" for place in self._places)

    def __contains__(self, path: Path) -> bool:
        if path in self._places or path.suffix in _BY_PRODUCTS:
            return True
        is_prompt = path.suffix in (".md", ".cliches") and path.is_relative_to(self._prompts)
        return is_prompt or str(path).startswith(self._folders)


def is_runner(word: str) -> bool:
    """Whether this names an interpreter or the like, which is no part of the user's program."""
    return bool(_RUNNERS.fullmatch(Path(word).stem) or _RUNNERS.fullmatch(Path(word).name))


def _named_files(model: str) -> Iterator[tuple[str, Path]]:
    words = _words(model.removeprefix(_COMMAND))
    for before, word in zip(["", *words], words, strict=False):
        module = word.partition(":")[0].replace(".", "/")
        names = [word, word.partition("=")[2], word.rpartition(":")[0]]
        if before == "-m" or ":" in word:
            names += [f"{module}.py", f"{module}/__main__.py"]
        if not before and (found := shutil.which(word)):
            is_given = is_runner(word) or str(Path(found).parent) in _SYSTEM_FOLDERS
            names = [] if is_given else [found]
        for name in map(os.path.expanduser, names):
            if os.path.isfile(name) and not name.endswith(_BY_PRODUCTS):  # noqa: PTH113
                yield f"{word}\0{Path(name).name}", _whole(Path(name))


def _words(line: str) -> list[str]:
    """With those of a line that is given to a shell, less the files that it writes."""
    try:
        words = shlex.split(line)
    except ValueError:
        return []  # the backend says what is wrong with it
    inner = (re.split(r"""[\s;&|<()"']+""", _WRITTEN_TO.sub(" ", w)) for w in words if " " in w)
    return [*words, *(word for parts in inner for word in parts if word)]


def _tracked_names() -> list[str]:
    """Those in the current folder, where the command runs. None outside a repository."""
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"]
    try:
        done = subprocess.run(command, capture_output=True, check=False, timeout=_GIT_SECONDS)
    except FileNotFoundError:
        return []
    except (OSError, subprocess.TimeoutExpired) as error:
        hint = "List them in `depends`."
        raise PoncifError(f"git cannot list the program's files: {error}.", hint=hint) from error
    return [os.fsdecode(name) for name in done.stdout.split(b"\0") if name]


def _matches(pattern: str, bases: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """From the first base where it matches. A folder stands for all that is in it."""
    pattern = os.path.expanduser(pattern.replace("\\", "/").replace("\0", ""))  # noqa: PTH111
    for base in bases:
        names = [
            name
            for whole in (pattern, f"{pattern}/**")
            for name in glob.glob(whole, root_dir=base, recursive=True)  # noqa: PTH207
            if (base / name).is_file() and "__pycache__" not in name
        ]
        if names:
            yield from ((Path(name).as_posix(), _whole(base / name)) for name in names)
            return


def _digest(files: dict[str, Path], by_products: dict[Path, str]) -> str:
    contents = [
        (name, by_products.get(path) or content_of(path))
        for name, path in sorted(files.items())
        if by_products.get(path) != ""
    ]
    return hashlib.sha256(ascii(contents).encode()).hexdigest()[:_DIGEST_LETTERS]


def content_of(path: Path) -> str:
    """A digest of its bytes. Empty for a folder, or a file that cannot be read."""
    return _content(path, stamp_of(path))


@lru_cache(maxsize=100_000)
def _content(path: Path, stamp: object) -> str:
    """`stamp` only keys the cache."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _whole(path: Path) -> Path:
    return path.parent.resolve() / path.name if path.name != ".." else path.resolve()
