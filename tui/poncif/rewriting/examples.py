"""Takes out of a prompt the example that its answers copy."""

import re

from poncif.analysis.cliches.prompt_lines import passages
from poncif.analysis.prompt_text import body_start

_LEAD_IN = re.compile(
    r"[,;:(]?\s*\(?\b(?:like|such as|for example|for instance|e\.g\.|comme|par exemple|du genre)"
    r"[\s,:]*[\"«“].*[\"»”]\)?",
    re.IGNORECASE,
)
_MOST_LABEL_WORDS = 4


def remove_example(prompt_source: str, line: int) -> str | None:
    """The prompt without the example on that line; None if more than an example would go."""
    lines = prompt_source.split("\n")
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


def _is_bare(sentence: str) -> bool:
    """Whether it is an example and at most a label for it."""
    label, *quoted = re.split(r"[\"«“]", sentence, maxsplit=1)
    return not quoted or len(label.split()) <= _MOST_LABEL_WORDS
