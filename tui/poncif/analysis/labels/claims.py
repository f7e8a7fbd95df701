"""Turns the labels that a passage names into claims, weighing each beside its neighbours."""

from dataclasses import dataclass
from itertools import pairwise

from poncif.analysis.labels import cues
from poncif.analysis.labels.index import LabelIndex
from poncif.analysis.labels.passage import Mention, Passage
from poncif.analysis.labels.stance import Context, Stance, stance_of

_EDGE_MENTIONS = 60
_NEGATIVE = (Stance.DENIED, Stance.REJECTED)


@dataclass(slots=True)
class Claim:
    label: str | None
    """None for a hedge: labels offered together, none of them chosen."""
    stance: Stance
    context: Context
    how: str = ""

    @property
    def mention(self) -> Mention:
        return self.context.mention


def claims_in(passage: Passage, index: LabelIndex) -> list[Claim]:
    mentions = passage.mentions.copy()
    del mentions[_EDGE_MENTIONS:-_EDGE_MENTIONS]  # only a model stuck in a loop names so many
    contexts = [Context(passage, mention) for mention in mentions]
    claims = [Claim(context.mention.label, stance_of(context), context) for context in contexts]
    if len({claim.label for claim in claims}) > 1 and not _rank_scores(claims):
        for group in _groups(passage, claims):
            _weigh_together(group)
        _carry_over(passage, claims)
        _discount_review(claims)
    for claim in claims:
        if claim.stance == Stance.DENIED and (opposite := index.opposite(claim.mention.label)):
            claim.label, claim.stance, claim.how = opposite, Stance.STATED, "its opposite, denied"
    return claims


def _rank_scores(claims: list[Claim]) -> bool:
    """Where labels come with scores, only the highest is put forward."""
    scored = [
        (float(found[1].replace(",", ".")), claim)
        for claim in claims
        if (found := cues.SCORE_AFTER.match(claim.context.after))
    ]
    if len({claim.label for _, claim in scored}) < 2:
        return False
    highest = max(score for score, _ in scored)
    for score, claim in scored:
        claim.stance = Stance.CHOSEN if score == highest else Stance.REJECTED
        claim.how = "the highest score"
    return True


def _groups(passage: Passage, claims: list[Claim]) -> list[list[Claim]]:
    """Runs of different labels joined by `or`, `and`, commas or slashes."""
    groups = [[claims[0]]]
    for previous, claim in pairwise(claims):
        link = cues.JOINS.fullmatch(passage.between(previous.mention, claim.mention))
        if link and previous.label != claim.label and not _parts(link["link"], previous, claim):
            groups[-1].append(claim)
        else:
            groups.append([claim])
    return [group for group in groups if len(group) > 1]


def _parts(link: str, previous: Claim, claim: Claim) -> bool:
    """A bare comma opposes rather than joins in `not BUG, FEATURE` and `BUG, FEATURE is wrong`."""
    if link == "; ":
        return not (previous.context.opens and cues.ENDS_SENTENCE.match(claim.context.after))
    if link != ", ":
        return link == "to " and claim.stance == Stance.FINAL
    rejects_next = cues.REJECTED_AFTER.match(claim.context.after)
    affirms_next = cues.AFFIRMED_AFTER.match(claim.context.after)
    starts_clause = cues.HAS_A_VERB.match(claim.context.after) and not previous.context.is_subject
    return previous.stance in _NEGATIVE or bool(rejects_next or affirms_next or starts_clause)


def _weigh_together(group: list[Claim]) -> None:
    first, *others = group
    if first.stance in _NEGATIVE:
        for claim in group:
            claim.stance = Stance.REJECTED
        return
    # `Category: A or B` is the answer, and it is a hedge. Any other list may yet be settled.
    first.stance = first.stance if first.stance >= Stance.FIELD else Stance.DOUBTED
    first.label = None
    for claim in others:
        claim.label, claim.stance = None, Stance.DOUBTED


def _carry_over(passage: Passage, claims: list[Claim]) -> None:
    """In `safe for adults and unsafe for children`, one verb governs both labels."""
    for previous, claim in pairwise(claims):
        between = passage.between(previous.mention, claim.mention)
        if (
            claim.stance == Stance.PASSING
            and claim.label != previous.label
            and not claim.context.has_verb
            and claim.context.sentence.endswith(f"§ {between}")
            and cues.CARRIES_ON.search(between)
        ):
            if previous.stance in _NEGATIVE:
                claim.stance = Stance.REJECTED
            elif previous.stance == Stance.STATED:
                claim.stance = Stance.STATED


def _discount_review(claims: list[Claim]) -> None:
    """Labels that each head a line go through the options, unless one of them is approved."""
    heads = [
        claim
        for claim in claims
        if claim.context.opens
        and claim.context.before.removesuffix(claim.context.sentence)[-2:] in ("", "\n ", ". ")
        and claim.stance in (Stance.ALONE, Stance.FIELD, Stance.DENIED, Stance.REJECTED)
        and (claim.context.after[:1] in ":–(" or claim.context.sentence.startswith("–"))
    ]
    if len({claim.label for claim in heads}) < 2:
        return
    for claim in heads:
        if claim.stance >= Stance.ALONE and not cues.AFFIRMED_AFTER.match(claim.context.after):
            claim.stance = Stance.DOUBTED
