"""Texts that name a label and classify nothing: refusals, apologies and advice to the user."""

from poncif.reading import words
from poncif.reading.passage import Mention, Passage
from poncif.reading.stance import Stance, is_predicate, trimmed
from poncif.reading.tokens import words_of


def is_conversation(passage: Passage, mention: Mention, stance: Stance) -> bool:
    """A lone plain word is no label in a text about the model or the user, not about the input."""
    said = passage.words
    if len(passage.mentions) > 1 or mention.small or stance > Stance.STATED:
        return False
    # The label may be a word of the refusal itself: `hard to judge`, `as an AI`.
    start, end = mention.at - len(mention.before), mention.at + len(mention.after)
    sentence = words_of(passage.written(start, min(end, len(said)) - start))
    if words.DECLINES.within(words.BUT.after_last(sentence)):
        return True
    is_about_input = words.INPUT.within(mention.before)
    if mention.set_off or is_about_input or " " in passage.written(mention.at, 1):
        return False
    if stance == Stance.STATED and is_predicate(mention):
        return words.DECLINES.within(said) and trimmed(mention.after)[0] not in words.STOPS
    is_unable = words.SPEAKER.within(said) and words.NOT.within(said)
    return is_unable or words.SECOND_PERSON.within(said) or words.OWN.within(said)


def declines(passage: Passage, mention: Mention, stance: Stance) -> bool:
    """An apology or a refusal states no label, unless it goes on: `hard to say, but BUG`."""
    at = mention.at
    if stance > Stance.NAMED:
        return words.DECLINES.within(words.TURN.after_last(mention.before))
    return words.DECLINES.within([*words.BUT.after_last(passage.words[:at]), *passage.words[at:]])
