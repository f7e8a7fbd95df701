"""Numbers as people write them: `$1,250.00`, `12,5`, `50%`, `3/4`, `1.5 million`, `5 kg`."""

import re
from dataclasses import dataclass
from fractions import Fraction

from poncif.text import fold

_NUMBER = re.compile(
    r"""(?<![\w.,])(?P<sign>(?<![)%])[-−–](?=[$€£\d.\\]))?(?P<currency>\\?[$€£¥]\ ?)?(?P<minus>-)?
    (?:(?P<whole>\d{1,15}\ ?)??\\[dt]?frac\{(?P<top>-?\d{1,30})\}\{(?P<bottom>\d{1,30})\}
    |(?:(?P<whole2>\d{1,15})\ )?(?P<top2>\d{1,30})/(?P<bottom2>\d{1,30})(?![\d/]|[.,]\d)
    |(?P<digits>[1-9]\d{0,2}(?>(?:[\ \xa0\u202f'’]|\{,\}|\\,)\d{3}(?!\d))++(?:[.,]\d++)?
        |\d++(?>[.,]\d++)*+|\.\d++)
     (?:(?:[eE]|\ ?(?:[x×*]|\\times)\ ?10\^[{(]?)(?P<power>[-+−]?\d{1,3})(?!\d)[})]?)?)
    (?:\ (?P<scale>(?i:thousand|mille|million|billion|milliard|trillion))s?\b
    |(?(currency)\ ?(?P<short>[kKmMB]|bn)\b|(?P<short2>[kKMB]|bn)\b))?
    (?:[\ \xa0\u202f]?(?P<unit>\\?[%$€£¥]|°[CF]?|[^\W\d_]++(?:/[a-z]++)?[²³]?))?""",
    re.VERBOSE,
)
_SCALES = {"thousand": 3, "mille": 3, "million": 6, "billion": 9, "milliard": 9, "trillion": 12}
_SCALES |= {"k": 3, "m": 6, "b": 9, "bn": 9}
_UNITS = {
    name: names.split()[0]
    for names in (
        *("% percent pourcent", "$ dollar usd", "€ euro eur", "£ gbp", "¥ yen", "cent centime"),
        *("kg kilogram kilogramme kilo", "g gram gramme", "mg", "lb pound", "oz ounce"),
        *("km kilometer kilometre", "m meter metre", "cm centimeter centimetre", "mm"),
        *("mile mi", "ft foot feet", "inch inche", "l liter litre", "ml", "km/h", "mph", "m/s"),
        *("s sec second seconde", "min minute", "h hr hour heure", "day jour", "week semaine"),
        *("month mois", "year an annee", "° degree degre", "°c", "°f", "m2", "cm2", "km2", "m3"),
    )
    for name in names.split()
}
_CURRENCIES = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_LONGEST = 100


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction
    unit: str = ""
    """One spelling of a known unit, such as `%`, `$` or `kg`. Other words are left out."""
    start: int = 0
    end: int = 0
    """Where it is written, with its unit."""


def numbers_in(text: str) -> list[Number]:
    """Every number of `text`, but for those that are part of a word, a date or a version."""
    found = []
    for match in _NUMBER.finditer(text):
        value = _value(match) if len(match[0]) <= _LONGEST else None
        word = fold(match["unit"] or "").lstrip("\\")
        unit = _UNITS.get(word) or _UNITS.get(word.removesuffix("s"), "")
        end = match.end() if unit or not word else len(text[: match.start("unit")].rstrip())
        if value is None or text[end : end + 1].isalpha():
            continue
        currency = (match["currency"] or "").strip("\\ ")
        if currency == unit == "$":  # TeX's `$5$`
            currency = unit = ""
        found.append(Number(value, currency or unit, match.start(), end))
    return found


def as_number(value: object) -> Number | None:
    """The number that `value` wholly is. `007` and `03/04` are codes, not numbers."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    text = str(value).strip().removeprefix("+")
    if text[:3] in _CURRENCIES:
        text = _CURRENCIES[text[:3]] + text[3:]
    if len(text) > _LONGEST or (text[:1] == "0" and text[1:2].isdigit()):
        return None
    found = numbers_in(text)
    return found[0] if found and (found[0].start, found[0].end) == (0, len(text)) else None


def _value(match: re.Match[str]) -> Fraction | None:
    if match["digits"]:
        value = _decimal(match["digits"])
    elif bottom := int(match["bottom"] or match["bottom2"]):
        whole = int(match["whole"] or match["whole2"] or 0)
        value = whole + Fraction(int(match["top"] or match["top2"]), bottom)
    else:
        value = None
    if value is None:
        return None
    scale = (match["scale"] or match["short"] or match["short2"] or "").lower()
    power = int((match["power"] or "0").replace("−", "-")) + _SCALES.get(scale, 0)
    value *= Fraction(10) ** power
    return -value if match["sign"] or match["minus"] else value


def _decimal(digits: str) -> Fraction | None:
    """A comma before three digits parts thousands, unless the number shows otherwise."""
    written = "".join(
        c for c in digits.replace("{,}", "").replace("\\,", "") if c.isdecimal() or c in ".,"
    )
    *groups, last = written.replace(",", ".").split(".")
    marks = [character for character in written if character in ".,"]
    if not marks:
        return Fraction(int(written))
    is_spaced = len(written) < len(digits)
    is_lone_comma = marks == [","] and len(last) == 3 and not is_spaced
    if (is_lone_comma and groups[0][0] != "0" and len(groups[0]) <= 3) or marks.count(
        marks[-1]
    ) > 1:
        groups, last = [*groups, last], "0"
    if any(len(group) != 3 for group in groups[1:]):
        return None
    return Fraction(int("".join(groups) + last), 10 ** len(last))
