"""A commit's files, copied out of git without touching the working tree or its index."""

import os
import subprocess
import tempfile
from pathlib import Path

from poncif.errors import PoncifError
from poncif.text import one_line

_SECONDS = 300
# Set inside a hook, where they would point every command below at the user's own index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "index.sparse=false",
    "submodule.recurse=false",
)


class GitError(PoncifError):
    """git is missing, or it refused."""


def repository_of(path: Path) -> Path:
    """The top folder of the working tree that holds this file."""
    top = _git(path.absolute().parent, "rev-parse", "--show-toplevel")
    return Path(top.removesuffix("\n")).resolve()


def commit_named(root: Path, ref: str) -> str | None:
    """The commit's id. Only this function hands git the user's words, and never as an option."""
    if not ref or ref.startswith(("-", "^")) or "\0" in ref:
        return None
    try:
        found = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref).strip()
        return _git(root, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}").strip()
    except GitError:
        return None


class Checkout:
    """A temporary folder that gets the commit's files as they are asked for. Close it."""

    def __init__(self, root: Path, commit: str) -> None:
        self.root, self.commit = root, commit
        self._temporary = tempfile.TemporaryDirectory(prefix="poncif-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name).resolve() / (root.name or "root")
        self._is_whole = False
        # A repository of its own, so that a program's tracked files are listed as at home.
        hashes = _git(root, "rev-parse", "--show-object-format").strip()
        options = ("--quiet", "--template=", f"--object-format={hashes}")
        _git(self.folder.parent, "init", *options, str(self.folder))
        self._on_index("read-tree", commit)
        self._names = set(self._on_index("ls-files", "-z").split("\0"))

    @property
    def tree(self) -> str:
        """An id that changes with any of the commit's files."""
        return _git(self.root, "rev-parse", f"{self.commit}^{{tree}}").strip()

    def place_of(self, path: Path) -> Path:
        """Where a file of the working tree is in the copy. Any other file stays where it is."""
        return self.folder / path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def fetch(self, place: Path) -> None:
        """Write the file at this place of the copy, if the commit has one."""
        place = Path(os.path.normpath(place))
        if self._is_whole or not place.is_relative_to(self.folder):
            return
        name = place.relative_to(self.folder)
        if name.as_posix() in self._names:
            self._write("--", name.as_posix())
        if place.is_symlink() or any(above.as_posix() in self._names for above in name.parents):
            self.fetch_all()  # a link may lead anywhere

    def fetch_all(self) -> None:
        if not self._is_whole:
            self._write("--all")
            self._is_whole = True

    def former_path(self, path: Path) -> Path:
        """What a file of the working tree was called at the commit, where git sees a rename."""
        name = path.relative_to(self.root).as_posix()
        if name in self._names:
            return path
        options = ("-z", "--name-status", "--find-renames", "--diff-filter=R")
        words = _git(self.root, "diff-index", *options, self.commit, "--").split("\0")
        return self.root / dict(zip(words[2::3], words[1::3], strict=True)).get(name, name)

    def close(self) -> None:
        self._temporary.cleanup()

    def _write(self, *which: str) -> None:
        self._on_index("checkout-index", "--force", f"--prefix={self.folder}/", *which)

    def _on_index(self, *arguments: str) -> str:
        return _git(self.root, *arguments, index=self.folder / ".git" / "index")


def _git(folder: Path, *arguments: str, index: Path | None = None) -> str:
    variables = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    variables |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    if index:
        variables["GIT_INDEX_FILE"] = str(index)
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", *settings, *arguments],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git cannot be run: {error}.", hint="Install git.") from error
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace").removeprefix("fatal: "), 300)
        raise GitError(f"git says: {said.rstrip('.')}.")
    return os.fsdecode(done.stdout)
