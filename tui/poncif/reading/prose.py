"""Finds the one label that a piece of prose settles on."""

from dataclasses import dataclass
from itertools import pairwise

from poncif.reading import words
from poncif.reading.index import LabelIndex
from poncif.reading.keys import KeyRole, role_of
from poncif.reading.passage import LABEL, Mention, Passage
from poncif.reading.reading import NO_CHOICE, NO_LABEL, NOT_A_LABEL, Reading
from poncif.reading.refusals import declines, is_conversation
from poncif.reading.stance import (
    Stance,
    clause_of,
    is_approved,
    is_asserted,
    is_filler,
    stance_of,
    trimmed,
)

_HOW = {
    Stance.NAMED: "the only label named",
    Stance.STATED: "stated in a sentence",
    Stance.CHOSEN: "the label chosen",
    Stance.ALONE: "the label on its own",
    Stance.CONCLUDED: "given as the answer",
    Stance.FINAL: "the final answer",
}
_EDGE_MENTIONS = 60
_LONGEST_NAME = 3


@dataclass(slots=True)
class Claim:
    label: str | None
    """None for a hedge: labels offered together, none of them chosen."""
    stance: Stance
    mention: Mention


def read_prose(text: str, index: LabelIndex) -> Reading:
    passage = Passage(text, index)
    del passage.mentions[_EDGE_MENTIONS:-_EDGE_MENTIONS]  # only a model in a loop names so many
    claims = _claims_in(passage, index)
    if not _rank_scores(claims):
        _mark_hedges(passage, claims)
        _discount_review(passage, claims)
    claims = since_correction(passage, claims)
    firmest = max((claim.stance for claim in claims), default=Stance.ASIDE)
    if stray := _stray(passage, firmest):
        return Reading(None, NOT_A_LABEL, stray)
    if firmest <= Stance.ASIDE:
        return Reading(None, NO_LABEL)
    winner = _winner(passage, claims, firmest)
    if winner is None or winner.label is None:
        return Reading(None, NO_CHOICE)
    if firmest <= Stance.CHOSEN and declines(passage, winner.mention, firmest):
        return Reading(None, "declines to choose")
    if winner.label == winner.mention.label and is_conversation(passage, winner.mention, firmest):
        return Reading(None, NO_LABEL)
    return Reading(winner.label, _HOW[firmest], from_prose=True)


def _claims_in(passage: Passage, index: LabelIndex) -> list[Claim]:
    claims = []
    for mention in passage.mentions:
        claim = Claim(mention.label, stance_of(mention, passage), mention)
        opposite = index.opposite(mention.label)
        if opposite and claim.stance == Stance.DENIED and _is_plainly_denied(mention):
            claim = Claim(opposite, Stance.STATED, mention)
        claims.append(claim)
    return claims


def _is_plainly_denied(mention: Mention) -> bool:
    """`This is not spam` states `not_spam`; `I can't tell if it is spam` does not."""
    clause = clause_of(mention)
    rest = [word for word in words.NOT.after_last(clause) if not is_filler(word)]
    doubts = (words.SUPPOSES, words.DECLINES, words.CONCEDES)
    if mention.after[-1] == "?" or any(phrases.within(mention.before) for phrases in doubts):
        return False
    return words.NOT.within(clause) and len(rest) <= 4


def are_joined(passage: Passage, first: Claim, second: Claim) -> bool:
    """Whether two labels are items of one list: `A or B`, `A, B`, `A / B`."""
    between = passage.words[first.mention.at + 1 : second.mention.at]
    if words.OR.at(between[1:] if between[:1] == [","] else between) > 1:
        return len(between) <= 8
    links = [w for w in between if not (is_filler(w) or w in words.MAYBE or w in ")]") or w in "+"]
    if links == [","]:
        # A bare comma opposes in `not A, B` and in `A, B is wrong`.
        after = trimmed(second.mention.after)
        is_opposed = first.stance == Stance.DENIED and after[0] != ","
        is_subject = words.VERB.at(after) or is_approved(after)
        return not is_opposed and not is_subject and "donc" not in between
    if links == [";"]:
        return not first.mention.before and trimmed(second.mention.after)[0] in words.STOPS
    links = [word for word in links if word not in words.MARKS]
    if links[:1] in (["or"], ["ou"]):
        return len(links) <= 4 and not words.CORRECTS.within(between)
    return 0 < len(links) <= 3 and all(word in words.OR for word in links)


