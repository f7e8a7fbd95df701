"""Holds a JSON value to a JSON Schema. Not every server enforces the one that it is sent."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from poncif.errors import PoncifError
from poncif.expressions import expression
from poncif.text import one_line


class Fault(NamedTuple):
    cause: str
    """The same words for the same kind of fault."""
    message: str


def schema_fault(value: Any, schema: str) -> Fault | None:
    """`schema` is JSON text, which the loader has checked."""
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        error = best_match(_validator(schema).iter_errors(value))
    except (Unresolvable, RecursionError, OverflowError, PoncifError, re.error):
        return Fault("the schema cannot be applied", "the schema cannot be applied")
    if error is None:
        return None
    place = ".".join(step for step in error.absolute_path if isinstance(step, str))
    subject = f"'{place}'" if place else "the object"
    message = one_line(error.message, 160)
    return Fault(
        f"{subject} breaks the schema's `{error.validator}`",
        f"{subject}: {message}" if place else message,
    )


@functools.lru_cache(maxsize=256)
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator
    from jsonschema.validators import extend, validator_for
    from referencing import Registry

    parsed = json.loads(schema)
    dialect = validator_for(parsed, Draft202012Validator)
    timed = extend(dialect, {"pattern": _pattern})  # type: ignore[no-untyped-call]
    # An empty registry keeps it from fetching any address that the schema names.
    return timed(parsed, registry=Registry())


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[Exception]:
    """The library's own has no time limit, and no `\\p{L}`."""
    from jsonschema import ValidationError

    if isinstance(value, str) and not expression(pattern).search(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")
