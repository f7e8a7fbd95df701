"""Each kind of cliché, each reason for silence, and inputs at the extremes."""

import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.cliches import Pattern, discover, find_cliches, generalise, timeline
from poncif.errors import PoncifError
from support.cli import PONCIF
from support.cliche_sets import tuning_texts

PLAIN = tuning_texts("control-property-en")
HOROSCOPES = tuning_texts("horoscopes-en")
STARS = "The stars are … you to …"


def patterns(texts, **context):
    return [finding.pattern for finding in discover(texts, **context)]


def test_patterns_read_as_a_person_would_write_them():
    assert patterns(HOROSCOPES) == [STARS, "Whether you're … or …", "… and that's okay"]
    assert patterns(tuning_texts("travel-zh")) == ["…不仅…，更是…", "…让你流连忘返"]
    assert "Great job/work/effort on … !" in " ".join(patterns(tuning_texts("feedback-en")))


def test_a_long_variant_does_not_hide_the_habit_that_more_texts_share():
    blends = [f"Enjoy the perfect blend of w{at} and x{at} with our y{at}." for at in range(13)]
    others = [f"{text[:-1]} with our z{at}." for at, text in enumerate(PLAIN[:10])]
    found = discover(blends + others + PLAIN[10:17])
    assert sorted(len(at.members) for at in found) == [13, 23]


def test_words_that_stand_in_for_each_other_make_one_line():
    found = patterns(tuning_texts("health-fr"))
    assert "… il est important/essentiel/crucial/primordial de …" in found


def test_a_cliche_of_one_language_is_judged_within_it():
    french = tuning_texts("health-fr")
    others = [text for name in ("property-en", "software-en", "history-en", "fahrrad-de", "pets-pt")
              for text in tuning_texts(f"control-{name}")]  # fmt: skip
    assert patterns(french + others) == patterns(french)


def test_a_ligature_does_not_split_a_pattern():
    for written in ("au cœur de", "au coeur de"):
        assert Pattern.parse(written).matches("Au cœur de Lyon")
        assert Pattern.parse(written).matches("Au coeur de Lyon")


def test_the_function_gives_ids_or_indexes():
    by_index = find_cliches(iter(HOROSCOPES))[0]
    by_name = find_cliches(HOROSCOPES, ids=[f"h{at}" for at in range(len(HOROSCOPES))])[0]
    assert by_index.ids == tuple(at for at, text in enumerate(HOROSCOPES) if "stars" in text)
    assert by_name.ids == tuple(f"h{at}" for at in by_index.ids)


@pytest.mark.parametrize("arguments", [("one text",), (["a", None],), (["a"], [1, 2])])
def test_the_function_refuses_bad_arguments(arguments):
    with pytest.raises(PoncifError):
        find_cliches(*arguments)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["mid"] * 22 + ["low"] * 5 + ["high"] * 3, ["[start] mid [end]"]),
        (["Elara"] * 8 + [f"Name{letter}" for letter in "abcdefghijklm"], ["[start] Elara [end]"]),
        (["mid", "low", "high"] * 10, []),
        (["yes"] * 17 + ["no"] * 13, []),
        (["very good", "very bad", "not bad", "not good"] * 8, []),
    ],
)
def test_a_short_field_is_reported_only_when_one_value_takes_over(values, expected):
    assert patterns(values) == expected


def test_near_copies_are_one_finding():
    copies = [
        "Our kettle boils a full litre in under two minutes flat.",
        "Our kettle boils a full litre in under three minutes flat.",
        "Our new kettle boils a full litre in under two minutes flat!",
    ]
    [finding] = discover(copies + PLAIN)
    assert (finding.kind, finding.members) == ("duplicate", (0, 1, 2))


def test_varied_emoji_are_one_habit():
    texts = [f"{text} {'🚀✨🔥🎉'[at % 4]}" for at, text in enumerate(PLAIN[:12])] + PLAIN[12:]
    assert [(found.pattern, len(found.members)) for found in discover(texts)] == [("… [emoji]", 12)]


def test_words_echoed_from_the_input_are_no_cliche():
    subject = "Two year limited warranty claim"
    texts = [f"{subject}: {text}" for text in PLAIN[:10]] + PLAIN[10:]
    inputs = [f"{subject if at < 10 else 'Something else'} {at}" for at in range(len(texts))]
    assert patterns(texts) == [f"{subject}: …"]
    assert patterns(texts, inputs=inputs) == []


def test_repeats_of_one_case_are_no_cliche_unless_it_is_the_only_case():
    texts = PLAIN[:8] * 4
    assert patterns(texts, inputs=[f"case {at % 8}" for at in range(len(texts))]) == []
    assert STARS in patterns(HOROSCOPES, inputs=["Write one."] * len(HOROSCOPES))


