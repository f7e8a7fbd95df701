"""Where a prompt's files are kept. Light to import, so that the first paint can use it."""

import os
from pathlib import Path


def runs_folder(prompt_path: Path) -> Path:
    """Beside the `prompts` folder, or beside a prompt that is kept anywhere else."""
    folder = Path(os.path.normpath(prompt_path.absolute())).parent
    return (folder.parent if folder.name == "prompts" else folder) / "runs"
