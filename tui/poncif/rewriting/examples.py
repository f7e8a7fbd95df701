"""Takes out of a prompt the example that its answers copy, and adds examples as turns."""

import re
from collections.abc import Collection, Sequence

from poncif.analysis.cliches.prompt_lines import passages
from poncif.analysis.prompt_text import body_start
from poncif.rewriting.insertion import as_literal, open_blocks
from poncif.turns import example_turns, markers

_LEAD_IN = re.compile(
    r"[,;:(]?\s*\(?\b(?:like|such as|for example|for instance|e\.g\.|comme|par exemple|du genre)"
    r"[\s,:]*[\"«“].*[\"»”]\)?",
    re.IGNORECASE,
)
_MOST_LABEL_WORDS = 4
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")


def remove_example(prompt_source: str, line: int) -> str | None:
    """The prompt without the example on that line; None if more than an example would go."""
    lines = prompt_source.split("\n")
    for asked, answered in example_turns(prompt_source):
        if asked.start <= line < answered.stop:
            return _without_turns(lines, range(asked.start - 1, answered.stop - 1))
    first = prompt_source.count("\n", 0, body_start(prompt_source))
    examples = [at for at in passages(prompt_source) if at.line == line and at.purpose == "example"]
    if line <= first or not examples or "{" in (text := lines[line - 1]):
        return None
    for example in examples:
        sentence = example.text.strip()
        order = _LEAD_IN.sub("", sentence)
        if order != sentence and len(order.split()) > 1:
            text = text.replace(sentence, order)
        elif _is_bare(sentence) and text.count('":') == 0:
            text = text.replace(sentence, "")
        else:
            return None
    if re.search(r"[^\W\d]", text):
        lines[line - 1] = re.sub(r"(?<=\S) +", " ", text).rstrip()
    else:
        last = line == len(lines) or not lines[line].strip()
        heading = line - 1 > first and lines[line - 2].rstrip().endswith(":")
        # A heading goes with its last example, unless it also gives an order.
        alone = last and heading and len(lines[line - 2].split()) <= _MOST_LABEL_WORDS
        del lines[line - 1 - alone : line]
    return "\n".join(lines) if "".join(lines[first:]).strip() else None


def _without_turns(lines: list[str], pair: range) -> str | None:
    if re.search(r"\{[{%]", "\n".join(lines[pair.start : pair.stop])):
        return None
    source = "\n".join(lines[: pair.start] + lines[pair.stop :]).rstrip("\n") + "\n"
    return source if source[body_start(source) :].strip() else None


def add_example_turns(
    source: str, examples: Sequence[tuple[str, str]], labels: Collection[str]
) -> str | None:
    """The prompt with a pair of turns for each text and label, after those that it has.

    None unless its own examples are answered with a bare label: another form cannot be guessed.
    """
    lines, pairs = source.rstrip("\n").split("\n"), example_turns(source)
    replies = ["\n".join(lines[reply.start : reply.stop - 1]).strip() for _, reply in pairs]
    if not pairs or not set(replies) <= set(labels):
        return None
    end = pairs[-1].answered.stop - 1
    closing = "\n".join(lines[end + 1 :]).strip() if markers(source)[-1].role == "user" else ""
    frame = _PLACEHOLDER.split(closing or "{{text}}")
    if len(frame) != 2 or "{%" in closing or open_blocks("\n".join(lines[:end])):
        return None
    added = [
        f"<!-- user -->\n{as_literal(text).join(frame)}\n<!-- assistant -->\n{as_literal(label)}"
        for text, label in examples
    ]
    return "\n".join([*lines[:end], *added, *lines[end:]]) + "\n"


def _is_bare(sentence: str) -> bool:
    """Whether it is an example and at most a label for it."""
    label, *quoted = re.split(r"[\"«“]", sentence, maxsplit=1)
    return not quoted or len(label.split()) <= _MOST_LABEL_WORDS
