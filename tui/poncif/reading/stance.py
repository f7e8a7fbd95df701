"""How firmly a sentence puts forward the label that it names."""

from collections.abc import Sequence
from enum import IntEnum

from poncif.reading import words
from poncif.reading.conclusions import Conclusion
from poncif.reading.keys import KeyRole, role_of_words
from poncif.reading.passage import LABEL, Mention, Passage
from poncif.reading.tokens import BOX

_NEGATION_REACH = 9


class Stance(IntEnum):
    """Ordered, so that the firmest holds the answer."""

    DENIED = 0
    ASIDE = 1
    """Supposed, conceded, asked about, or used as an ordinary word."""
    NAMED = 2
    STATED = 3
    CHOSEN = 4
    ALONE = 5
    CONCLUDED = 6
    FINAL = 7


def stance_of(mention: Mention, passage: Passage) -> Stance:
    clause = clause_of(mention)
    after = trimmed(mention.after)
    concluded = _conclusion_of(mention, passage)
    is_withdrawn = after[0] == "?" or (after[0] in words.VERB and _is_rejected(after))
    if concluded and concluded.role >= KeyRole.ANSWER and not is_withdrawn:
        return Stance.FINAL if concluded.role == KeyRole.FINAL else Stance.CONCLUDED
    if (_is_denied(clause) and not _is_the_greater(mention)) or _is_rejected(after):
        return Stance.DENIED
    if _is_aside(mention, clause, after):
        return Stance.ASIDE
    if concluded and _ends_clause(after):
        return Stance.ALONE
    stance = _put_forward(mention, clause, after)
    if words.MAYBE.within(clause) or (words.VERB.at(after) and words.MAYBE.within(after[:3])):
        stance = min(stance, Stance.NAMED)
    if stance == Stance.NAMED and _is_an_ordinary_word(mention, after, passage):
        return Stance.ASIDE
    return stance


def is_filler(word: str) -> bool:
    """Whether the word can stand between a verb and its label: `is clearly a case of §`."""
    if word.endswith(("ly", "ement")) and len(word) > 5:
        return word not in words.DENIES and word not in words.SUPPOSES
    return word in words.ARTICLE or word in words.ADVERB or word in words.KIND or word in "([✓"


def trimmed(after: Sequence[str]) -> Sequence[str]:
    """What follows a label, past its closing bracket and its noun: `§) issue`."""
    while after[0] in ")]" or (after[0] in words.KIND and after[0] != "of"):
        after = after[1:]
    return after


def clause_of(mention: Mention) -> Sequence[str]:
    before = list(mention.before)
    while before and before[-1] in "([" and mention.after[0] in ")]":
        before.pop()
    start = max((at + 1 for at, word in enumerate(before) if word in words.MARKS), default=0)
    if before[-2:] == ["anything", "but"] or before[-3:-1] == ["anything", "but"]:
        return before[start:]
    return words.NEW_CLAUSE.after_last(before[start:])


def _conclusion_of(mention: Mention, passage: Passage) -> Conclusion | None:
    """The conclusion that the label fills, with only filler or an option's letter before it."""
    for conclusion in reversed(passage.conclusions):
        if 0 <= mention.at - conclusion.start <= 6:
            between = passage.words[conclusion.start : mention.at]
            if ")" in between[:3] and LABEL not in between:
                between = between[between.index(")") + 1 :]
            if all(is_filler(word) or word in (BOX, "\n", ",", "either") for word in between):
                return conclusion
    return None


def _is_denied(clause: Sequence[str]) -> bool:
    clause = words.ONLY_SEEMS_TO_DENY.after_last(clause)
    return words.DENIES.within(clause[-_NEGATION_REACH:])


def _is_the_greater(mention: Mention) -> bool:
    """Whether this is the second label of `less § than §`."""
    if LABEL not in mention.before:
        return False
    first = mention.before.index(LABEL)
    lessened = any(word in ("less", "moins", "much", "tant") for word in mention.before[:first])
    return lessened and any(word in ("than", "as", "que", "qu") for word in mention.before[first:])


def _is_rejected(after: Sequence[str]) -> bool:
    """`§ does not fit`, `§ is too broad`, `§: no`, `§ covers new asks`."""
    if after[0] == "✗" or words.DEFINES.at(after):
        return True
    if after[0] == ":":
        return after[1] in ("✗", *words.TRUTHS[False]) and not after[2].isalnum()
    # At the end of a sentence, `too` means `also`.
    near = after[1:-2] if after[-2:-1] == ["too"] else after[1:]
    near = near[:3]
    return after[0] in words.VERB and (words.NOT.within(near) or words.UNFIT.within(near))


def _is_aside(mention: Mention, clause: Sequence[str], after: Sequence[str]) -> bool:
    since_turn = words.TURN.after_last(mention.before)
    since_comma = since_turn[len(since_turn) - _since(since_turn, ",") :]
    if words.CONCEDES.within(since_comma) or words.SUPPOSES.within(since_comma):
        return True
    if words.SUPPOSES.at(after):
        return True
    is_unreal = "would" in clause or "serait" in clause or "would" in after[:1]
    if is_unreal and (words.SUPPOSES.within(since_turn) or words.SUPPOSES.within(after)):
        return True
    if after[-1] == "?" and (mention.before not in ([], ["("]) or len(after) < 5):
        return True
    colon = _since(mention.before, ":")
    key = mention.before[: len(mention.before) - colon - 1] if colon < len(mention.before) else []
    return 0 < len(key) <= 4 and role_of_words(key) == KeyRole.ASIDE and LABEL not in key


