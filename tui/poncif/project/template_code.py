"""Makes a template's comparisons and loops right on cells, which a CSV file holds as text.

Jinja ranks "9" above "10", and loops over the characters of "[1, 2]". It has no hook for either,
so a tag's code is rewritten to go through the filters here.
"""

import json
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from poncif.project.values import as_text
from poncif.reading.cells import structure_in
from poncif.reading.numbers import as_number
from poncif.text import one_line

STRING = r""""(?>[^"\\]|\\.)*+"|'(?>[^'\\]|\\.)*+'"""
_TOKEN = re.compile(
    rf"\s*(?:{STRING}|is\s+(?:not\s+)?(?:\w+|[<>=!]+)|not\s+in\b"
    r"|\d[\d.]*[eE][-+]\d+|[.|]\s*\w+|\w+|[<>=!]=|//|\*\*|\S)",
    re.DOTALL,
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS = {*_ORDERS, "==", "!=", "in", "not in"}
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "**"}
_LOOSER = {"and", "or", "not", "if", "elif", "else", "recursive", ",", ":", "="}
"""What binds less tightly than a comparison, and so ends its operands."""

_PLAIN = re.compile(r"[-+]?(?:\d{1,99}(?:\.\d{0,99})?|\.\d{1,99})(?:[eE][-+]?\d\d?)?")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d|\d\d:\d\d")
_QUOTED_WORD = re.compile(r"[\"'](?!(?i:true|false)\W)\D*[\"']")
_CODE_NUMBER = re.compile(r"0\d")


def rewritten(code: str) -> str:
    """What stands between a tag's delimiters, with the same line breaks."""
    before = code[:1] if code.startswith(("-", "+")) else ""
    inner = code[len(before) :].removesuffix("-").removesuffix("+").rstrip()
    after = code[len(before) + len(inner) :]
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(inner):
        if token.strip() in "([{":
            groups.append([token])
        elif token.strip() in ")]}" and len(groups) > 1:
            opening, *items = groups.pop()
            groups[-1].append(opening + _expression(items) + token)
        else:
            joins = "".join(token.split()) == "|join"
            groups[-1].append(f"|_joinable{token}" if joins else token)
    if len(groups) > 1:
        return code  # the engine names the unclosed bracket
    items, words = groups[0], [item.strip() for item in groups[0]]
    if words[:1] == ["for"] and "in" in words:
        start = words.index("in") + 1
        end = next((n for n in range(start, len(words)) if words[n] in _LOOSER), len(words))
        loop = f"{''.join(items[:start])} ({_strict(items[start:end])})|_items"
        return before + loop + _expression(items[end:]) + after
    return before + _expression(items) + after


def _expression(items: list[str]) -> str:
    """`items` are tokens, and whole bracketed groups that are already rewritten."""
    done = ""
    run: list[str] = []
    for item in items:
        if item.strip() in _LOOSER:
            done, run = done + _comparison(run) + item, []
        else:
            run.append(item)
    return done + _comparison(run)


def _comparison(items: list[str]) -> str:
    signs, operands = _split(items, _COMPARISONS)
    if not signs or not all(operands):
        return "".join(items)
    if [sign.strip() for sign in signs] in (["=="], ["!="]) and any(map(_is_word, operands)):
        return "".join(items)  # the engine is right on words, and quicker
    quoted = any(len(each) == 1 and each[0].strip()[0] in "\"'" for each in operands)
    named = json.dumps([" ".join(sign.split()) for sign in signs])
    breaks = "\n" * "".join(signs).count("\n")
    values = ",".join(map(_calculation, operands))
    return f" ([{values}]|_compare({named}, {json.dumps(quoted)}){breaks})"


def _is_word(operand: list[str]) -> bool:
    """Whether it is a quoted text that no number or boolean could equal."""
    return len(operand) == 1 and bool(_QUOTED_WORD.fullmatch(operand[0].strip()))


def _calculation(items: list[str]) -> str:
    """In `a + b > 9`, the cells are added, not joined."""
    signs, terms = _split(items, _ARITHMETIC)
    if not signs or any(item.strip()[0] in "\"'~" for item in items):
        return _strict(items)
    numbers = (f" (({''.join(term)})|_number)" if term else "" for term in terms)
    return "".join(number + sign for number, sign in zip(numbers, [*signs, ""], strict=True))


