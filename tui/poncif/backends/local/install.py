"""The child that downloads and converts the model. Its memory goes back when it ends."""

import errno
import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import filelock
import huggingface_hub
from huggingface_hub.utils.tqdm import tqdm

from poncif.backends.local.convert import convert
from poncif.backends.local.model import NAME, REPOSITORY, REVISION
from poncif.backends.local.pipe import Parent
from poncif.text import one_line

_SECONDS_BETWEEN_REPORTS = 0.1
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)


class DownloadError(Exception):
    pass


def install(folder: Path, parent: Parent) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{folder}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        parent.send(progress=f"Waiting for another poncif to install {NAME}", fraction=None)
        lock.acquire()
    try:
        downloads = Path(f"{folder}.download")
        if not folder.is_dir():
            _build(folder, downloads, parent)
        shutil.rmtree(downloads, ignore_errors=True)
    finally:
        lock.release()


def _build(folder: Path, downloads: Path, parent: Parent) -> None:
    config = _download("config.json", downloads)
    tokenizer = _download("tokenizer.json", downloads)
    weights = _download("model.safetensors", downloads, _progress_bar(parent))
    parent.send(progress=f"Converting {NAME}, once (needs up to 3 GB of memory)", fraction=None)
    unfinished = Path(f"{folder}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        convert(config, tokenizer, weights, unfinished)
    except (ValueError, KeyError) as error:
        shutil.rmtree(downloads, ignore_errors=True)
        raise DownloadError(f"its files are damaged ({error})") from error
    for path in unfinished.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    unfinished.rename(folder)


def _download(name: str, downloads: Path, bar: type[tqdm] | None = None) -> Path:
    """The copy in the user's Hugging Face cache if there is one, or else a new one."""
    for cache in (None, downloads):
        known = huggingface_hub.try_to_load_from_cache(REPOSITORY, name, cache, REVISION)
        if isinstance(known, str):
            return Path(known)
    try:
        # Offline, this fails at once, where the download would retry for half a minute.
        url = huggingface_hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
        huggingface_hub.get_hf_file_metadata(url, token=False)
        path = huggingface_hub.hf_hub_download(
            REPOSITORY, name, revision=REVISION, cache_dir=downloads, token=False, tqdm_class=bar
        )
    except Exception as error:  # the hub's transports have no error class in common
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise
        raise DownloadError(one_line(str(error.__cause__ or error), 200)) from error
    return Path(path)


def _progress_bar(parent: Parent) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]
            self._reported = 0.0

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
                self._reported = time.monotonic()
                size = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                fraction = min(self.n / self.total, 1.0)
                parent.send(progress=f"Downloading {NAME}, once: {size}", fraction=fraction)

    return Bar


def main() -> None:
    parent, folder = Parent(), Path(sys.argv[1])
    try:
        install(folder, parent)
    except DownloadError as error:
        hint = "Check the network and run again; it is needed only this once."
        parent.send(error=f"Cannot download {REPOSITORY}: {str(error).rstrip('.')}.", hint=hint)
    except OSError as error:
        hint = "It needs 1.1 GB there; PONCIF_CACHE_DIR chooses another folder."
        parent.send(error=f"Cannot install the model in {folder.parent}: {error}.", hint=hint)
    else:
        parent.send(ready=True)


if __name__ == "__main__":
    main()
