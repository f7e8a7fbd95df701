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
        self.plain = cues.NOT_NEGATIONS.sub("clearly", self.sentence)
        self.clause = cues.CLAUSE_BREAK.split(self.plain)[-1].lstrip(" ")
        self.marked = mention.emphasised or mention.as_name
        self.opens = bool(cues.BARE.fullmatch(self.plain))
        self.key = self._key()
        self.closes = bool(
            cues.ENDS_SENTENCE.match(self.after) or cues.OPENS_A_GLOSS.match(self.after)
        )
        # `BUG would need a crash` talks about a label, and does not give it.
        self.is_subject = bool(
            cues.BEFORE_A_SUBJECT.fullmatch(self.clause) and self.after[:1].isalpha()
        )
        self.has_verb = self.is_subject and bool(cues.HAS_A_VERB.match(self.after))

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
        is_name = ":" not in heading and 0 < len(heading.split()) <= _LONGEST_KEY_WORDS
        return heading if is_name else None


def stance_of(context: Context) -> Stance:
    if cues.REPLACES.search(context.clause) and not cues.NEGATES.search(context.clause):
        return Stance.FINAL
    if cues.GREATER.search(context.sentence):
        return Stance.CHOSEN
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
    if cues.NEGATES.search(clause) or cues.SETS_ASIDE.search(context.plain):
        return Stance.REJECTED
    if not context.before and after.startswith(": § ") and cues.ENDS_CLAUSE.match(after[4:]):
        return Stance.DOUBTED  # `low → high`
    if cues.LESSER.search(context.sentence) and "§" in context.rest:
        return Stance.REJECTED
    if after.startswith(")") and cues.GLOSSES_A_DENIAL.search(context.sentence):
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
    is_sentence = len(words) > _LONGEST_KEY_WORDS or "§" in words
    return Role.UNKNOWN if role == Role.ASIDE and is_sentence else role


def _support(context: Context) -> Stance:
    after, mention = context.after, context.mention
    complete = context.marked or bool(cues.ENDS_CLAUSE.match(after))
    role = _role(context)
    if complete and role >= Role.ANSWER:
        return Stance.FINAL if role == Role.FINAL else Stance.FIELD
    if cues.AFFIRMED_AFTER.match(after):
        return Stance.ALONE if context.opens else Stance.CHOSEN
    if context.opens and context.closes:
        return Stance.ALONE
    if _is_chosen(context, complete=complete):
        return Stance.FINAL if role_of(context.clause) == Role.FINAL else Stance.CHOSEN
    if _is_incidental(context, complete=complete):
        return Stance.INCIDENTAL
    if context.has_verb and not context.closes:
        return Stance.PASSING if context.marked or not mention.everyday else Stance.INCIDENTAL
    if context.closes and cues.NAMES_THE_CASE.fullmatch(context.clause):
        return Stance.CHOSEN
    keyed = context.key is not None and not context.opens
    if complete and (keyed or mention.emphasised or cues.CONCLUDES.search(context.sentence)):
        return Stance.CHOSEN
    if _is_stated(context):
        return Stance.STATED
    if mention.everyday and not (mention.as_name or cues.ASKS.search(context.clause)):
        return Stance.INCIDENTAL
    return Stance.PASSING


def _is_chosen(context: Context, *, complete: bool) -> bool:
    clause, after = context.clause, context.after
    if cues.CHOOSES.search(clause):
        return complete or not (context.mention.everyday or cues.DEFINITE.search(clause))
    if cues.STANDS_LAST.search(context.sentence) and cues.ENDS_SENTENCE.match(after):
        return True
    return complete and bool(cues.AFTER_ITS_NOUN.search(clause)) and not context.is_subject


def _is_stated(context: Context) -> bool:
    return bool(
        (context.mention.as_name and not context.is_subject)
        or cues.STATES.search(context.sentence)
        or cues.JUDGES.search(context.clause)
        or cues.NAMES_THE_ANSWER.match(context.after)
        or (context.closes and cues.STATES_IF_LAST.search(context.sentence))
    )


def _is_incidental(context: Context, *, complete: bool) -> bool:
    sentence, after = context.sentence, context.after
    if cues.REPORTS.search(context.clause):
        return True
    if context.marked:
        return False
    field, colon, value = sentence.partition(": ")
    if (colon and value and names_input(field)) or cues.AS_A_PLAIN_WORD.search(sentence):
        return True
    if cues.IMPERSONAL.search(sentence) and cues.INFINITIVE_AFTER.match(after):
        return True
    everyday = context.mention.everyday
    if everyday and (cues.SMALL_WORD_BEFORE.search(sentence) or cues.OF_SOMETHING.match(after)):
        return True
    if complete or cues.ENDS_NOUN_PHRASE.match(after) or after[0] == "§":
        return False
    # `the billing page` is a thing in the case; `a billing concern` describes the case.
    is_title = not context.before and cues.ENDS_A_TITLE.match(after)
    describes = is_title or cues.INDEFINITE.search(sentence) or cues.STATES.search(sentence)
    return everyday or not describes or bool(cues.DEFINITE.search(sentence))


def _is_supposed(context: Context) -> bool:
    return bool(cues.SUPPOSES.search(context.sentence) or cues.CONCEDES.search(context.sentence))


def _is_unreal(context: Context) -> bool:
    """`To be urgent it needs a date`, `it would be safe without that`, `BUG would surprise me`."""
    return bool(
        cues.ON_CONDITION.match(context.after)
        or cues.PURPOSE.fullmatch(context.clause)
        or (cues.WOULD_BE.search(context.clause) and cues.BUT_FOR.match(context.after))
        or (context.is_subject and cues.IS_UNREAL.match(context.after))
    )


def _is_doubted(context: Context, stance: Stance) -> bool:
    affirmed = cues.AFFIRMED_AFTER.match(context.after)
    if affirmed and (context.opens or cues.ANSWERED_YES.match(context.after)):
        return False
    if _is_supposed(context) or cues.AT_FIRST_AFTER.match(context.after):
        return True
    if not affirmed and _is_unreal(context):
        return True
    if context.rest.endswith("?") and not (stance == Stance.ALONE and len(context.rest) > 20):
        return True
    since_turn = cues.FRESH_START.split(context.sentence)[-1]
    if cues.AT_FIRST.search(since_turn) or cues.HEARSAY.search(since_turn):
        return True
    contrast = cues.CONTRAST.search(context.after[:_NEARBY_CHARACTERS])
    return bool(contrast and cues.SEEMS.search(context.clause) and stance <= Stance.CHOSEN)
