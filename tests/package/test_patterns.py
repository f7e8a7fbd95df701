"""Early Python 3.11, as in Debian 12, can misplace the end of `(?:…)*+`, but not of `(?>…)*+`."""

import importlib
import pkgutil
import re
from re import _parser

import poncif

SAFE = {"ATOMIC_GROUP", "ANY", "IN", "LITERAL", "NOT_LITERAL"}


def is_unsafe(node):
    if not isinstance(node, (tuple, list, _parser.SubPattern)):
        return False
    if len(node) == 2 and node[0] is _parser.POSSESSIVE_REPEAT:
        first, *others = node[1][2]
        if others or str(first[0]) not in SAFE:
            return True
    return any(map(is_unsafe, node))


def test_a_group_that_repeats_possessively_is_atomic():
    assert is_unsafe(_parser.parse("x|(a(?:(?!b).)*+)"))
    names = [found.name for found in pkgutil.walk_packages(poncif.__path__, "poncif.")]
    wanted = (name for name in names if "__main__" not in name and ".local." not in name)
    values = [value for name in wanted for value in vars(importlib.import_module(name)).values()]
    patterns = {value for value in values if isinstance(value, re.Pattern)}
    assert len(patterns) > 50
    assert [p.pattern for p in patterns if is_unsafe(_parser.parse(p.pattern, p.flags))] == []
