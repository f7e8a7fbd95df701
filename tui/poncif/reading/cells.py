"""Lists and objects that a CSV cell holds as text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from poncif.text import encodable_json

_ITEM = re.compile(r"""'(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+"|-?\d++(?:\.\d*+)?""")
_ARRAY = re.compile(rf"\[\s*+(?>(?:{_ITEM.pattern})(?:\s++|(?=\])))++\]")


def structure_in(cell: Any) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it; else the cell."""
    if not isinstance(cell, str) or not (text := cell.strip()).startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return encodable_json(json.loads(text, strict=False))
    # NumPy writes an array with no commas, and Python would join `'joy' 'anger'` into one text.
    if _ARRAY.fullmatch(text):
        text = f"[{', '.join(_ITEM.findall(text))}]"
    unreadable = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)
    with suppress(*unreadable), warnings.catch_warnings(action="ignore"):
        if isinstance(value := ast.literal_eval(text.replace("}\n {", "}, {")), list | dict):
            return encodable_json(json.loads(json.dumps(value)))
    return cell
