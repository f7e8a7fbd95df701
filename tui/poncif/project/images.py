"""Images fit to send: checked, upright, small, with no metadata, and prepared once."""

import hashlib
import os
import threading
from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError
from poncif.project.attachments import is_url, stamp_of
from poncif.project.files import read_bytes, write_bytes
from poncif.records import Image

_DIGEST_BYTES = 32
_MEDIA_TYPES = {".jpg": "image/jpeg", ".png": "image/png"}


class ImageStore:
    """Blocking, and safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[tuple[str, int], tuple[object, Image]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, source: str, side: int | None = None) -> Image:
        """`source` is an absolute path or a URL, and `side` the prompt's `image_size`.

        Nothing is downloaded. Until `fetch`, a URL gives a stand-in that matches no stored answer.
        """
        side = side or limits.IMAGE_SIDE
        with self._locks.setdefault(source, threading.Lock()):
            stamp = None if is_url(source) else stamp_of(source)
            known = self._known.get((source, side))
            if known and known[0] == stamp and known[1].path.exists():
                return known[1]
            if not is_url(source):
                image = self._prepared(read_bytes(Path(source), limits.IMAGE_BYTES), source, side)
            elif downloaded := self._downloaded(source, side):
                image = downloaded
            else:
                name = self._record(source, side).stem
                return Image(name, _MEDIA_TYPES[".jpg"], self._folder / f"{name}.absent", source)
            self._known[source, side] = (stamp, image)
            return image

    def lacks(self, source: str, side: int | None = None) -> bool:
        """Whether this is a URL that has yet to be fetched."""
        return is_url(source) and self._downloaded(source, side or limits.IMAGE_SIDE) is None

    def fetch(self, url: str, side: int | None = None) -> None:
        """Only a run may call this: opening a cloned prompt must contact nobody."""
        from poncif.project.downloads import download

        side = side or limits.IMAGE_SIDE
        with self._locks.setdefault(url, threading.Lock()):
            if self.lacks(url, side):
                image = self._prepared(download(url), url, side)
                write_bytes(self._record(url, side), bytes.fromhex(image.digest))

    def _record(self, url: str, side: int) -> Path:
        """The file that holds the digest of what a URL gave."""
        return self._folder / f"{_digest(url.encode(), side)}.url"

    def _downloaded(self, url: str, side: int) -> Image | None:
        record = self._record(url, side)
        if not record.is_file() or record.stat().st_size != _DIGEST_BYTES:
            return None
        return self._stored(record.read_bytes().hex(), url)

    def _prepared(self, data: bytes, source: str, side: int) -> Image:
        digest = _digest(data, side)
        if image := self._stored(digest, source):
            return image
        from poncif.project.pictures import convert

        try:
            suffix, converted = convert(data, side)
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


def _digest(data: bytes, side: int) -> str:
    """Part of a request's hash. At the default size it is that of the bytes alone."""
    digest = hashlib.sha256(data)
    if side != limits.IMAGE_SIDE:
        digest.update(f"\0{side}".encode())
    return digest.hexdigest()