def _since(said: Sequence[str], mark: str) -> int:
    """How many words follow the last `mark`; all of them if there is none."""
    return next((n for n, word in enumerate(reversed(said)) if word == mark), len(said))


def _put_forward(mention: Mention, clause: Sequence[str], after: Sequence[str]) -> Stance:
    lead = _lead(clause)
    follows_so = words.SO.within(mention.before[-len(clause) - 3 :])
    if is_approved(after) and not words.IS.ends(lead):
        return Stance.CHOSEN if follows_so or len(after) <= 4 else Stance.STATED
    if not lead:
        return _without_a_verb(mention, clause, after, follows_so)
    stands_out = _ends_clause(after) or mention.set_off
    if words.IS.ends(lead) or words.STATES.ends(lead):
        if not stands_out:
            is_thing = after[0] == "to" or words.DEFINITE.ends(clause)
            is_thing = is_thing or mention.small or mention.everyday
            return Stance.NAMED if is_thing else Stance.STATED
        is_chosen = follows_so or words.ANSWER.within(lead) or words.SPEAKER.within(lead)
        return Stance.CHOSEN if is_chosen else Stance.STATED
    # Whatever the verb, in `I would pick §` the model speaks of its own choice.
    is_own_choice = words.SPEAKER.within(lead[-6:]) and (mention.set_off or len(lead) <= 5)
    if is_own_choice and (stands_out or after[0] in ("on", "over", "here", "for")):
        return Stance.CHOSEN
    return Stance.STATED if follows_so and stands_out else Stance.NAMED


def _without_a_verb(
    mention: Mention, clause: Sequence[str], after: Sequence[str], follows_so: bool
) -> Stance:
    """A label that is all of its clause is weighed by where the clause stands."""
    ends_sentence = after[0] in words.STOPS
    if all(is_filler(word) or word == "–" for word in mention.before):
        opens_answer = len(mention.before) == mention.at
        if ends_sentence or (opens_answer and _ends_clause(after)):
            return Stance.ALONE
        if opens_answer and mention.small and not words.VERB.at(after):
            return Stance.CHOSEN  # `(B) Paris`, `Yes it does`
        return Stance.STATED if _ends_clause(after) and not mention.small else Stance.NAMED
    opener = mention.before[-len(clause) - 1 :][0]
    if _ends_clause(after) and (opener in ":–" or follows_so or opener in words.BUT):
        return Stance.CHOSEN if ends_sentence or after[0] == "(" else Stance.STATED
    is_variable = len(mention.label) == 1
    return Stance.STATED if opener in ",;" and ends_sentence and not is_variable else Stance.NAMED


def _ends_clause(after: Sequence[str]) -> bool:
    if after[0] in words.STOPS or after[0] in words.MARKS:
        return True
    return words.BECAUSE.at(after) > 0 or after[0] in ("as", "/", "out", "sur", "rather", "plutot")


def _is_an_ordinary_word(mention: Mention, after: Sequence[str], passage: Passage) -> bool:
    """Whether a label that is merely named is more likely a word of the sentence."""
    if mention.small:
        is_last = mention.at + len(mention.after) >= len(passage.words) - 1
        answers = words.ANSWER_ITSELF.within(mention.before) or "option" in mention.before[-2:]
        is_a_grade = mention.label.isdigit() and mention.before[-1:] in (["a"], ["un"])
        return not ((mention.set_off and (is_last or answers)) or is_a_grade)
    if mention.set_off:
        return False
    sentence = [*mention.before, *after]
    if words.SECOND_PERSON.within(sentence):
        return True
    if any(word in ("a", "an", "un", "une") for word in mention.before[-3:]):
        return False
    if mention.everyday:
        return True
    if words.FIRST_PERSON.within(sentence):
        return not (_ends_clause(after) or after[0] in words.PREPOSITION)
    return words.DEFINITE.ends(mention.before) and not _ends_clause(after)


def is_asserted(mention: Mention) -> bool:
    """`it is §`, which is firmer than `it would be §` and than `reported as §`."""
    return _lead(mention.before)[-1:] in (["is"], ["s"], ["est"]) and not mention.small


def is_predicate(mention: Mention) -> bool:
    """Whether a verb gives the label, and it does not lead on to the model's own affairs."""
    lead = _lead(mention.before)
    is_given = words.IS.ends(lead) or words.STATES.ends(lead)
    return not lead or (is_given and not words.OWN.within(mention.after[:2]))


def _lead(before: Sequence[str]) -> list[str]:
    """The words before a label, less the filler next to it."""
    lead = list(before)
    while lead and is_filler(lead[-1]):
        lead.pop()
    return lead


def is_approved(after: Sequence[str]) -> bool:
    """`§ is the better one`, `§ fits`, `§: yes`."""
    if (
        words.WINS.at(after)
        or "✓" in after[:2]
        or (after[0] in ":–" and after[1] in ("yes", "oui"))
    ):
        return True
    rest = list(after[:8])
    if not words.VERB.at(rest):
        return False
    while words.VERB.at(rest) or rest[0] in ("be", "final") or is_filler(rest[0]):
        if rest[0] in words.FITS or len(rest) == 1:
            break
        rest.pop(0)
    return rest[0] in words.FITS
