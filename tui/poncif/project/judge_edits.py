"""Writes a judge's rubric into a prompt file's text, and keeps the rest with its comments."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress

from poncif.errors import PoncifError
from poncif.project.edits.yaml_text import outline, with_pair, written
from poncif.project.files import Decoded
from poncif.project.front_matter import keys_span, keys_text, read_keys


def with_rubric(source: str, name: str, rubric: str) -> str:
    """Add the judge `name` to `judges`, or give the one that is there a new rubric."""
    if (span := keys_span(source)) is None:
        return with_rubric(f"---\n---\n{source}", name, rubric)
    keys = read_keys(source).value or {}
    judges = keys.get("judges") or {}
    if not isinstance(judges, dict):
        raise PoncifError("'judges' must hold 'name: rubric' lines.", hint="Mend it in the editor.")
    old = judges.get(name)
    new = {**old, "rubric": rubric} if isinstance(old, dict) else rubric
    wanted = {**keys, "judges": {**judges, name: new}}
    for edited in _attempts(keys_text(source), name, rubric):
        candidate = source[: span.start] + edited + source[span.stop :]
        with suppress(PoncifError):
            if read_keys(candidate).value == wanted:
                return candidate
    message = "The judge cannot be written without disturbing other keys."
    raise PoncifError(message, hint="Add it under 'judges:' in the editor.")


def _attempts(text: str, name: str, rubric: str) -> Iterator[str]:
    """As a block of lines, which is easiest to read; then in quotes, which any text can take."""
    root = outline(text)
    pair = root.pair("judges") if root else None
    mapping, key = (pair[1] if pair and pair[1].children else None), name
    if mapping and (own := mapping.pair(name)) and own[1].is_mapping:
        mapping, key = own[1], "rubric"
    indent = " " * (mapping.children[0].column + 2 if mapping else 4)
    for value in (f"|-\n{textwrap.indent(rubric, indent)}", written(rubric, flow=True)):
        if mapping:
            yield with_pair(Decoded(text), mapping, key, value)
        elif root and pair:
            start, end = pair[0].end, max(pair[1].end, pair[0].end + 1)
            yield f"{text[:start]}:\n  {written(name)}: {value}{text[end:]}"
        else:
            yield f"{text}judges:\n  {written(name)}: {value}\n"
