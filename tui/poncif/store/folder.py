"""Makes the store's folder, and keeps poncif's files in it out of git."""

import re
from contextlib import suppress
from pathlib import Path

_OWN_FILES = (
    "/poncif.db*",
    "/running.lock",
    "/*.unsaved*",
    "/*.drafts.jsonl",
    f"/images/{'[0-9a-f]' * 16}*",
)
_ALREADY = re.compile(rb"^(?:\*|/poncif\.db\*)\s*$", re.MULTILINE)


def make_folder(folder: Path) -> None:
    """A folder that holds someone's own files keeps those in git's sight."""
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    with suppress(OSError):
        if not any(folder.iterdir()):
            ignore.write_text("*\n")
        elif not ignore.exists():
            ignore.write_text("\n".join(("/.gitignore", *_OWN_FILES, "")))
        elif not (ignore.is_symlink() or _ALREADY.search(ignore.read_bytes())):
            with ignore.open("a") as file:
                file.write("\n".join(("", *_OWN_FILES, "")))
