"""poncif as a user gets it: the built wheel in a fresh environment, with its bytecode."""

import subprocess
import sys
from pathlib import Path

_PROJECT = Path(__file__).resolve().parents[2]


def install_wheel(folder: Path) -> Path:
    """The environment's folder. Needs `uv`."""
    environment = folder / "venv"
    _uv("build", "--wheel", "--out-dir", folder, _PROJECT)
    _uv("venv", "--python", sys.executable, environment)
    _uv("pip", "install", "--compile-bytecode", "--python", environment, *folder.glob("*.whl"))
    return environment


def megabytes_in(folder: Path, *, bytecode: bool = False) -> float:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files if bytecode or path.suffix != ".pyc") / 1e6


def _uv(*arguments: object) -> None:
    subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True)
