"""Reads text as editors and spreadsheets save it, and writes it back the same way."""

import io
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError, nearest
from poncif.text import encodable

# The fewer candidates, the better a short file is read.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "gb18030", "cp949", "big5"),
)
# A lone £ or ï says little, and without this would as soon be read as Polish Ł or Czech ď.
_PRIOR: dict[str | None, float] = {"cp1252": 1.5}
_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")
_FENCE = re.compile(r"```\w* *(?=[\r\n])")
_DOS_END = "\x1a"


@dataclass(frozen=True, slots=True)
class Decoded:
    raw: str
    """With the file's own line ends."""
    encoding: str = "utf-8"
    head: str = ""
    """What stands before `raw`, such as a byte-order mark."""
    tail: str = ""

    @property
    def text(self) -> str:
        return with_plain_line_ends(self.raw)

    @property
    def newline(self) -> str:
        first = _LINE_END.search(self.raw)
        return first[0] if first else "\n"

    @property
    def notices(self) -> list[str]:
        """A legacy encoding is only ever a guess."""
        if self.encoding.startswith("utf"):
            return []
        name = self.encoding.replace("cp125", "Windows-125")
        return [f"Read as {name}. If letters look wrong, save as UTF-8."]

    def unwrapped(self) -> "Decoded":
        """Without the code fence of a table pasted from a chat, or DOS's end mark."""
        raw, head, tail = self.raw, self.head, ""
        if raw.endswith(_DOS_END):
            raw, tail = raw[:-1], _DOS_END
        if (fence := _FENCE.match(raw)) and (end := raw.rstrip()).endswith(("\n```", "\r```")):
            head += fence[0]
            raw, tail = raw[fence.end() : len(end) - 3], raw[len(end) - 3 :] + tail
        return Decoded(raw, self.encoding, head, tail)

    def lines(self) -> list[str]:
        """Each with its own line end."""
        return io.StringIO(self.raw, newline="").readlines()

    def spliced(self, start: int, end: int, text: str) -> str:
        """`raw` with `text`, in the file's line ends, in place of that span."""
        return self.raw[:start] + text.replace("\n", self.newline) + self.raw[end:]

    def extended(self, lines: Iterable[str]) -> str:
        """`raw` with more lines, above any blank ones at its end."""
        end = _LINE_END.search(self.raw, len(self.raw.rstrip()))
        place = end.start() if end else len(self.raw)
        return self.spliced(place, place, "".join(f"\n{line}" for line in lines))

    def encode(self, raw: str) -> bytes:
        """In the file's encoding; in UTF-8 when that one lacks a character."""
        whole = encodable(self.head + raw + self.tail)
        try:
            return whole.encode(self.encoding)
        except UnicodeEncodeError:
            return whole.encode("utf-8-sig")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise PoncifError("This is not a file.", hint="Give a file's path.", path=path)
        if path.stat().st_size > limit:
            message = f"This file is over the limit of {limit // limits.MEGABYTE} MB."
            raise PoncifError(message, hint="Use a smaller one.", path=path)
        return path.read_bytes()
    except FileNotFoundError:
        raise PoncifError("No such file.", hint=missing_file_hint(path), path=path) from None
    except (OSError, ValueError) as error:
        raise PoncifError(f"Cannot read this file: {_reason(error)}.", path=path) from error


def missing_file_hint(path: Path) -> str:
    with suppress(OSError, ValueError):
        if close := nearest(path.name, (other.name for other in path.parent.iterdir())):
            return f"Did you mean '{close}'?"
    return "Check the path."


def decode(data: bytes, path: Path) -> Decoded:
    encoding = "utf-8" if b"\0" not in data and _is_utf8(data) else _detected(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = "This line is not text, or is not in the same encoding as the rest of the file."
        raise PoncifError(message, hint="Save it as UTF-8.", path=path, line=line) from None
    return Decoded(text.removeprefix(_MARK), encoding, _MARK if text.startswith(_MARK) else "")


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _detected(data: bytes) -> str:
    """chardet's choice. It is shown the lines that tell, which may come late in a long file."""
    import chardet

    if b"\0" not in data:
        lines = list(islice((line for line in io.BytesIO(data) if not line.isascii()), 10_000))
        if sum(map(_is_utf8, lines)) * 20 > len(lines):
            return "utf-8"  # two files joined: no encoding reads both parts, so this is refused
        data = b"".join(lines)
    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _PRIOR.get(guess["encoding"], 1))
    found = best["encoding"]
    if found == "utf-16":  # by its mark, whose byte order an edit keeps
        return "utf-16-be" if data.startswith(b"\xfe") else "utf-16-le"
    return found or "utf-8"


def read_decoded(path: Path) -> Decoded:
    """A prompt or flags file."""
    return decode(read_bytes(path, limits.PROMPT_BYTES), path)


def read_text(path: Path) -> str:
    """A prompt or flags file, with `\\n` line ends."""
    return read_decoded(path).text


def write_text(path: Path, text: str) -> None:
    """Replace the file atomically, in the encoding and line ends that it has."""
    try:
        old = read_decoded(path)
    except PoncifError:
        old = Decoded("")
    write_bytes(path, old.encode(with_plain_line_ends(text).replace("\n", old.newline)))


def write_bytes(path: Path, data: bytes, *, replacing: bytes | None = None) -> None:
    """Replace the file atomically, through any symbolic link, keeping its permissions.

    With `replacing`, only if that is still what the file holds.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".poncif-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        if not target.parent.exists():  # a file in its place must fail as "not a directory"
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replacing is not None and target.read_bytes() != replacing:
            raise PoncifError("This file has just been changed.", hint="Try again.", path=path)
        draft.replace(target)
    except OSError as error:
        message = f"Cannot write this file: {_reason(error)}."
        raise PoncifError(message, hint="It is unchanged.", path=path) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
