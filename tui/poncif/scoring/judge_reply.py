"""Reads a judge's reply. A mark counts only when the reply states one, and no other."""

import re
from collections.abc import Iterator

from poncif.reading.json_finder import objects_in
from poncif.reading.reasoning import split_reasoning
from poncif.records import Answer
from poncif.scoring.score import Score
from poncif.text import one_line

_NUMBER = r"(-?\d{1,9}(?:[.,]\d+)?)"
_SCALE = r"(?:\s*\([^()\n]{1,30}\))?"  # as in "Score (1-5): 4"
_NAMED_SCORE = re.compile(
    rf"\b(?:score|rating|grade|note)\b{_SCALE}[\s*\"':=>\[]*(?:is |of )?{_NUMBER}", re.I
)
_FRACTION = re.compile(rf"{_NUMBER}[\s*]*(?:/|out of|sur)\s*{_NUMBER}", re.I)
# Not the first item of a list, nor a count as in "3 things stand out".
_LEADING_SCORE = re.compile(
    rf"[\s*]*{_NUMBER}\**(?:\.?[ \t]*(?:\n|$)|\s*[-–—:(]\s*\D|\. (?!.*\n2\.))", re.S
)
# What may stand before a judge's own mark in its sentence: a heading, or the giving of it.
_HEADING = re.compile(
    r"(?:^|[,;–—{]| - )(?>\W|\b(?:the|my|a|final|overall|total|so|therefore|verdict|result|la|ma"
    r"|finale|donc)\b)*+\Z",
    re.I,
)
_GIVES = re.compile(
    r"\b(?:I|je|deserves|earns|merits|gets|mérite)\b(?:['’]d)?(?: [\w']+){0,5}[\s*]*\Z", re.I
)
_DOUBTS = re.compile(r"n['’]t\b|\b(?:not|cannot|never|if|unless|pas|si)\b", re.I)
# A range, a percentage, a question, or a mark that is only being talked about.
_GOES_ON = re.compile(
    r"[ *]*(?:[%?]|(?:[-–]|to |or |ou |à )\s*\d|out of [a-z]|would|could|means|requires)", re.I
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_VERDICTS = {"true": True, "pass": True, "yes": True, "false": False, "fail": False, "no": False}
_VERDICTS |= {"passed": True, "failed": False, "1": True, "0": False}
# A line that is only the word, `PASS: because…`, or `Verdict: pass` and then no other word.
_STATED_VERDICT = re.compile(
    r"^[ *#]*((?i:pass|fail)(?=[*.! ]*$)"
    r"|(?:PASS|FAIL)(?=\**(?:[.,]| [-–—]|: (?!(?i:true|false|yes|no)\b))))"
    r'|(?i:\b(?:verdict|result|pass)[*"]*:[ *"]*'
    r"(pass|fail|true|false|yes|no)(?:ed)?\b(?! *[\w/|?]))",
    re.MULTILINE,
)
_VERDICT_KEYS = ("pass", "passed", "verdict")
_LONGEST_PROSE = 20_000
_LONGEST_REASON = 600


def read_mark(reply: Answer, low: float, high: float, judged: str = "") -> Score:
    """`judged` is the answer that the reply is about, and may quote."""
    if reply.stop != "end":
        return _unfinished(reply)
    text = prose = split_reasoning(reply.text)[0].strip()
    marks: set[float | None] = set()
    reason = ""
    for found, source in objects_in(text):
        prose = prose.replace(source, " ")
        found = {key.lower(): value for key, value in found.items()}
        if "score" in found and (source == text or source not in judged):
            marks.add(_as_mark(found["score"], high))
            reason = reason or str(found.get("reason") or "")
    if len(prose) <= _LONGEST_PROSE:
        stated = list(_stated_marks(prose, high))
        # A mark that is merely mentioned gives none, but still puts another in doubt.
        if marks or any(is_plain for _, is_plain in stated):
            marks.update(mark for mark, _ in stated)
    said = one_line(reason or prose, _LONGEST_REASON)
    mark = marks.pop() if len(marks) == 1 else None
    if mark is None or not low <= mark <= high:
        problem = f"The judge gave no one score from {low:g} to {high:g}"
        return Score(None, reason=f"{problem}: {one_line(text, _LONGEST_REASON)}")
    return Score(mark, reason=said)


def read_verdict(reply: Answer, judged: str = "") -> Score:
    """Pass or fail. `judged` is the answer that the reply is about, and may quote."""
    if reply.stop != "end":
        return _unfinished(reply)
    text = prose = split_reasoning(reply.text)[0].strip()
    words, reason = [], ""
    for found, source in objects_in(text):
        prose = prose.replace(source, " ")
        given = [str(value) for key, value in found.items() if key.lower() in _VERDICT_KEYS]
        if given and (source == text or source not in judged):
            words += [str(found["pass"])] if "pass" in found else given
            reason = reason or str(found.get("reason") or "")
    if len(prose) <= _LONGEST_PROSE:
        stated = [m for m in _STATED_VERDICT.finditer(prose) if m[0] == text or m[0] not in judged]
        if words or any(_HEADING.search(_lead(match)) for match in stated):
            words += [match[1] or match[2] for match in stated]
    verdicts = {_VERDICTS.get(word.strip().lower()) for word in words}
    if len(verdicts) != 1 or (passed := verdicts.pop()) is None:
        problem = "The judge gave no one verdict"
        return Score(None, reason=f"{problem}: {one_line(text, _LONGEST_REASON)}")
    return Score(float(passed), passed, reason=one_line(reason or prose, _LONGEST_REASON))


def _unfinished(reply: Answer) -> Score:
    return Score(None, reason=f"The judge's reply was {reply.stop.replace('_', ' ')}.")


def _as_mark(value: object, highest: float) -> float | None:
    if isinstance(value, str):
        stated = {mark for mark, _ in _stated_marks(value, highest)}
        return stated.pop() if len(stated) == 1 else None
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None


def _stated_marks(text: str, highest: float) -> Iterator[tuple[float | None, bool]]:
    """Each with whether it is plainly given. "Score: 4/10" is None, not a 4 out of 5."""
    fractions = {match.start(): match for match in _FRACTION.finditer(text)}
    for match in _NAMED_SCORE.finditer(text):
        fraction = fractions.get(match.start(1))
        mark = None if fraction and _number(fraction[2]) != highest else _number(match[1])
        yield mark, _is_given(match)
    for match in fractions.values():
        if _number(match[2]) == highest:
            yield _number(match[1]), _is_given(match) and not text.startswith(" of", match.end())
    if leading := _LEADING_SCORE.match(text):
        yield _number(leading[1]), True


def _is_given(mark: re.Match[str]) -> bool:
    """Whether it is the judge's mark for the whole answer, and not one that it speaks of."""
    lead = _lead(mark)
    if _GOES_ON.match(mark.string, mark.end()):
        return False
    return bool(_HEADING.search(lead) or (_GIVES.search(lead) and not _DOUBTS.search(lead)))


def _lead(match: re.Match[str]) -> str:
    """The end of its sentence so far."""
    return _SENTENCE_END.split(match.string[max(0, match.start() - 200) : match.start()])[-1]


def _number(written: str) -> float:
    return float(written.replace(",", "."))
