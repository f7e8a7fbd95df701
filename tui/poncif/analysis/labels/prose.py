"""Finds the one label that a piece of prose settles on."""

import re

from poncif.analysis.labels import cues
from poncif.analysis.labels.claims import Claim, claims_in
from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.keys import is_headline
from poncif.analysis.labels.passage import Passage
from poncif.analysis.labels.reading import Reading
from poncif.analysis.labels.stance import Stance
from poncif.analysis.labels.strays import stray_in

NO_CHOICE = "several labels, none chosen"
NO_LABEL = "no label named"
NOT_A_LABEL = "names a category that is not a label"

_HOW = {
    Stance.TENTATIVE: "the only label suggested",
    Stance.PASSING: "the only label named",
    Stance.STATED: "stated in a sentence",
    Stance.CHOSEN: "the label chosen",
    Stance.ALONE: "the label on its own",
    Stance.FIELD: "given as the answer",
    Stance.FINAL: "the final answer",
}
_SHORTEST_SECOND_THOUGHT = 4
_REMARK = re.compile(r"[.!–] [^\W\d][^\n\d§]*[.!] ")
_RETRACTS = re.compile(r".{0,40}?\b(?:not|n t|wrong|pas|faux|erreur)\b")


def read_prose(text: str, index: LabelIndex) -> Reading:
    passage = Passage(text, index)
    claims = _before_next_case(passage, claims_in(passage, index))
    if revised := _revision(passage, claims):
        return revised
    firmest = max((claim.stance for claim in claims), default=Stance.INCIDENTAL)
    answered = firmest >= Stance.ALONE or (claims and _fills_first_line(claims[0]))
    if not answered and (stray := stray_in(text, index, alone=firmest <= Stance.PASSING)):
        return Reading(None, NOT_A_LABEL, stray=stray)
    return _settle(passage, claims)


def read_revision(text: str, index: LabelIndex) -> Reading | None:
    """What `text` says instead, if it takes back an answer given just before it."""
    passage = Passage(text, index)
    claims = claims_in(passage, index)
    if any(claim.stance == Stance.FINAL for claim in claims):
        return _settle(passage, claims)
    return _revision(passage, claims, answered=True)


def _fills_first_line(claim: Claim) -> bool:
    """After `Type: BUG`, a field such as `Priority: high` answers another question."""
    context = claim.context
    is_first = context.before == context.sentence and context.after.startswith("\n")
    return claim.stance == Stance.CHOSEN and context.key is not None and is_first


def _before_next_case(passage: Passage, claims: list[Claim]) -> list[Claim]:
    """A small model may answer, then make up another case and answer that too."""
    if not claims or claims[0].stance < Stance.ALONE:
        return claims
    first = claims[0].mention.place
    invented = cues.NEXT_CASE.search(passage.outline, first)
    if invented is None or "\n" in passage.outline[:first]:
        return claims
    return [claim for claim in claims if claim.mention.place < invented.start()]


def _revision(passage: Passage, claims: list[Claim], *, answered: bool = False) -> Reading | None:
    """The reading of what follows the last `wait, actually`, if that overrides what came before."""
    if not claims:
        return None
    for cue in reversed(list(cues.CORRECTS.finditer(passage.outline))):
        earlier = [claim for claim in claims if claim.mention.place < cue.end()]
        later = claims[len(earlier) :]
        if not (earlier or answered):
            break
        if any(claim.stance >= Stance.STATED for claim in later):
            reading = _settle(passage, later)
            return (
                Reading(reading.label, "a correction", reading.span) if reading.label else reading
            )
        if _withdraws(passage, earlier, later, cue.end()):
            return Reading(None, "takes its label back")
    return None


def _withdraws(passage: Passage, earlier: list[Claim], later: list[Claim], at: int) -> bool:
    given = {claim.label for claim in earlier if claim.stance >= Stance.STATED}
    if not later:
        doubts = cues.UNDECIDED.search(passage.outline, at)
        return bool(given and (doubts or _RETRACTS.match(passage.outline, at)))
    return any(
        (claim.label in given) == (claim.stance in (Stance.DENIED, Stance.REJECTED))
        for claim in later
        if claim.stance != Stance.INCIDENTAL
    )


def _settle(passage: Passage, claims: list[Claim]) -> Reading:
    firmest = max((claim.stance for claim in claims), default=Stance.INCIDENTAL)
    if firmest < Stance.TENTATIVE:
        return Reading(None, _why_none(claims))
    leaders = [claim for claim in claims if claim.stance == firmest]
    winner = _break_tie(passage, leaders)
    if winner is None and firmest == Stance.ALONE and _concludes(claims[-1]):
        winner = claims[-1]
    if winner is None or winner.label is None or _is_contested(winner, claims):
        return Reading(None, NO_CHOICE)
    if _is_undecided(passage, winner):
        return Reading(None, "declines to choose")
    if _is_small_talk(passage, winner, claims):
        return Reading(None, "names a label only in passing")
    return Reading(winner.label, winner.how or _HOW[winner.stance], winner.mention.span)


