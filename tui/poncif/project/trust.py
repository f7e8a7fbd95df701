"""What a prompt file may run or contact. Consent is kept outside the repository."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from poncif.project.files import write_bytes
from poncif.project.project import Permission, PermissionKind


def config_folder() -> Path:
    if chosen := os.environ.get("PONCIF_CONFIG_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_config_path("poncif")


def allow(prompt_path: Path, permissions: Iterable[Permission]) -> None:
    """Remember consent for this prompt file, and for that exact command, code or URL."""
    for permission in permissions:
        note = f"{prompt_path.resolve()} may {permission.description}\n"
        write_bytes(_record(prompt_path, permission), note.encode(errors="replace"))


class Consent:
    """Collects what one loading of a prompt file asks for."""

    def __init__(self, prompt_path: Path, *, everything: bool) -> None:
        self._path = prompt_path
        self._everything = everything
        self.pending: list[Permission] = []

    def ask(self, kind: PermissionKind, description: str, subject: bytes) -> bool:
        """Whether it is allowed; if not, it joins `pending`."""
        permission = Permission(kind, description, hashlib.sha256(subject).hexdigest())
        if self._everything or _record(self._path, permission).exists():
            return True
        if permission not in self.pending:
            self.pending.append(permission)
        return False


def _record(prompt_path: Path, permission: Permission) -> Path:
    # The folder is resolved but not the file: a link to a trusted prompt has other neighbours.
    place = prompt_path.absolute().parent.resolve() / prompt_path.name
    identity = os.fsencode(f"{place}\0{permission.kind}\0{permission.fingerprint}")
    return config_folder() / "allowed" / hashlib.sha256(identity).hexdigest()
