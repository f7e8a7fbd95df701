"""A bundle's records, and reading them. docs/sharing.md describes the format for users."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from poncif import limits
from poncif.errors import PoncifError
from poncif.records import Generation, Stop

NAME = "poncif-bundle"
VERSION = 1

_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
_Count = Annotated[int, Field(ge=0, lt=2**53)]
_AGAIN = "Nothing was imported. Export or copy it again."


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class BundleHeader(Record):
    format: str = NAME
    version: int = VERSION
    prompt: str


class VersionRecord(Record):
    kind: Literal["version"] = "version"
    id: str
    number: Annotated[int, Field(ge=1, le=10**6)] | None
    template: str
    system: str
    generation: Generation
    inputs: tuple[str, ...]
    files: tuple[str, ...]
    outdated: bool = False
    served: str
    judges: dict[str, tuple[str, str]] | None
    source: str
    samples: int = Field(ge=1, le=limits.REPEATS)
    created: float
    last_run: float
    note: str
    tags: tuple[str, ...]
    parent: str | None
    reason: str


class Opinion(Record):
    """A person's thumb, if they gave one, with their note."""

    up: bool | None
    note: str


class AnswerRecord(Record):
    kind: Literal["answer"] = "answer"
    id: _Hash
    request: _Hash
    twin: _Count
    sample: _Count
    case_key: str
    version: str
    created: float
    text: str
    stop: Stop
    detail: str
    duration: float
    tokens_in: _Count | None
    tokens_out: _Count | None
    cost: float | None
    model: str
    reasoning: str
    tool_calls: list[tuple[str, str]]
    opinions: list[Opinion]
    tags: list[str]
    redrawn_by: list[str]


class UsesRecord(Record):
    kind: Literal["uses"] = "uses"
    version: str
    requests: list[_Hash]


class PickRecord(Record):
    kind: Literal["pick"] = "pick"
    answers: tuple[_Hash, _Hash]
    winner: _Hash | None


class EndRecord(Record):
    kind: Literal["end"] = "end"
    records: int


Entry = VersionRecord | AnswerRecord | UsesRecord | PickRecord
_ENTRIES: TypeAdapter[Entry | EndRecord] = TypeAdapter(
    Annotated[Entry | EndRecord, Field(discriminator="kind")]
)


def read_header(path: Path) -> BundleHeader:
    line = next(_lines(path), b"")
    try:
        fields = json.loads(line)
        if fields["format"] == NAME and fields["version"] > VERSION:
            found = f"format {fields['version']}; this one reads up to {VERSION}"
            hint = "Nothing was imported. Upgrade poncif."
            raise PoncifError(
                f"This bundle is from a newer poncif ({found}).", hint=hint, path=path
            )
        if (header := BundleHeader.model_validate_json(line)).format == NAME:
            return header
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise _not_a_bundle(path)


def read_entries(path: Path) -> Iterator[Entry]:
    """Raises at the first fault, which may be at the very end: act on them only after that."""
    read_header(path)
    ended = False
    for count, line in enumerate(_lines(path), -1):
        if count < 0:
            continue
        if count > limits.BUNDLE_RECORDS:
            raise _too_large(path, f"{limits.BUNDLE_RECORDS:,} records")
        try:
            entry = _ENTRIES.validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            member = ".".join(map(str, first["loc"]))
            where = ", ".join(filter(None, (f"line {count + 2}", member)))
            raise damage(path, f"{where}: {first['msg']}") from None
        if ended or (isinstance(entry, EndRecord) and entry.records != count):
            raise damage(path, "its records are not those that it was written with")
        if isinstance(entry, EndRecord):
            ended = True
        else:
            yield entry
    if not ended:
        raise damage(path, "it is cut short")


def damage(path: Path, what: str) -> PoncifError:
    return PoncifError(f"This bundle is damaged: {what}.", hint=_AGAIN, path=path)


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as packed, gzip.open(packed) as file:
            _refuse_by_size(path, packed)
            room = limits.BUNDLE_BYTES
            while line := file.readline(limits.BUNDLE_LINE_BYTES + 1):
                if len(line) > limits.BUNDLE_LINE_BYTES:
                    raise _too_large(path, f"{_megabytes(limits.BUNDLE_LINE_BYTES)} for a record")
                if (room := room - len(line)) < 0:
                    raise _too_large(path, f"{_megabytes(limits.BUNDLE_BYTES)} unpacked")
                yield line
    except EOFError:
        raise damage(path, "it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise damage(path, "its bytes are not those that were written") from None
    except OSError as error:
        raise PoncifError(f"Cannot read this file: {error.strerror}.", path=path) from None


def _refuse_by_size(path: Path, packed: BinaryIO) -> None:
    if path.stat().st_size > limits.BUNDLE_BYTES:
        raise _too_large(path, _megabytes(limits.BUNDLE_BYTES))
    if packed.read(2) != b"\x1f\x8b":
        raise _not_a_bundle(path)
    packed.seek(0)


def _not_a_bundle(path: Path) -> PoncifError:
    hint = "Make one with 'poncif export PROMPT --format bundle'."
    return PoncifError("This file is not a poncif bundle.", hint=hint, path=path)


def _too_large(path: Path, limit: str) -> PoncifError:
    hint = "Nothing was imported. Have the history pruned, and exported again."
    return PoncifError(f"This bundle is over the limit of {limit}.", hint=hint, path=path)


def _megabytes(size: int) -> str:
    return f"{size // limits.MEGABYTE:,} MB"
