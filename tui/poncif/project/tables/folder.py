"""A folder of images, one case each."""

import os
import re
from pathlib import Path

from poncif.project.tables.table import Table, check_size
from poncif.text import plural

_READABLE = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"}
_UNREADABLE = {".heic", ".heif", ".svg", ".dng", ".cr2", ".nef", ".arw"}


def read_folder(folder: Path) -> Table:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if not name.startswith((".", "__")) and name != "runs"
        ]
        within = Path(parent).relative_to(folder)
        files += [within / name for name in names if not name.startswith(".")]
        check_size(len(files), 1, None)
    images = sorted((file for file in files if file.suffix.lower() in _READABLE), key=_natural)
    ids = [image.with_suffix("").as_posix() for image in images]
    if len(set(ids)) < len(ids):
        ids = [image.as_posix() for image in images]
    rows = [[name, image.as_posix()] for name, image in zip(ids, images, strict=True)]
    table = Table("folder", ["id", "image"], rows, [0] * len(rows))
    if skipped := [file for file in files if file.suffix.lower() in _UNREADABLE]:
        count = plural(len(skipped), "image")
        table.notices.append(f"Skipped {count} such as {skipped[0]}; convert to JPEG or PNG.")
    return table


def _natural(path: Path) -> list[str]:
    """`2.jpg` before `10.jpg`."""
    pieces = re.split(r"(\d+)", path.as_posix())
    return [
        *(piece.zfill(20) if piece.isdigit() else piece.casefold() for piece in pieces),
        str(path),
    ]
