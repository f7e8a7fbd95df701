"""Generated answers that say nothing, and so would win on any length, check or cliché."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from poncif.analysis.report import Report
from poncif.scoring.fields import text_fields, text_of
from poncif.text import one_line

_FEWEST_CASES = 3
_NEARLY_ALL = 0.8
_FEW_TEXTS = 3
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Variety:
    """How far a version's main texts differ from case to case."""

    empty: str = ""
    """Words for answers that say nothing by any standard, such as `every answer is “OK”`."""
    stock: dict[str, str] = field(default_factory=dict)
    """The fields that hardly vary, each with words for it."""
    varied: tuple[str, ...] = ()
    """The fields that are written anew for each case."""

    def lost_since(self, others: Iterable["Variety"]) -> list[str]:
        """The fields that hardly vary here, though they do in one of the others."""
        varied = {name for other in others for name in other.varied}
        return [name for name in self.stock if name in varied]

    def fault(self, others: Iterable["Variety"]) -> str:
        """Why no gain counts for these answers beside the others; empty when it does."""
        return self.empty or next((self.stock[name] for name in self.lost_since(others)), "")


def variety_of(report: Report) -> Variety:
    """Of the first text field, and of those with a target."""
    fields = text_fields(report.fields)
    valid = [result for result in report.results if result.status == "ok"]
    if not fields or report.scoring.task != "generate":
        return Variety()
    is_graded = any(score.wanted is not None for r in valid for score in r.scores.values())
    if is_graded or len({result.case.key for result in valid}) < _FEWEST_CASES:
        return Variety()
    is_whole = len(fields) == 1 and not _has_varying_number(report)
    empties, stock, varied = {}, {}, []
    for name in fields:
        # A case's repeats count once, since they may rightly agree.
        given = dict.fromkeys((result.case.key, text_of(result, name)) for result in valid)
        texts = Counter(text for _, text in given if text is not None)
        subject = "answer" if is_whole else name
        blank = [text for text in texts if not _WORD.search(text)]
        common = _unasked(texts, report.source)
        short = [text for text in common if len(_WORD.findall(text)) == 1]
        # One word for each case may be what is asked for, when a number tells the cases apart.
        hollow = blank if _has_varying_number(report) else [*short, *blank]
        empties[name] = _nearly_all(subject, hollow, texts)
        if name != fields[0] and not any(m.startswith(f"{name}.") for m in report.targeted):
            continue
        if words := _nearly_all(subject, [*common[:1], *short, *blank], texts):
            stock[name] = words
        elif is_whole or 2 * len(texts) > texts.total():
            varied.append(name)
    return Variety(empties[fields[0]] if all(empties.values()) else "", stock, tuple(varied))


def _unasked(texts: Counter[str], prompt: str) -> list[str]:
    """The commonest texts, unless the prompt offers them as choices, such as yes and no."""
    common = [text for text, count in texts.most_common(_FEW_TEXTS) if count > 1]
    choices = {" ".join(_WORD.findall(text.casefold())) for text in common} - {""}
    if len(choices) < 2:
        return common
    offered = f" {' '.join(_WORD.findall(prompt.casefold()))} "
    return [] if all(f" {choice} " in offered for choice in choices) else common


def _has_varying_number(report: Report) -> bool:
    return any(report.value(f"{spec.name}.variance") for spec in report.fields)


def _nearly_all(subject: str, some: list[str], texts: Counter[str]) -> str:
    some = list(dict.fromkeys(some))
    share = sum(texts[text] for text in some) / max(texts.total(), 1)
    if share < _NEARLY_ALL:
        return ""
    shown = (f"“{one_line(text, 24)}”" if text.strip() else "empty" for text in some[:_FEW_TEXTS])
    rest = " or the like" if len(some) > _FEW_TEXTS else ""
    return f"{'every' if share == 1 else 'nearly every'} {subject} is {' or '.join(shown)}{rest}"
