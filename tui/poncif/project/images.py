"""Images fit to send: checked, upright, small, with no metadata, and prepared once."""

import hashlib
import os
import threading
from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.cases import is_url
from poncif.project.files import read_bytes, write_bytes
from poncif.records import Image

_MEDIA_TYPES = {".jpg": "image/jpeg", ".png": "image/png"}


class ImageStore:
    """Blocking, and safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, tuple[object, Image]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, source: str) -> Image:
        """`source` is an absolute path or a URL."""
        with self._locks.setdefault(source, threading.Lock()):
            stamp = None if is_url(source) else _stamp(source)
            known = self._known.get(source)
            if known and known[0] == stamp and known[1].path.exists():
                return known[1]
            if is_url(source):
                image = self._downloaded(source)
            else:
                image = self._prepared(read_bytes(Path(source), limits.IMAGE_BYTES), source)
            self._known[source] = (stamp, image)
            return image

    def _downloaded(self, url: str) -> Image:
        from poncif.project.downloads import download

        record = self._folder / f"{hashlib.sha256(url.encode()).hexdigest()}.url"
        if record.is_file() and (image := self._stored(record.read_bytes().hex(), url)):
            return image
        image = self._prepared(download(url), url)
        write_bytes(record, bytes.fromhex(image.digest))
        return image

    def _prepared(self, data: bytes, source: str) -> Image:
        digest = hashlib.sha256(data).hexdigest()
        if image := self._stored(digest, source):
            return image
        from poncif.project.pictures import convert

        try:
            suffix, converted = convert(data)
        except PoncifError as error:
            error.message = f"{source}: {error.message}"
            raise
        path = self._folder / f"{digest}{suffix}"
        write_bytes(path, converted)
        return Image(digest, _MEDIA_TYPES[suffix], path, source)

    def _stored(self, digest: str, source: str) -> Image | None:
        for suffix, media_type in _MEDIA_TYPES.items():
            path = self._folder / f"{digest}{suffix}"
            # A cloned repository could ship a link here to a file that is no image.
            if os.path.isfile(path) and not path.is_symlink():  # noqa: PTH113
                return Image(digest, media_type, path, source)
        return None


def _stamp(source: str) -> object:
    try:
        status = Path(source).stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
