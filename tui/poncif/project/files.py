"""Reads text as editors and spreadsheets save it, and writes it back the same way."""

import codecs
import io
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from poncif import limits
from poncif.errors import PoncifError, nearest

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile(r"\r\n?|\n")
_ACCENT = re.compile("[à-ÿ‐-…]")
# Bytes that Windows-1252 lacks, or a run of non-Latin letters.
_NOT_WESTERN = re.compile(rb"[\0\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{4}")
_MAC_ACCENT = re.compile(rb"[a-z][\x8d-\x90]")  # ç é è ê
_NOT_LATIN = re.compile(rb"\0|[\x80-\xff]{4}")
_FENCE = re.compile(r"```\w* *(?=[\r\n])")
_DOS_END = "\x1a"
_SAVE_AS_UTF8 = "Save it as UTF-8."


@dataclass(frozen=True, slots=True)
class Decoded:
    raw: str
    """With the file's own line ends."""
    encoding: str = "utf-8"
    mark: bytes = b""
    """The bytes before `raw`, such as a byte-order mark."""
    tail: str = ""

    @property
    def text(self) -> str:
        return with_plain_line_ends(self.raw)

    @property
    def newline(self) -> str:
        first = _LINE_END.search(self.raw)
        return first[0] if first else "\n"

    def unwrapped(self) -> "Decoded":
        """Without the code fence of a table pasted from a chat, or DOS's end mark."""
        raw, mark, tail = self.raw, self.mark, ""
        if raw.endswith(_DOS_END):
            raw, tail = raw[:-1], _DOS_END
        if (fence := _FENCE.match(raw)) and (end := raw.rstrip()).endswith(("\n```", "\r```")):
            mark += fence[0].encode(self.encoding)
            raw, tail = raw[fence.end() : len(end) - 3], raw[len(end) - 3 :] + tail
        return Decoded(raw, self.encoding, mark, tail)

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
        try:
            return self.mark + (raw + self.tail).encode(self.encoding)
        except UnicodeEncodeError:
            return (
                codecs.BOM_UTF8
                + self.mark.removeprefix(codecs.BOM_UTF8)
                + (raw + self.tail).encode(errors="replace")
            )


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
    mark = next((mark for mark in _BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    body = data[len(mark) :]
    wide = body.count(b"\0") * 10 > len(body)  # UTF-16 with no mark, not a stray NUL
    encoding = _BYTE_ORDER_MARKS.get(mark) or (_guess(body, path) if wide else "utf-8")
    try:
        return Decoded(body.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        if mark or _is_partly_utf8(body):
            line = body.count(b"\n", 0, error.start) + 1
            message = "This line is not in the same encoding as the rest of the file."
            raise PoncifError(message, hint=_SAVE_AS_UTF8, path=path, line=line) from None
    # Detectors take a short French file for Czech or Baltic, so the usual encoding goes first.
    if _MAC_ACCENT.search(body) and not _NOT_LATIN.search(body):
        encoding = "mac_roman"
    else:
        encoding = _guess(body, path) if _NOT_WESTERN.search(body) else "cp1252"
    return Decoded(body.decode(encoding), encoding)


def _is_partly_utf8(data: bytes) -> bool:
    """Two-byte encodings form valid UTF-8 by chance, but not for most letters or a whole line."""
    text = data.decode(errors="replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", errors="ignore")) - invalid
    whole_lines = (line for line in text.split("\n") if "\ufffd" not in line)
    return valid >= invalid or any(map(_ACCENT.search, whole_lines))


def _guess(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    if b"\0" in data:
        matches = from_bytes(data, cp_isolation=["utf_16_le", "utf_16_be"])
    else:
        usual = ["cp1252", "mac_roman", "cp1251", "cp932", "gb18030", "cp949", "big5"]
        matches = from_bytes(data, cp_isolation=usual) or from_bytes(data)
    if (best := matches.best()) is None:
        raise PoncifError("This is not a text file.", hint=_SAVE_AS_UTF8, path=path)
    return best.encoding


def read_text(path: Path) -> str:
    """A prompt or flags file, with `\\n` line ends."""
    return decode(read_bytes(path, limits.PROMPT_BYTES), path).text


def write_text(path: Path, text: str) -> None:
    """Replace the file atomically, in the encoding and line ends that it has."""
    try:
        old = decode(read_bytes(path, limits.PROMPT_BYTES), path)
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
