"""Where a prompt's files are kept. Light to import, so that the first paint can use it."""

import os
from pathlib import Path
from urllib.parse import quote

STORE_FILE = "poncif.db"


def nearest_folder(prompt_path: Path) -> Path:
    """The one that holds the prompt, or its `prompts` folder."""
    folder = Path(os.path.normpath(prompt_path.absolute())).parent
    return folder.parent if folder.name == "prompts" else folder


def project_folder(prompt_path: Path) -> Path:
    """The same, but a prompt deeper in a project's `prompts` belongs to that project too."""
    nearest = nearest_folder(prompt_path)
    for folder in (nearest, *nearest.parents):
        if _holds(folder, f"runs/{STORE_FILE}", ".git"):
            break
        # Someone's ~/prompts may hold whole projects, which are not one.
        if folder.name == "prompts" and _holds(
            folder.parent, f"runs/{STORE_FILE}", "cases", ".git"
        ):
            return folder.parent
    return nearest


def runs_folder(prompt_path: Path) -> Path:
    return project_folder(prompt_path) / "runs"


def name_in_runs(prompt_path: Path) -> str:
    """Starts the names of a prompt's own files there, and differs for each prompt of the store."""
    root = project_folder(prompt_path)
    inside = Path(os.path.normpath(prompt_path.absolute())).relative_to(root)
    # The plain name goes to the first of these that exists.
    names = (f"{prompt_path.stem}.md", prompt_path.name)
    usual = [place for name in names for place in (f"prompts/{name}", name)]
    if (own := inside.as_posix()) in usual and not _holds(root, *usual[: usual.index(own)]):
        return prompt_path.stem
    return quote(f"./{inside.as_posix()}", safe="").removeprefix(".")


def _holds(folder: Path, *names: str) -> bool:
    return any(os.path.exists(folder / name) for name in names)  # noqa: PTH110
