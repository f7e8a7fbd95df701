"""What a person prefers, set against what the metrics and the judge say."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from poncif.analysis.columns import Column
from poncif.analysis.intervals import wilson
from poncif.analysis.versions.change import Change, Verdict
from poncif.analysis.versions.contrasts import Pair
from poncif.analysis.versions.estimates import answers_per_unit
from poncif.scoring.result import Result
from poncif.text import plural

Picks = Mapping[frozenset[int], int | None]
"""Two answers' ids → the id of the one picked, or None for a tie."""

_FEWEST_PICKS_TO_WARN = 5
_CLEAR_LEAN = 2 / 3
_FEWEST_RATINGS_EACH_WAY = 3


@dataclass(frozen=True, slots=True)
class Preference:
    wins: int
    """Picks of b."""
    losses: int
    ties: int
    rate: float
    """How often b wins; a tie counts as half."""
    low: float
    high: float
    verdict: Verdict
    sentence: str
    warning: str
    """Empty unless the picks and the metrics disagree."""


@dataclass(frozen=True, slots=True)
class JudgeAgreement:
    rated: int
    """The answers that have both a rating and the judge's score."""
    rate: float | None
    """How often an answer rated up outscores one rated down; chance is a half."""
    sentence: str


def preference(
    pairs: Iterable[Pair],
    picks: Picks,
    changes: Iterable[Change] = (),
    names: tuple[str, str] = ("A", "B"),
) -> Preference | None:
    """None until a pick is made between these versions' answers."""
    column = _scores(pairs, picks)
    if not column.values:
        return None
    tally, size = Counter(column.values), len(column.values)
    rate, worth = sum(column.values) / size, size / answers_per_unit(column)
    low, high = wilson(rate * worth, worth)
    verdict: Verdict = "higher" if low > 0.5 else "lower" if high < 0.5 else "noise"
    winner = "could be chance" if verdict == "noise" else f"you prefer {names[rate > 0.5]}"
    sentence = (
        f"{names[1]} wins {rate:.0%} of {plural(size, 'blind pick')} ({low:.0%} to {high:.0%};"
        f" {tally[1]} won, {tally[0]} lost, {tally[0.5]} tied): {winner}."
    )
    leans = size >= _FEWEST_PICKS_TO_WARN and max(rate, 1 - rate) >= _CLEAR_LEAN
    warning = _disagreement(rate > 0.5, changes, names) if leans or verdict != "noise" else ""
    return Preference(tally[1], tally[0], tally[0.5], rate, low, high, verdict, sentence, warning)


def judge_agreement(results: Sequence[Result], name: str) -> JudgeAgreement | None:
    """None when the judge has scored nothing."""
    scores = ((result.scores.get(name), result.rating) for result in results)
    judged = [
        (score.value, rating) for score, rating in scores if score and score.value is not None
    ]
    if not judged:
        return None
    ups = [score for score, rating in judged if rating and rating.up]
    downs = sorted(score for score, rating in judged if rating and not rating.up)
    rated = len(ups) + len(downs)
    if not ups or not downs:
        return JudgeAgreement(rated, None, "Rate some answers up and some down to check the judge.")
    above = sum(bisect_left(downs, score) + bisect_right(downs, score) for score in ups) / 2
    rate = above / (len(ups) * len(downs))
    finding = _trust(rate, min(len(ups), len(downs)))
    sentence = (
        f"The judge scores an answer rated up above one rated down {rate:.0%} of the time"
        f" ({plural(rated, 'rating')}; chance is 50%): {finding}."
    )
    return JudgeAgreement(rated, rate, sentence)


def _scores(pairs: Iterable[Pair], picks: Picks) -> Column:
    keys, scores = [], []
    for pair in pairs if picks else ():
        for one in pair.a:
            for other in pair.b:
                both = frozenset((one.answer_id, other.answer_id))
                if len(both) == 2 and both in picks:
                    keys.append(pair.case.key)
                    winner = picks[both]
                    scores.append(0.5 if winner is None else float(winner == other.answer_id))
    return Column("rate", keys, scores)


def _disagreement(picks_b: bool, changes: Iterable[Change], names: tuple[str, str]) -> str:
    against = [c.name for c in changes if c.outcome == ("worse" if picks_b else "better")]
    if not against:
        return ""
    return (
        f"Your picks and the metrics disagree: you pick {names[picks_b]} more often, but"
        f" {names[not picks_b]} is better on {', '.join(against)}."
        " The metrics may not measure what you want."
    )


def _trust(rate: float, fewest: int) -> str:
    if fewest < _FEWEST_RATINGS_EACH_WAY:
        return "too few ratings to tell"
    low, high = wilson(rate * fewest, fewest)
    if low > 0.5:
        return "it agrees with you"
    if high < 0.5:
        return "it disagrees with you"
    return "promising, but rate more" if rate >= _CLEAR_LEAN else "no sign that it agrees with you"