def _break_tie(passage: Passage, leaders: list[Claim]) -> Claim | None:
    last = leaders[-1]
    rivals = [claim for claim in leaders if claim.label != last.label]
    if last.stance == Stance.FINAL or all(rival.label is None for rival in rivals):
        return last
    affirmed = [claim for claim in leaders if cues.AFFIRMED_AFTER.match(claim.context.after)]
    marked = [claim for claim in leaders if claim.context.marked]
    headlines = [claim for claim in leaders if is_headline(claim.context.key or "")]
    for favoured in (affirmed, headlines, marked):
        if len({claim.label for claim in favoured}) == 1:
            return favoured[-1]
    between = passage.between(rivals[-1].mention, last.mention)
    if _is_given_again(rivals[-1], last, between):
        return last
    turns = cues.TURN.search(between)
    concludes = last.stance >= Stance.STATED or cues.ENDS_SENTENCE.match(last.context.after)
    return last if turns and concludes else None


def _is_given_again(first: Claim, second: Claim, between: str) -> bool:
    """Two answers in the same form are a correction when prose parts them."""
    if second.stance == Stance.ALONE:
        is_last = not second.context.after.strip(".!\n ")
        return is_last and bool(_REMARK.fullmatch(between))
    if second.stance < Stance.CHOSEN or second.context.key is None:
        return False
    same_field = (first.context.key or "").split()[-1:] == (second.context.key or "").split()[-1:]
    is_prose = between.count(":") == 1 and not any(map(str.isdigit, between))
    return same_field and is_prose and len(re.findall(r"\w+", between)) >= _SHORTEST_SECOND_THOUGHT


def _concludes(claim: Claim) -> bool:
    """Whether the answer ends on `so it is BUG` or `I prefer BUG`."""
    context = claim.context
    if claim.stance != Stance.CHOSEN or context.after.strip(".!\n "):
        return False
    return bool(
        cues.CONCLUDES.search(context.sentence) or cues.SPEAKS_FOR_ITSELF.match(context.clause)
    )


def _overturns(last: Claim, winner: Claim) -> bool:
    """Whether the last label named, though weaker, leaves the firmest in doubt."""
    if winner.stance in (Stance.ALONE, Stance.FIELD) and _concludes(last):
        return True
    distance = last.mention.place - winner.mention.place
    if distance > len(last.context.sentence):
        return False
    if winner.stance == Stance.ALONE:  # `BUG, or to be precise, FEATURE`
        return last.stance == Stance.CHOSEN and not last.mention.emphasised
    # `The hero is a child, but the book is meant for an adult.`
    contrasts = cues.CONTRAST.search(last.context.sentence[-distance:]) and last.context.closes
    return bool(contrasts) and (winner.stance, last.stance) == (Stance.STATED, Stance.PASSING)


def _is_contested(winner: Claim, claims: list[Claim]) -> bool:
    """A faint label must have the field to itself; an opening one falls to a contrary close."""
    if winner.stance > Stance.PASSING:
        return claims[-1].label != winner.label and _overturns(claims[-1], winner)
    return any(
        claim.label is None
        or (claim.label != winner.label and claim.stance == Stance.TENTATIVE)
        or (
            claim.label != winner.label
            and claim.stance == Stance.DOUBTED
            and winner.stance == Stance.TENTATIVE
        )
        or (claim.label == winner.label and claim.stance in (Stance.DENIED, Stance.REJECTED))
        for claim in claims
    )


def _is_undecided(passage: Passage, winner: Claim) -> bool:
    """`I cannot tell` outweighs a weak label anywhere, and a stated one that it follows."""
    if winner.stance > Stance.STATED:
        return False
    start = winner.mention.place if winner.stance == Stance.STATED else 0
    return bool(cues.UNDECIDED.search(passage.outline, start))


def _is_small_talk(passage: Passage, winner: Claim, claims: list[Claim]) -> bool:
    """A faint label is just a word when the model talks of itself or to the user."""
    context = winner.context
    if winner.stance > Stance.PASSING or context.marked:
        return False
    if any(claim.stance in (Stance.DENIED, Stance.REJECTED) for claim in claims):
        return False  # it is weighing labels
    stands_out = context.closes or cues.QUALIFIES.search(context.clause)
    is_buried = winner.stance == Stance.PASSING and not stands_out
    is_personal = is_buried and cues.CONVERSES.search(context.clause)
    return bool(is_personal or cues.EXCUSES_ITSELF.search(passage.outline))


def _why_none(claims: list[Claim]) -> str:
    stances = {claim.stance for claim in claims} - {Stance.INCIDENTAL}
    if any(claim.label is None for claim in claims):
        return NO_CHOICE
    if Stance.DOUBTED in stances:
        return "a label is considered, not chosen"
    return "only says what it is not" if stances else NO_LABEL
