"""Finds the prompts of a folder."""

from collections.abc import Iterator
from pathlib import Path

from poncif.errors import PoncifError
from poncif.project.case_finder import NoCasesError, find_cases
from poncif.project.files import read_text

_NOT_PROMPTS = ("runs", "cases", "node_modules")


def prompts_in(folder: Path, *, has_cases: bool) -> tuple[list[Path], list[Path]]:
    """Its prompts at any depth, and the other Markdown files: those with no cases and no keys.

    `has_cases` says that the command line names the cases.
    """
    if (folder / "prompts").is_dir():
        folder /= "prompts"
    found = list(_markdown_files(folder))
    prompts = [path for path in found if has_cases or _is_prompt(path)]
    if not prompts:
        hint = "A prompt is a .md file with cases. 'poncif init' writes starters."
        raise PoncifError("There is no prompt in this folder.", hint=hint, path=folder)
    return prompts, [path for path in found if path not in prompts]


def _markdown_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir():
            if not (path.is_symlink() or path.name in _NOT_PROMPTS):
                yield from _markdown_files(path)
        elif path.suffix.lower() == ".md" and path.stem.lower() != "readme":
            yield path


def _is_prompt(path: Path) -> bool:
    try:
        find_cases(path, None)
    except NoCasesError:
        return read_text(path).lstrip().startswith("---")
    return True
