"""The pattern syntax, and its matcher against a plain one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.cliches import Pattern, members_of
from poncif.errors import PoncifError


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("T'as … de quelqu'un qui …", "Franchement, T’AS la tête de quelqu’un qui ment."),
        ("t'as [X] de quelqu'un", "Tu as tout de quelqu'un d'autre"),
        ("n'hésitez pas ... si", "N'hesitez pas à écrire si besoin"),
        ("not just …, it's …", "It isn't just a mug, it is a ritual."),
        ("not just … it's", "Not just a bag. It's an office."),
        ("[item] dit/crie/says [X]", "Ce pull crie au secours"),
        ("(a bit/somewhat) slow", "It was somewhat slow"),
        ("the room(s) was/were", "The rooms were small"),
        ("[start] Ah", "Ah, Monday."),
        ("okay [end]", "and that's okay"),
        ("… [emoji]", "Ship it 🎉"),
        ("well [ellipsis]", "Well... no."),
        ("… — …", "One rule - no shoes"),
        ("open 24/7", "We are open 24/7."),
        ("不仅…更是", "这里不仅有城墙，更是天堂。"),
        ("(a+)+$", "so (a+)+$ it is"),
    ],
)
def test_matches(pattern, text):
    assert Pattern.parse(pattern).matches(text)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("cat", "concatenate"),
        ("not just … it's", "Not just a bag. Frankly, it's an office."),
        ("says … beard", "The beard says Viking"),
        ("[start] Ah", "Well. Ah."),
        ("a.*b", "a to b"),
        ("… [emoji]", "Ship it!"),
    ],
)
def test_does_not_match(pattern, text):
    assert not Pattern.parse(pattern).matches(text)


@pytest.mark.parametrize("pattern", ["", "  ", "…", "[X] ... [Y]", "[start] [end]", "/"])
def test_a_pattern_needs_something_to_match(pattern):
    with pytest.raises(PoncifError, match="no word"):
        Pattern.parse(pattern)


def test_spellings_of_one_pattern_are_equal():
    assert Pattern.parse("T’as [X] de QUELQU'UN ...") == Pattern.parse("t'as … de quelqu'un")


def test_spans_cover_the_literal_words_of_each_match():
    text = "Émile isn’t just late, it’s art. Not just no, it's never."
    spans = Pattern.parse("not just …, it's").spans(text)
    words = ["isn’t just", ", it’s", "Not just", ", it's"]
    assert [text[start:end] for start, end in spans] == words


def test_many_gaps_do_not_backtrack():
    pattern = Pattern.parse("a … " * 60 + "b")
    assert not pattern.matches("b " + "a " * 50_000)
    assert pattern.spans("a " * 50_000 + "b")[-1][1] == 100_001


def plain_match(steps, words):
    """Backtracking, as the docs describe it: a gap may end a sentence, but only last."""
    if not steps:
        return True
    (gap, options), *rest = steps
    room = 0
    if gap:
        room = words.index(".") + 1 if "." in words else len(words)
    return any(
        word in options and plain_match(rest, words[at + 1 :])
        for at, word in enumerate(words[: room + 1])
    )


WORDS = st.sampled_from(["ab", "cd", "ef", ","])
STEPS = st.lists(
    st.tuples(st.booleans(), st.sampled_from([("ab",), ("cd",), (",",), ("ab", "ef")])),
    min_size=1,
    max_size=4,
)


@given(STEPS, st.lists(st.lists(WORDS | st.just("."), max_size=12), max_size=6))
def test_the_matcher_agrees_with_backtracking(steps, texts):
    pattern = Pattern.parse(" ".join("… " * gap + "/".join(options) for gap, options in steps))
    steps[0] = (False, steps[0][1])
    expected = [
        index
        for index, words in enumerate(texts)
        if any(plain_match(steps, words[at:]) for at in range(len(words)))
    ]
    written = [" ".join(words) for words in texts]
    assert members_of([pattern], written) == [expected]
    assert [at for at, text in enumerate(written) if pattern.spans(text)] == expected


PIECES = [
    *"…/()[]'’.!?*#-—, \n\x1b不🎉éİßﬁ",
    "...",
    "[end]",
    "[start]",
    "[emoji]",
    "n't",
    "qu'",
    "ab",
]
NOISE = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)


@given(NOISE, NOISE)
def test_any_pattern_is_refused_or_gives_ordered_spans(typed, text):
    if (pattern := Pattern.try_parse(typed)) is None:
        return
    text = f"{text} {typed}"
    edges = [edge for span in pattern.spans(text) for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
    assert bool(edges) == pattern.matches(text) == bool(members_of([pattern], [text])[0])
    assert Pattern.parse(pattern.text) == pattern
