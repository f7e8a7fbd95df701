"""A first rubric for a judge, from a tag and the notes that go with it."""

import re
from collections.abc import Iterable

from poncif.scoring.result import Result
from poncif.text import one_line

_MOST_NOTES = 6
_LONGEST_NOTE = 200
_TEMPLATE_OPENING = re.compile(r"\{(?=[{%#])")


def draft_rubric(tag: str, reviewed: Iterable[Result]) -> str:
    """It quotes no answer, so that all of them can test the judge."""
    # A note on an answer with other tags may be about those.
    tagged = sorted((r for r in reviewed if tag in r.tags), key=lambda result: len(result.tags))
    notes = dict.fromkeys(one_line(result.note, _LONGEST_NOTE) for result in tagged if result.note)
    lines = [f"The answer is free of this fault: {tag.replace('_', ' ')}."]
    if notes:
        lines.append("A reviewer wrote this of answers that have it:")
        lines += [f"- {_TEMPLATE_OPENING.sub('{ ', note)}" for note in [*notes][:_MOST_NOTES]]
    lines.append("Fail an answer that has this fault. Pass any other, whatever else is wrong.")
    return "\n".join(lines)