@pytest.mark.parametrize(
    ("frame", "prompt"),
    [
        ("Dear customer, {}\nBest regards, Acme", 'Start with "Dear customer," then sign it.\n'
         "End with: Best regards, Acme"),
        ("Verdict: {}", "Review the flat, and give a verdict."),
        ("Summary: {}\nRating: fair", "Use this format:\nSummary: <text>\nRating: fair or poor"),
        ("{} 🏠", "Describe the flat, with an emoji."),
        ("Acme Home Finder Pro: {}", "Advertise Acme Home Finder Pro."),
    ],
)  # fmt: skip
def test_what_the_prompt_demands_is_no_cliche(frame, prompt):
    texts = [frame.format(text) for text in PLAIN]
    assert patterns(texts) != []
    assert patterns(texts, prompt=prompt) == []


def test_a_demanded_greeting_does_not_hide_the_cliche_after_it():
    sympathy = "I completely understand your frustration"
    texts = [f"Dear customer, {f'{sympathy}. ' * (at < 9)}{text}" for at, text in enumerate(PLAIN)]
    assert patterns(texts, prompt='Begin with "Dear customer,".') == [f"… {sympathy}"]


@pytest.mark.parametrize(
    "prompt",
    [
        'Answer in JSON: {"horoscope": "The stars are urging you to rest."}',
        'Always be warm, e.g. "The stars are urging you to rest."',
        "Answer in JSON only, whether you are sure or not.",
    ],
)
def test_an_order_of_format_does_not_excuse_other_wording(prompt):
    assert STARS in patterns(HOROSCOPES, prompt=prompt)


def test_a_dismissed_cliche_leaves_no_fragment():
    dismissed = [Pattern.parse("the stars are [X] you to")]
    assert patterns(HOROSCOPES, dismissed=dismissed) == patterns(HOROSCOPES)[1:]


def test_a_large_run_is_sampled_but_counted_in_full():
    texts = [f"v{at} w{at * 7 % 991} x{at}." for at in range(5000)]
    texts[::20] = [f"This is not just y{at}, it's z{at}." for at in range(250)]
    [finding] = discover(texts)
    assert finding.members == tuple(range(0, 5000, 20))


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        ([], 0),
        (["", " \n"] * 500, 0),
        ([" ".join(PLAIN) * 750], 0),
        (["a" * 10**6, *HOROSCOPES], 3),
        ([PLAIN[0]] * 1000, 1),
        ([" ".join(PLAIN)] * 100, 1),
        (["la " * (50 + at) for at in range(40)], 1),
    ],
    ids=["none", "empty", "1 MB", "1 MB word", "identical", "identical and long", "loops"],
)
def test_degenerate_inputs(texts, count):
    assert len(discover(texts)) == count


PIECES = [
    "the",
    "isn't",
    "d'un",
    "room",
    "rooms",
    "a/b",
    "24/7",
    "[X]",
    "不",
    "🎉",
    "✨",
    "İ",
    "\n",
]
PHRASES = st.lists(st.sampled_from([*PIECES, *'.,?!…()"*—:']) | st.characters(), max_size=6)


@given(st.lists(PHRASES.map(" ".join) | PHRASES.map("".join), min_size=1, max_size=5), st.randoms())
def test_any_texts_give_patterns_that_match_their_members(phrases, random):
    texts = [" ".join(random.choices(phrases, k=3)) for _ in range(16)]
    for finding in discover(texts, prompt=phrases[0]):
        pattern = Pattern.parse(finding.pattern)
        assert finding.members == tuple(i for i, text in enumerate(texts) if pattern.matches(text))
    proposed = generalise(texts[0], texts)
    assert "\n" not in proposed


def test_results_do_not_depend_on_hash_order(tmp_path):
    file = tmp_path / "texts.txt"
    texts = HOROSCOPES + tuning_texts("feedback-en") + tuning_texts("recipes-de")[:10]
    file.write_text("\n".join(texts), encoding="utf-8")
    outputs = {
        subprocess.check_output(
            [*PONCIF, "cliches", file, "--json"], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
    assert b"pattern" in outputs.pop()


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("The stars are urging you to answer that email", STARS),
        ("whether you’re at work or on a train.", "Whether you're … or …"),
        ("full moon", "… full moon …"),
        ("A quarrel about the dishes", "A quarrel about the dishes"),
        ("[admires] your/handwriting", "admires your handwriting"),
    ],
)
def test_a_selection_keeps_what_other_answers_share(selection, expected):
    assert generalise(selection, HOROSCOPES) == expected


def test_a_selection_finds_the_other_verbs_of_its_template():
    proposed = generalise("The ending feels rushed", tuning_texts("feedback-en"))
    assert proposed == "… feels/sounds/reads …"


def test_the_timeline_follows_a_cliche_under_its_different_spellings():
    versions = [([STARS], HOROSCOPES), (["stars are … you to"], HOROSCOPES), ([], PLAIN)]
    [trace] = timeline([([], PLAIN), *versions, ([], []), ([], HOROSCOPES)])
    states = ["absent", "new", "persisting", "gone", "absent", "back"]
    assert [cell.state for cell in trace.cells] == states
    assert [cell.count for cell in trace.cells] == [0, 6, 6, 0, 0, 6]