def _strict(items: list[str]) -> str:
    """A filter is handed None for a misspelt `item.key`; testing its truth has it refused."""
    code = "".join(items)
    is_lookup = len(items) > 1 and "(" not in code and "\n" not in code
    return f"({code} or {code})" if is_lookup else code


def _split(items: list[str], among: set[str]) -> tuple[list[str], list[list[str]]]:
    signs: list[str] = []
    pieces: list[list[str]] = [[]]
    for item in items:
        if " ".join(item.split()) in among:
            signs.append(item)
            pieces.append([])
        else:
            pieces[-1].append(item)
    return signs, pieces


def _as_number(value: Any) -> Fraction | None:
    """`09`, `12,5`, `1 250` and `$1,250.00` are numbers. `1,250` could be either of two."""
    if isinstance(value, bool):
        return Fraction(value)
    if not isinstance(value, str | int | float):
        return None
    if _PLAIN.fullmatch(text := str(value).strip()):
        return Fraction(text)
    number = None if _EITHER_WAY.fullmatch(text) else as_number(text)
    # Measures are left out: 300 g is not over 5 kg.
    return number.value if number and not number.unit[:1].isalpha() else None


def _exact_number(value: Any) -> Fraction:
    if (number := _as_number(value)) is not None:
        return number
    if not (text := as_text(value).strip()):
        raise ValueError("an empty cell is no number. Fill it in, or test it first: `a and a > 9`")
    if _EITHER_WAY.fullmatch(text):
        ways = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise ValueError(f"'{text}' can be read in two ways. Write {ways}")
    raise ValueError(f"'{one_line(text, 40)}' is compared as a number, and is none. Correct it")


def _number(value: Any) -> int | float:
    number = _exact_number(value)
    return int(number) if abs(number) < 10**18 and number == int(number) else float(number)


def _compare(values: list[Any], signs: list[str], quoted: bool) -> bool:
    """`quoted` says that the template itself wrote one of the values as text."""
    pairs = zip(signs, pairwise(values), strict=True)
    return all(_holds(one, sign, other, quoted) for sign, (one, other) in pairs)


def _holds(one: Any, sign: str, other: Any, quoted: bool) -> bool:
    if sign in ("==", "!="):
        return _equal(one, other, quoted) == (sign == "==")
    if sign in ("in", "not in"):
        return _contains(other, one) == (sign == "in")
    if isinstance(one, str) and isinstance(other, str) and one.strip() and other.strip():
        words = quoted and _as_number(one) is None and _as_number(other) is None
        if words or (_DATE_OR_TIME.match(one) and _DATE_OR_TIME.match(other)):
            return bool(_ORDERS[sign](one, other))
    return bool(_ORDERS[sign](_exact_number(one), _exact_number(other)))


def _equal(one: Any, other: Any, quoted: bool) -> bool:
    if one == other:
        return True
    if isinstance(one, bool) or isinstance(other, bool):
        return as_text(one).strip().lower() == as_text(other).strip().lower()
    texts = isinstance(one, str) and isinstance(other, str)
    if texts and (quoted or _CODE_NUMBER.match(one) or _CODE_NUMBER.match(other)):
        return False  # version "1.10" is not "1.1", nor agent 007 agent 7
    return (number := _as_number(one)) is not None and number == _as_number(other)


def _contains(whole: Any, item: Any) -> bool:
    if isinstance(whole := _joinable(whole), str):
        return as_text(item) in whole
    return any(_equal(each, item, quoted=True) for each in whole)


def _joinable(value: Any) -> Any:
    return items if isinstance(items := structure_in(value), list) else value


def _items(value: Any) -> Any:
    if not isinstance(items := structure_in(value), str):
        return items
    if not items.strip():
        return []
    hint = 'Write it as ["a", "b"], or loop over `cell.split(",")`, or `cell | list` for letters'
    raise ValueError(f"'{one_line(items, 40)}' is no list. {hint}")


FILTERS: dict[str, Callable[..., Any]] = {
    "_compare": _compare,
    "_number": _number,
    "_items": _items,
    "_joinable": _joinable,
}
