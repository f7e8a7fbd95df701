"""A cell's value, which reads and prints as the user typed it."""

import json
import math
from typing import Any

from poncif import limits
from poncif.errors import PoncifError


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None


def number_as_typed(text: str) -> int | float | str:
    """A number only when it would print as `text`: `7` is one, `007` and `1.50` are not."""
    if len(text) > 18 or not text[-1:].isdigit():
        return text
    try:
        number = float(text) if "." in text else int(text)
    except ValueError:
        return text
    return number if math.isfinite(number) and repr(number) == text else text


def too_many(what: str) -> PoncifError:
    return PoncifError(f"This file is over the limit of {what}.", hint="Use a sample of it.")


def too_deep(line: int) -> PoncifError:
    return PoncifError(f"Nested over {limits.NESTING} levels deep.", hint="Flatten it.", line=line)
