import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poncif.reading.matching import Tolerance, same_value
from poncif.reading.values import read_value

WORKING = "She starts with {other} eggs.\nThen {other} + 1 = {wrong}, and she sells some.\n"
ENDINGS = [
    "#### {}",
    "A: {}",
    "So the answer is {}.",
    "**Final answer:** ${}",
    "$$\\boxed{{{}}}$$",
    "<answer>{}</answer>",
    "Therefore, after 3 days she has {} eggs left.",
    "She makes {other} × 2 = {} dollars.\n\nLet me know if you need more!",
    "La réponse est {} euros.",
    "The answer is {wrong}. Wait, I misread. It is {}.",
    "The answer is {}, not {other}.",
]


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=25, derandomize=True)
@given(
    numbers=st.lists(st.integers(4, 10**7), min_size=3, max_size=3, unique=True),
    commas=st.booleans(),
)
def test_only_the_final_number_is_credited(ending, numbers, commas):
    final, other, wrong = numbers
    answer = (WORKING + ending).format(f"{final:,}" if commas else final, other=other, wrong=wrong)
    assert read_value(answer, final).right
    assert not any(read_value(answer, number).right for number in (other, wrong, 3, -final))


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("It costs $1,250.00.", 1250),
        ("Cela fait 12,5 kg.", "12.5"),
        ("Le total est de 1\u202f250,50 €.", 1250.5),
        ("1.250,50", 1250.5),
        ("0,125", 0.125),
        ("About 50%", 0.5),
        ("50 percent", 50),
        ("0.5", "50%"),
        ("The answer is 3/4.", 0.75),
        ("1 1/2 cups", 1.5),
        ("\\boxed{\\frac{1}{4}}", "1/4"),
        ("\\boxed{18 \\text{ eggs}}", 18),
        ("The answer is −7.", -7),
        ("1.5 million", 1_500_000),
        ("2.5 × 10^3", 2500),
        ("5 kilograms", "5 kg"),
        ("A spider has eight legs.", 8),
        ("18\n\nShe keeps 3 and bakes with 4.", 18),
        ('{"reasoning": "9 twice", "answer": "18"}', 18),
        ("0.30000000000000004", 0.3),
        ("paris.", "Paris"),
        ("The capital of France is Paris.", "Paris"),
        ("Paris is the capital of France.", "Paris"),
        ("It was written by Jane Austen.", "jane austen"),
        ("Lyon is large. The answer is **Paris** (France).", "Paris"),
        ("Answer: St. Louis", "St. Louis"),
        ("The answer is the Nile, which is longer.", "Nile"),
        ("Love is blind", "Love is blind"),
        ("The date is 2024-03-05.", "2024-03-05"),
        ("Yes, it does.", True),
        ("So the answer is no.", "No"),
        ("null", None),
        ("Answer: b, a and c", ["a", "b", "c"]),
        ("[2, 1]", [1, 2]),
    ],
)
def test_a_right_answer(answer, wanted):
    assert read_value(answer, wanted).right


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("The answer is 18 or 20.", 18),
        ("It is 18 or 20.", 20),
        ("The answer is not 18.", 18),
        ("18 is wrong.", 18),
        ("Between 5 and 7.", 5),
        ("5-7", 5),
        ("Is it 18?", 18),
        ("17, 18, 19", 17),
        ("17\n18\n19", 19),
        ("The answer is 3 + 4.", 3),
        ("\\boxed{2\\sqrt{3}}", 2),
        ("118", 18),
        ("18.5", 18),
        ("twenty-one", 1),
        ("The answer is two hundred.", 2),
        ("5 g", "5 kg"),
        ("7", "007"),
        ("12345678901234567891", 12345678901234567890),
        ("The answer is 18. Wait, that is wrong.", 18),
        ('{"reasoning": "18", "answer": 20}', 18),
        ("The capital is not Paris.", "Paris"),
        ("Paris or Lyon", "Paris"),
        ("Paris\nLyon\nNice", "Paris"),
        ("Answer: Paris (or Lyon)", "Paris"),
        ("Paris, Texas", "Paris"),
        ("Paris is large, but the capital is Lyon.", "Paris"),
        ("Paris is the largest city. However, the capital is Lyon.", "Paris"),
        ("Some say **Paris**. The answer is Lyon.", "Paris"),
        ("Yes and no.", True),
        ("a, b", ["a", "b", "c"]),
        ("", 0),
    ],
)
def test_a_mention_earns_nothing(answer, wanted):
    assert not read_value(answer, wanted).right


def test_a_reading_shows_what_was_got():
    reading = read_value("So she pays $1,300.", 1250)
    assert (reading.got, reading.right, reading.from_prose) == ("$1,300", False, True)
    assert not read_value("1300", 1250).from_prose
    assert read_value("I can't tell.", 1250).got is None


@pytest.mark.parametrize(
    ("got", "wanted", "same"),
    [
        ("1,250.00", 1250, True),
        ("New_York", "new york", True),
        ("C#", "C", False),
        ("yes", True, True),
        (1, True, False),
        (False, None, False),
        (0, None, False),
        ("", None, True),
        (["a", "a"], ["a", "b"], False),
        (["B", "a"], "a, b", True),
        ({"n": "2", "more": 1}, {"n": 2}, True),
        ({"n": 3}, {"n": 2}, False),
        (float("nan"), 1, False),
    ],
)
def test_values_compared(got, wanted, same):
    assert same_value(got, wanted) == same


@settings(derandomize=True)
@given(st.integers(-(10**6), 10**6), st.integers(-300, 300))
def test_a_tolerance_includes_its_edge(cents, off):
    got, wanted = f"{(cents + off) / 100:,.2f}", cents / 100
    assert same_value(got, wanted, Tolerance.parse(0.01)) == (abs(off) <= 1)
    assert same_value(got, wanted, Tolerance.parse("2%")) == (abs(off) * 50 <= abs(cents))


@pytest.mark.parametrize("setting", [-1, "a bit", "2 kg", True, None])
def test_a_bad_tolerance(setting):
    with pytest.raises(ValueError, match="such as"):
        Tolerance.parse(setting)


PIECES = [
    "1",
    "000",
    "/0",
    "e999",
    "\\boxed{",
    "\\frac{",
    "#### ",
    "answer is ",
    "<answer>",
    "²",
    "٣",
]


@settings(max_examples=300, derandomize=True)
@given(
    st.lists(st.sampled_from([*PIECES, *'{}[]()",:.=%$*-\n ']) | st.text(max_size=2)).map("".join),
    st.sampled_from([1, "a", True, None, ["a"], "1%"]),
)
def test_any_answer_is_read(answer, wanted):
    reading = read_value(answer, wanted)
    assert not reading.right or same_value(reading.got, wanted)
