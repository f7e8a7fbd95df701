"""How firmly an answer puts forward a label that it names."""

from enum import IntEnum

from poncif.analysis.labels import cues
from poncif.analysis.labels.keys import Role, names_input, role_of
from poncif.analysis.labels.passage import Mention, Passage, sentence_after, sentence_before

_LONGEST_KEY_WORDS = 4
_NEARBY_CHARACTERS = 160


class Stance(IntEnum):
    """From the weakest to the firmest."""

    INCIDENTAL = 0
    """Only a word of the sentence: `the billing page`."""
    DENIED = 1
    """`is not spam`, which states `not_spam` if that is a label."""
    REJECTED = 2
    DOUBTED = 3
    """Asked about, supposed, conceded or listed."""
    TENTATIVE = 4
    PASSING = 5
    STATED = 6
    CHOSEN = 7
    ALONE = 8
    FIELD = 9
    FINAL = 10


class Context:
    """What surrounds one mention."""

    def __init__(self, passage: Passage, mention: Mention) -> None:
        self.mention = mention
        self.before = passage.before(mention)
        self.after = passage.after(mention)
        self.sentence = sentence_before(self.before)
        self.rest = sentence_after(self.after)
        plain = cues.NOT_NEGATIONS.sub("clearly", self.sentence)
        self.clause = cues.CLAUSE_BREAK.split(plain)[-1].lstrip(" ")
        self.marked = mention.emphasised or mention.as_name
        self.opens = bool(cues.BARE.fullmatch(plain))
        self.key = self._key()

    def _key(self) -> str | None:
        """The name before a colon, or the heading or table cell just before the label."""
        if not self.opens:
            key = cues.KEY.search(self.sentence)
            return key[1].rpartition(",")[2] if key else None
        lead = self.before.removesuffix(self.sentence)
        if not lead.endswith(("\n ", "| ")):
            return None
        heading = sentence_before(lead.rstrip("\n| ") + " ")
        if heading.endswith(": "):
            return heading
        return heading if 0 < len(heading.split()) <= _LONGEST_KEY_WORDS else None


def stance_of(context: Context) -> Stance:
    against = _against(context)
    if against is not None:
        return against
    stance = _support(context)
    if stance >= Stance.FIELD or stance == Stance.INCIDENTAL:
        return stance
    if _is_doubted(context, stance):
        return Stance.DOUBTED
    if cues.TENTATIVE.search(context.clause) or cues.TENTATIVE_AFTER.match(context.after):
        return Stance.TENTATIVE
    return stance


def _against(context: Context) -> Stance | None:
    clause, after = context.clause, context.after
    if cues.DENIES.search(clause) or cues.DENIED_AFTER.match(after):
        return Stance.DOUBTED if _is_supposed(context) else Stance.DENIED
    if cues.NEGATES.search(clause) or cues.SETS_ASIDE.search(context.sentence):
        return Stance.REJECTED
    if cues.REJECTED_AFTER.match(after) and _role(context) < Role.ANSWER:
        return Stance.REJECTED
    return Stance.DOUBTED if _role(context) == Role.ASIDE else None


def _role(context: Context) -> Role:
    if context.key is None:
        return Role.UNKNOWN
    words = context.key.split()
    role = role_of(" ".join(words[-_LONGEST_KEY_WORDS:]))
    # A whole sentence before a colon is no field name, whatever words it has.
    return Role.UNKNOWN if role == Role.ASIDE and len(words) > _LONGEST_KEY_WORDS else role


def _support(context: Context) -> Stance:
    after, mention = context.after, context.mention
    complete = context.marked or cues.ENDS_CLAUSE.match(after)
    role = _role(context)
    if complete and role >= Role.ANSWER:
        return Stance.FINAL if role == Role.FINAL else Stance.FIELD
    if cues.AFFIRMED_AFTER.match(after):
        return Stance.ALONE if context.opens else Stance.CHOSEN
    if context.opens and (cues.ENDS_SENTENCE.match(after) or cues.OPENS_A_GLOSS.match(after)):
        return Stance.ALONE
    if complete and cues.CHOOSES.search(context.clause):
        return Stance.FINAL if role_of(context.clause) == Role.FINAL else Stance.CHOSEN
    if not context.marked and _is_incidental(context, complete=bool(complete)):
        return Stance.INCIDENTAL
    keyed = context.key is not None and not context.opens
    if complete and (keyed or mention.emphasised or cues.CONCLUDES.search(context.sentence)):
        return Stance.CHOSEN
    if mention.as_name or cues.STATES.search(context.sentence):
        return Stance.STATED
    return Stance.INCIDENTAL if mention.everyday else Stance.PASSING


def _is_incidental(context: Context, *, complete: bool) -> bool:
    field, colon, value = context.sentence.partition(": ")
    if colon and value and names_input(field):
        return True
    if context.mention.everyday and (
        cues.SMALL_WORD_BEFORE.search(context.sentence) or cues.OF_SOMETHING.match(context.after)
    ):
        return True
    return not (complete or cues.ENDS_NOUN_PHRASE.match(context.after) or context.after[0] == "§")


def _is_supposed(context: Context) -> bool:
    return bool(cues.SUPPOSES.search(context.sentence) or cues.CONCEDES.search(context.sentence))


def _is_doubted(context: Context, stance: Stance) -> bool:
    if cues.AFFIRMED_AFTER.match(context.after) and context.opens:
        return False
    if _is_supposed(context) or cues.AT_FIRST_AFTER.match(context.after):
        return True
    if context.rest.endswith("?") and not (stance == Stance.ALONE and len(context.rest) > 20):
        return True
    since_turn = cues.TURN.split(context.sentence)[-1]
    if cues.AT_FIRST.search(since_turn):
        return True
    contrast = cues.CONTRAST.search(context.after[:_NEARBY_CHARACTERS])
    return bool(contrast and cues.SEEMS.search(context.clause) and stance <= Stance.CHOSEN)
