"""Adds a pattern to the block of bans that poncif keeps in a prompt."""

import re

from poncif.analysis.cliches.bans import (
    HEADINGS,
    QUOTED_ENTRY,
    ban_block,
    banned_patterns,
    is_outside,
)
from poncif.analysis.cliches.origin import holds
from poncif.analysis.cliches.pattern import GAP, Pattern
from poncif.analysis.cliches.prompt_lines import passages
from poncif.analysis.prompt_text import body_start, language_of
from poncif.rewriting.examples import remove_example
from poncif.rewriting.insertion import as_literal, before_turns, insert_block
from poncif.text import printable

_ANSWER_FORMAT = re.compile(r"\bjson\b", re.IGNORECASE)


def ban_with_examples(prompt_source: str, pattern_text: str) -> tuple[str, int]:
    """Bans the pattern and takes out the examples that teach it, which would outweigh the ban.

    Also gives how many examples went.
    """
    pattern, source, removed = Pattern.parse(pattern_text), prompt_source, 0
    taught = {at.line for at in passages(source) if at.purpose == "example" and holds(at, pattern)}
    for line in sorted(taught, reverse=True):
        # Both turns of an example go at once, so an earlier line may have gone too.
        is_there = any(at.line == line and holds(at, pattern) for at in passages(source))
        if is_there and (cut := remove_example(source, line)):
            source, removed = cut, removed + 1
    return add_ban(source, pattern_text), removed


def add_ban(prompt_source: str, pattern_text: str) -> str:
    """The prompt with the pattern in its banned block, which is created if need be."""
    pattern = Pattern.parse(pattern_text)
    entry = as_literal(printable(pattern.text))
    if QUOTED_ENTRY.fullmatch(entry):
        entry = f"{GAP} {entry}"  # its quotation marks are part of the pattern
    same = {pattern, Pattern.parse(entry)}
    lines = prompt_source.split("\n")
    block = ban_block(prompt_source)
    if block is None:
        newline = "\r\n" if "\r\n" in prompt_source else "\n"
        source = prompt_source.replace(newline, "\n").removesuffix("\n") + "\n"
        words = f"{HEADINGS[language_of(source)]}\n- {entry}"
        banned = before_turns(source, lambda head: _placed(head, words))
        return banned.replace("\n", newline)
    if any(Pattern.try_parse(text) in same for text in banned_patterns(prompt_source)):
        return prompt_source
    lines.insert(block.stop, f"- {entry}" + "\r" * lines[block.stop - 1].endswith("\r"))
    return "\n".join(lines)


def _placed(source: str, block: str) -> str:
    """After the instructions, but above a closing demand for JSON, which works best last."""
    start = body_start(source)
    inserted = insert_block(source, block)
    cut = inserted.index(block, start)
    head, tail = inserted[:cut].rstrip("\n"), inserted[cut + len(block) :]
    if not is_outside(head[start:]):
        head, tail = source.rstrip("\n"), "\n"
    paragraphs = head[start:].split("\n\n")
    for at in range(len(paragraphs) - 1, max(0, len(paragraphs) - 3), -1):
        above, below = "\n\n".join(paragraphs[:at]), "\n\n".join(paragraphs[at:])
        demands = _ANSWER_FORMAT.search(paragraphs[at].split("\n")[0])
        if demands and is_outside(above) and not above.rstrip().endswith(":"):
            return f"{source[:start]}{above}\n\n{block}\n\n{below}{tail}"
    return f"{head}\n\n{block}{tail}" if head[start:].strip() else inserted