def _mark_hedges(passage: Passage, claims: list[Claim]) -> None:
    """A list of labels chooses none. Given as the answer, it outranks what is less firm."""
    for first, second in pairwise(claims):
        between = passage.words[first.mention.at + 1 : second.mention.at]
        is_moved = between in (["to"], ["a"]) and first.mention.before[-1:] in (["from"], ["de"])
        if is_moved and not first.mention.small:
            first.stance, second.stance = Stance.DENIED, max(second.stance, Stance.STATED)
        elif first.mention.label != second.mention.label and are_joined(passage, first, second):
            if first.stance == Stance.DENIED:
                second.stance = Stance.DENIED
                continue
            first.label = second.label = None
            second.stance = Stance.ASIDE
            if first.stance < Stance.CONCLUDED:
                first.stance = min(first.stance, Stance.NAMED)


def _discount_review(passage: Passage, claims: list[Claim]) -> None:
    """Labels that each head a line go through the options; and `but` sets aside what it follows."""
    heads = [claim for claim in claims if _heads_a_line(passage, claim.mention)]
    if len({claim.mention.label for claim in heads}) > 1:
        for claim in heads:
            if claim.stance < Stance.CONCLUDED and not is_approved(trimmed(claim.mention.after)):
                claim.stance = min(claim.stance, Stance.ASIDE)
    for first, second in pairwise(claims):
        is_rival = Stance.STATED <= second.stance < first.stance <= Stance.CHOSEN
        if is_rival and words.BUT.within(passage.words[first.mention.at : second.mention.at]):
            first.stance = second.stance


def _heads_a_line(passage: Passage, mention: Mention) -> bool:
    start = mention.at - len(mention.before)
    opens_line = start == 0 or passage.words[start - 1] == "\n"
    is_bare = all(word in "(–" or word == "option" for word in mention.before)
    rest = passage.words[mention.at + 1 : mention.at + 4]
    return opens_line and is_bare and len(rest) >= 2 and rest[0] in ":–)." and "\n" not in rest[:2]


def _rank_scores(claims: list[Claim]) -> bool:
    """Where labels come with scores, as in `BUG: 80%`, only the highest is put forward."""
    scored = []
    for claim in claims:
        after = [word for word in claim.mention.after[:4] if word not in ("(", ":", "–", "a", "at")]
        number = after[0].replace(",", ".") if after else ""
        is_score = number.startswith("0.") or after[1:2] == ["%"]
        if is_score and number.replace(".", "", 1).isdecimal() and not claim.mention.small:
            scored.append((float(number), claim))
    if len({claim.label for _, claim in scored}) < 2:
        return False
    highest = max(score for score, _ in scored)
    is_tied = len({claim.label for score, claim in scored if score == highest}) > 1
    for score, claim in scored:
        is_top = score == highest and not is_tied
        claim.stance = max(claim.stance, Stance.CHOSEN) if is_top else Stance.DENIED
    return True


def since_correction(passage: Passage, claims: list[Claim]) -> list[Claim]:
    """The claims after the last `wait` or `actually` that changes the answer; else all of them."""
    said = passage.words
    for at in reversed(range(claims[0].mention.at + 1 if claims else len(said), len(said))):
        opens = not said[at - 1].isalnum() or said[at - 1] in ("no", "non", "but", "mais", "oh")
        interjects = said[at] in ("no", "non") and said[at + 1 : at + 2] in ([","], ["."], [":"])
        if not (opens and (words.CORRECTS.at(said, at) or interjects)):
            continue
        later = [claim for claim in claims if claim.mention.at > at]
        given = {c.label for c in claims if c.mention.at < at and c.stance >= Stance.STATED}
        if not given:
            continue
        if later and later[0].stance > Stance.DENIED and said[at + 1 : at + 3] == [",", LABEL]:
            later[0].stance = max(later[0].stance, Stance.STATED)  # `no, sorry, §`
        if any(claim.stance >= Stance.STATED for claim in later):
            return later
        if any(claim.stance >= Stance.CHOSEN and claim.mention.small for claim in claims):
            continue  # `B. No, it is not` gives the text of the option
        if any(
            (c.label in given) == (c.stance == Stance.DENIED)
            for c in later
            if c.stance != Stance.ASIDE
        ):
            return later
        if not later and (words.NOT.within(said[at : at + 6]) or "wrong" in said[at : at + 6]):
            return []
    return claims


