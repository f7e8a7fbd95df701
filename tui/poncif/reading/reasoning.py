"""Sets a model's inline thinking apart from its answer."""

import re

from poncif.reading.json_finder import objects_in

# After a backtick, a tag is being talked about.
_MARK = re.compile(r"(?<!`)(?:<(/?)(think|thinking|thought)>|\[(/?)(THINK)\])", re.IGNORECASE)
# Some models' own marks, which a server may leave in, by the plain mark that each stands for.
_SPELLINGS = {
    **dict.fromkeys(("<seed:think>", "◁think▷", "<|begin_of_thought|>"), "<think>"),
    **dict.fromkeys(("</seed:think>", "◁/think▷", "<|end_of_thought|>"), "</think>"),
    **dict.fromkeys(("<|START_THINKING|>", "<|channel|>analysis<|message|>"), "<think>"),
    "<|end|><|start|>assistant<|channel|>final<|message|>": "</think>",
    "<|END_THINKING|>": "</think>",
    **dict.fromkeys(("<|begin_of_solution|>", "<|end_of_solution|>"), ""),
    **dict.fromkeys(("<|START_RESPONSE|>", "<|END_RESPONSE|>"), ""),
}
_SPELLING = re.compile("(?<!`)(?:" + "|".join(map(re.escape, _SPELLINGS)) + ")")
_ANSWER_TAG = re.compile(r"<(?:final[_-]?)?answer>", re.IGNORECASE)


def split_reasoning(text: str) -> tuple[str, str]:
    """The answer alone, and the thinking. A text with no thinking comes back untouched."""
    if "<" not in text and "[" not in text and "◁" not in text:
        return text, ""
    if not (_MARK.search(text) or _SPELLING.search(text)) or _is_json(text):
        return text, ""
    return _split(_SPELLING.sub(lambda mark: _SPELLINGS[mark[0]], text))


def _is_json(text: str) -> bool:
    """In an answer that is one JSON object, a mark is part of a value."""
    bare = text.strip().removeprefix("```json").strip("`").strip()
    return bare.startswith("{") and any(source == bare for _, source in objects_in(bare))


def _split(text: str) -> tuple[str, str]:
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
