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
from poncif.project.case_finder import find_cases
from poncif.project.front_matter import PromptFile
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
    if own and own.model.startswith(_COMMAND):
        program = _program_of(own.model, project, file)
        own = replace(own, program=program.digest)
    files, judges = set(program.files), []
    for judge in project.judges:
        generation = judge.generation
        if own and generation.model == own.model:
            generation = replace(generation, program=own.program)
        elif generation.model.startswith(_COMMAND):
            named = dict(_named_files(generation.model))
            files.update(named.values())
            generation = replace(generation, program=_digest(named))
        judges.append(replace(judge, generation=generation))
    program = replace(program, files=frozenset(files))
    return replace(project, generation=own, judges=tuple(judges), program=program)


def _program_of(model: str, project: Project, file: PromptFile) -> Program:
    depends, problem = file.settings.depends, None
    if depends is None:
        others = {name: Path(name).absolute() for name in _tracked_names()}
    else:
        others = {}
        for pattern in depends:
            found = dict(_matches(pattern, (project.path.parent, Path())))
            others |= found
            if not found:
                problem = PoncifError(
                    f"In `depends`, '{pattern}' matches no file.",
                    hint="Write it from the prompt's folder, or from where you start poncif.",
                    path=project.path,
                    line=project.key_lines.get("depends"),
                )
    named = dict(_named_files(model))
    aside, counted = _Aside(project, file), set(named.values())
    files = {name: path for name, path in others.items() if not (path in counted or path in aside)}
    files |= named
    # A file that is added where a glob looks changes the program too.
    folders = {path.parent for path in others.values()} if depends else set()
    return Program(_digest(files), frozenset({*files.values(), *folders}), problem)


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


def _digest(files: dict[str, Path]) -> str:
    contents = [(name, content_of(path)) for name, path in sorted(files.items())]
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
