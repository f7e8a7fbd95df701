"""Whether a value that was got is the one that was wanted."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from poncif.reading.index import WRAPPING
from poncif.reading.numbers import Number, as_number
from poncif.reading.spelling import label_key, name_key
from poncif.reading.words import TRUTHS

_NOTHING = ("", "null", "none", "n/a")
# In an email or web address, `-` is not `_`.
_ADDRESS = re.compile(r"[^\s@]++@\S+|https?://\S+")
# By the last word of a field's name. The order next to the right one is not nearly right.
_NOT_A_QUANTITY = re.compile(
    r"(?:.* )?(?:ids?|code|zip|zipcode|postcode|phone|sku|isbn|annee)|(?!.*\bper )(?:.* )?year"
    r"|.+ (?:number|no)"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Two floats that differ only by the rounding of binary arithmetic are one number.
_ROUNDING = Fraction(1, 10**14)


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How far a number may be from the wanted one."""

    amount: Fraction = Fraction(0)
    relative: bool = False
    """`amount` is a share of the wanted number."""

    @classmethod
    def parse(cls, setting: object) -> "Tolerance":
        """From `0.01` or `2%`. Raises ValueError for anything else."""
        number = as_number(setting)
        if number is None or number.value < 0 or number.unit not in ("", "%"):
            raise ValueError("A tolerance is a number such as 0.01, or a share such as 2%.")
        return cls(number.value / 100, relative=True) if number.unit else cls(number.value)

    def of_field(self, name: str) -> "Tolerance":
        """Exact for a number that names something, such as `order_id` or `year`."""
        if not self.amount:
            return self
        words = name_key(_HUMP.sub(" ", name.rpartition(".")[2]))
        return EXACT if _NOT_A_QUANTITY.fullmatch(words) else self

    def allows(self, got: Fraction, wanted: Fraction) -> bool:
        margin = self.amount * abs(wanted) if self.relative else self.amount
        if got.denominator > 1 or wanted.denominator > 1:
            margin += _ROUNDING * abs(wanted)
        return abs(got - wanted) <= margin


EXACT = Tolerance()


def same_value(got: Any, wanted: Any, tolerance: Tolerance = EXACT) -> bool:
    """Compares two JSON values, of which either may be written as text: `"1,250.00"` is 1250.

    Texts are compared as labels are, and lists in any order. An object may hold further fields.
    """
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(
            same_value(got.get(name), inner, tolerance.of_field(name))
            for name, inner in wanted.items()
        )
    if isinstance(wanted, list | tuple):
        return _same_items(_items(got), wanted, tolerance)
    if isinstance(got, list | tuple):
        is_alone = len(got) == 1 and same_value(got[0], wanted, tolerance)
        return is_alone or _same_items(got, _items(wanted), tolerance)
    if isinstance(got, dict):
        return wanted is None and all(same_value(inner, None) for inner in got.values())
    if got is None or wanted in (None, ""):
        return _key(got) in _NOTHING and _key(wanted) in _NOTHING
    if isinstance(got, bool) or isinstance(wanted, bool):
        return any(_key(got) in names and _key(wanted) in names for names in TRUTHS.values())
    if (want := as_number(wanted)) and (have := as_number(got) or as_number(bare(got))):
        return same_number(have, want, tolerance)
    if _ADDRESS.fullmatch(bare(wanted)):
        return bare(got).casefold() == bare(wanted).casefold()
    return _key(got) == _key(wanted)


def same_number(got: Number, wanted: Number, tolerance: Tolerance) -> bool:
    """Units must agree where both have one. `50%` is both 50 and 0.5."""
    if got.unit and wanted.unit:
        return got.unit == wanted.unit and tolerance.allows(got.value, wanted.value)
    values = [got.value]
    if got.unit == "%":
        values.append(got.value / 100)
    if wanted.unit == "%":
        values.append(got.value * 100)
    return any(tolerance.allows(value, wanted.value) for value in values)


def bare(value: object) -> str:
    """As text, without the quotes, emphasis or full stop around it."""
    text = str(value).rstrip(WRAPPING).lstrip(WRAPPING.replace(".", ""))
    return text or str(value).strip()


def _key(value: object) -> str:
    return "" if value is None else label_key(bare(value))


def _items(value: Any) -> Sequence[Any]:
    """A list, from a list or from text such as `a, b and c`."""
    if isinstance(value, list | tuple):
        return value
    if not isinstance(value, str):
        return [] if value is None else [value]
    if value.lstrip().startswith("["):
        try:
            return list(json.loads(value))
        except (ValueError, RecursionError):
            value = value.strip("[] ")
    for separator in (";", "\n", ", "):
        if separator in value.strip():
            *items, last = value.strip().split(separator)
            items += last.replace(" et ", " and ").split(" and ")
            return [item.strip().removeprefix("- ") for item in items if item.strip()]
    return [] if _key(value) in _NOTHING else value.split(",")


def _same_items(got: Sequence[Any], wanted: Sequence[Any], tolerance: Tolerance) -> bool:
    if len(got) != len(wanted):
        return False
    left = sorted(got, key=_order)
    for item in sorted(wanted, key=_order):
        twins = (at for at, other in enumerate(left) if same_value(other, item, tolerance))
        if (twin := next(twins, None)) is None:
            return False
        del left[twin]
    return True


def _order(item: Any) -> tuple[Fraction, str]:
    """Sorting puts twins side by side, and pairs numbers with their nearest under a tolerance."""
    number = as_number(item)
    return (number.value, "") if number else (Fraction(0), _key(item))
