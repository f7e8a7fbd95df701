"""Sets a model's inline thinking apart from its answer."""

import re

# After a backtick, a tag is being talked about.
_MARK = re.compile(r"(?<!`)(?:<(/?)(think|thinking|thought)>|\[(/?)(THINK)\])", re.IGNORECASE)
_ANSWER_TAG = re.compile(r"<(?:final[_-]?)?answer>", re.IGNORECASE)


def split_reasoning(text: str) -> tuple[str, str]:
    """The answer alone, and the thinking. A text with no thinking comes back untouched."""
    if "<" not in text and "[" not in text:
        return text, ""
    spans: list[tuple[int, int, str]] = []
    opening: re.Match[str] | None = None
    for mark in _MARK.finditer(text):
        if not (mark[1] or mark[3]):
            opening = opening or mark
        elif opening and _name(opening) == _name(mark):
            spans.append((opening.start(), mark.end(), text[opening.end() : mark.start()]))
            opening = None
        elif not opening and not spans:  # a chat template opened it
            spans.append((0, mark.end(), text[: mark.start()]))
    if opening and not text[spans[-1][1] if spans else 0 : opening.start()].strip():
        # Never closed: all is thinking, unless the prompt's own tags go on to an answer.
        answer = _name(opening) != "think" and _ANSWER_TAG.search(text, opening.end())
        end = answer.start() if answer else len(text)
        spans.append((opening.start(), end, text[opening.end() : end]))
    if not spans:
        return text, ""
    starts = [0, *(end for _, end, _ in spans)]
    ends = [*(start for start, _, _ in spans), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    thoughts = (thought.strip() for _, _, thought in spans)
    return "\n".join(filter(None, pieces)), "\n".join(filter(None, thoughts))


def _name(mark: re.Match[str]) -> str:
    return (mark[2] or mark[4]).lower()
