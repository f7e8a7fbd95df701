"""Which files a prompt may send unasked: a cloned one could name any of the user's own."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from poncif.project.locations import nearest_folder, project_folder
from poncif.project.trust import Consent
from poncif.text import listed


class Boundary:
    """The project's folder, the usual `cases` folder, and the git repository around them."""

    def __init__(self, prompt: Path, consent: Consent, servers: Sequence[str]) -> None:
        """`servers` are the remote ones that the file names. They get the project's files only."""
        self._consent = consent
        self._servers = servers
        project = nearest_folder(prompt).resolve()
        self._roots = [project]
        if not servers:
            self._roots.append(prompt.absolute().parent.resolve().parent / "cases")
            self._roots.append(project_folder(prompt).resolve() / "cases")
            self._roots += repository_of(project)

    def ask_for_cases(self, path: Path) -> bool:
        """Whether the file or folder of cases may be sent. Consent is for that one alone."""
        return self._ask([str(place) for place in self._outside([path])])

    def ask_for_files(self, paths: Iterable[Path]) -> bool:
        """The same for what the cases and settings name. Consent is for their folders."""
        return self._ask(sorted({str(place.parent) for place in self._outside(paths)}))

    def _outside(self, paths: Iterable[Path]) -> list[Path]:
        real = (Path(os.path.realpath(path)) for path in paths if "\0" not in str(path))
        return [path for path in real if not self._holds(path)]

    def _holds(self, path: Path) -> bool:
        # These lie in the repository, but did not come with it, and hold keys.
        if ".git" in path.parts or path.name == ".env" or path.name.startswith(".env."):
            return False
        return any(path.is_relative_to(root) for root in self._roots)

    def _ask(self, places: list[str]) -> bool:
        if not places:
            return True
        receiver = " and ".join(self._servers) or "its model"
        description = f"send files from {listed(places, 3)} to {receiver}"
        return self._consent.ask("files", description, repr((places, self._servers)).encode())


def repository_of(project: Path) -> list[Path]:
    """The nearest one. A home folder that is kept in git does not count."""
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111
    for folder in (project, *project.parents):
        if os.path.exists(folder / ".git"):  # noqa: PTH110
            return [] if home.is_relative_to(folder) else [folder]
    return []