def _winner(passage: Passage, claims: list[Claim], firmest: Stance) -> Claim | None:
    """The firmest claim; of several that differ, the last, if the text moves on to it."""
    leaders = [claim for claim in claims if claim.stance == firmest]
    last = leaders[-1]
    later = [claim for claim in claims if claim.mention.at > last.mention.at]
    if firmest < Stance.FINAL and any(_overturns(claim, last) for claim in later):
        return None
    if any(_is_left_open(passage, last, claim) for claim in later):
        return None
    rivals = [claim for claim in leaders if claim.label != last.label]
    if not rivals:
        return last
    between = passage.words[rivals[-1].mention.at + 1 : last.mention.at]
    settles_a_hedge = firmest > Stance.NAMED and all(rival.label is None for rival in rivals)
    if firmest == Stance.FINAL or settles_a_hedge:
        return last
    is_last_word = firmest == Stance.STATED and _closes(last.mention) and _says_it_is(last.mention)
    if is_last_word and not any(is_asserted(rival.mention) for rival in rivals):
        return last
    moves_on = words.SO.within(between) or words.BUT.within(between)
    if firmest == Stance.CONCLUDED:
        moves_on = moves_on or words.FIRST_PERSON.within(between)
    if firmest == Stance.ALONE and last is claims[-1] and len(between) > 4:
        moves_on = last.mention.at >= len(passage.words) - 2
    closes = firmest >= Stance.STATED or last.mention.at >= len(passage.words) - 2
    return last if moves_on and closes else None


def _overturns(claim: Claim, given: Claim) -> bool:
    """Whether a later claim concludes otherwise: `so FEATURE`, after `BUG`."""
    before = claim.mention.before
    if claim.stance < Stance.CHOSEN or claim.label == given.label:
        return False
    if given.stance < Stance.CONCLUDED and words.SO.within(before):
        return True
    return words.SPEAKER.within(before) and not claim.mention.small


def _is_left_open(passage: Passage, given: Claim, later: Claim) -> bool:
    """Short of a conclusion, a label does not stand once the text goes on to another."""
    first, second = given.mention, later.mention
    if given.stance >= Stance.CONCLUDED or later.label == given.label or first.small:
        return False
    between = passage.words[first.at + 1 : second.at]
    is_same_sentence = len(between) < len(first.after)
    if given.stance == Stance.STATED and later.stance == Stance.NAMED:
        if first.set_off or not is_same_sentence:
            return False
        is_beside = words.BUT.within(between) or words.OR.ends(between)
        is_beside = is_beside and not words.VERB.at(trimmed(second.after))
        return is_beside or (not is_asserted(first) and _closes(second))
    if later.stance < Stance.STATED or later.stance == given.stance:
        return False
    if words.BECAUSE.within(between) or (given.stance == Stance.ALONE and _closes(first)):
        return False
    is_explained = given.stance == Stance.CHOSEN and is_same_sentence and is_asserted(second)
    is_restated = second.set_off and _says_it_is(second)
    return _closes(second) and (between[-1:] == [":"] or is_explained or is_restated)


def _says_it_is(mention: Mention) -> bool:
    """`it is §` speaks of the input, where `the page is §` may not."""
    return is_asserted(mention) and words.IT.within(clause_of(mention)[:2])


def _closes(mention: Mention) -> bool:
    """It ends its sentence, but for a remark in brackets."""
    return mention.after[0] in (".", "!", "\n", "(")


def _stray(passage: Passage, firmest: Stance) -> str:
    """A name that is no label, given as the answer more firmly than any label is."""
    starts = [
        found.start
        for found in reversed(passage.conclusions)
        if firmest <= Stance.NAMED or (found.opener == ":" and firmest < Stance.ALONE)
    ]
    if firmest <= Stance.NAMED:
        starts.append(0)
        key = passage.words[:1]
        if passage.words[1:2] == [":"] and key[0] != LABEL and not words.COURTESY.at(key):
            starts += [2] if role_of(key[0]) == KeyRole.UNKNOWN else []
    for start in starts:
        rest = passage.after(start)
        size = next(n for n, word in enumerate(rest) if not word.isalnum() and word != LABEL)
        name = rest[:size]
        if not 0 < size <= _LONGEST_NAME or LABEL in name or name[0] in words.COURTESY:
            continue
        written = passage.written(start, size)
        if start or (rest[size] in ".\n(–" and role_of(written) == KeyRole.UNKNOWN):
            return written
    return ""
