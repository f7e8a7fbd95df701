import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.reading.labels import LabelReader
from poncif.reading.reading import Reading
from poncif.reading.spelling import label_key
from support.label_answers import BATCHES, misread, read_batch, read_jsonl
from support.shared_data import DATA, needs_data

TICKETS = ("BUG", "BILLING", "FEATURE", "QUESTION")
LETTERS = tuple("ABCDEFGHIJ")
INTENTS = tuple(
    f"{thing}_{trouble}"
    for thing in ("card", "virtual_card", "transfer", "top_up", "cash", "direct_debit", "refund")
    for trouble in (
        *("pending", "failed", "declined", "fee", "fee_charged", "not_recognised", "reverted"),
        *("limits", "wrong_exchange_rate", "not_working", "lost_or_stolen"),
    )
)
PIECES = [
    *TICKETS,
    *("not ", "no", "or ", "wait, ", "Answer: ", "mais ", "non urgent", "urgent", "01", "1", "é"),
    *("<label>", "</label>", "<analysis>", "\\boxed{", "<ticket a='b'/>", '{"label": ', "true"),
    *"{}[]()\"'*`|:.,?-–§✗✓ \n\\\0\u0301\ud83d",
]


def assert_reads_well(samples, right=0.97, most_wrong=0.01):
    wrong, unread = misread(samples)
    assert len(wrong) <= most_wrong * len(samples), wrong
    assert len(wrong) + len(unread) <= (1 - right) * len(samples), unread


@pytest.mark.parametrize(
    ("kind", "right", "most_wrong"),
    [("batch", 0.98, 0.005), ("mixed", 0.98, 0.005), ("hard", 0.92, 0.009)],
)
def test_the_written_sets_are_read_well(kind, right, most_wrong):
    paths = [path for path in BATCHES if path.stem.startswith(kind)]
    assert_reads_well([sample for path in paths for sample in read_batch(path)], right, most_wrong)


@needs_data
@pytest.mark.parametrize("name", ["labels.jsonl", "labels-real.jsonl"])
def test_the_outside_sets_are_read_well(name):
    assert_reads_well(read_jsonl(DATA / name), 1, 0)


@pytest.mark.parametrize(
    "shape",
    [
        "{spaced}",
        "The intent is {spaced}.",
        "It is not {other}. Intent: **{titled}**",
        "{label}, rather than {other}",
        "{other}. Non, pardon : {label}.",
        '{{"reasoning": "Close to {other}.", "intent": "{label}"}}',
    ],
)
def test_77_labels_that_contain_one_another(shape):
    reader = LabelReader(INTENTS)
    assert len(INTENTS) == 77
    for place, label in enumerate(INTENTS):
        spaced, other = label.replace("_", " "), INTENTS[place - 11]
        answer = shape.format(label=label, spaced=spaced, titled=spaced.title(), other=other)
        assert reader.read(answer).label == label, answer
        assert reader.read(f"Either {label} or {other}.").label is None


@pytest.mark.parametrize("label", ["0", "00", "01", "1", "1.5", "-1", "no", "A", "A-", "C++", "C#"])
def test_labels_stay_text(label):
    reader = LabelReader(["0", "00", "01", "1", "1.5", "-1", "no", "A", "A-", "C++", "C#"])
    assert reader.read(f" {label}\n").label == label
    assert reader.read(json.dumps({"label": label})).label == label
    assert reader.read(f"<answer>{label}</answer>").label == label


@pytest.mark.parametrize(
    "answer",
    [
        "I view the complaint as billing; the bug is a side effect.",
        "Je vois ce message comme billing malgré le bug évoqué.",
    ],
)
def test_a_judgement_with_any_verb_and_object(answer):
    assert LabelReader(TICKETS).read(answer).label == "BILLING"


@pytest.mark.parametrize(
    ("labels", "answer", "label"),
    [
        (LETTERS, "The answer is (B).", "B"),
        (LETTERS, "The correct answer is **(B) Paris**.", "B"),
        (LETTERS, "ANSWER: b", "B"),
        (LETTERS, "B) Paris", "B"),
        (LETTERS, "(A) is too small. The answer is (B).", "B"),
        (LETTERS, "So I = V/R = 0.5 A. The answer is (G).", "G"),
        (LETTERS, "So I = V/R = 0.5 A.", None),
        (LETTERS, "$\\boxed{\\text{C}}$", "C"),
        (LETTERS, "A is thorough, while B is better in style. [[A]]", "A"),
        (LETTERS, "The answer is a matter of taste.", None),
        (LETTERS, "The answer is (A) or (B).", None),
        (LETTERS, "The answer is (A).\nThe answer is (B).", None),
        (LETTERS, "The answer is (A).\n\nQuestion: Why?\nThe answer is (B).", "A"),
        (LETTERS, "(A) Paris is large.\n(B) Lyon is small.", None),
        (LETTERS, "A. Wrong\nB. Correct\nC. Wrong", None),
        (LETTERS, "It is not greater than blue.\nB", "B"),
        (tuple("12345"), "Score: 4/5", "4"),
        (tuple("12345"), "Good in 2 ways. [RESULT] 4", "4"),
        (LETTERS, "B. No, it is not the largest.", "B"),
        (("yes", "no"), "(A) Yes", "yes"),
        (("(A)", "(B)"), "So the answer is B.", "(B)"),
        (TICKETS, "FEATURE, on the other hand, covers new asks. The answer is BUG.", "BUG"),
        (("positive", "negative"), "The text lacks positive sentiment", None),
        (("spam", "ham"), "This message is free of spam", None),
        (("-1", "0", "1"), "−1", "-1"),
        (("-1", "0", "1"), "The label is −1.", "-1"),
        (("70", "70000"), "70,000", "70000"),
        (("70", "70000"), "The answer is 70,000.", "70000"),
        (("C", "Java"), "C#", None),
        (("C", "Java"), "The answer is C++.", None),
        (("0.0", "1.0"), "0", "0.0"),
        (("0.0", "1.0"), "Label: 1", "1.0"),
        (("0", "1"), '{"label": 1.0}', "1"),
    ],
)
def test_conclusions_letters_signs_and_numbers(labels, answer, label):
    assert LabelReader(labels).read(answer).label == label


@pytest.mark.parametrize(
    ("answer", "how", "from_prose"),
    [
        ("**Bug.**", "the whole answer", False),
        ('{"reasoning": "Not BILLING.", "label": "bug"}', "the JSON field “label”", False),
        ("<label>bug</label>", "the tag “label”", False),
        ("It crashes, so the answer is BUG.", "given as the answer", True),
    ],
)
def test_a_reading_says_how(answer, how, from_prose):
    assert LabelReader(TICKETS).read(answer) == Reading("BUG", how, from_prose=from_prose)


def test_a_new_category_is_reported_and_not_guessed():
    reading = LabelReader(TICKETS).read("Category: SHIPPING\nThe parcel is late, a bug perhaps.")
    assert (reading.label, reading.stray) == (None, "SHIPPING")


@pytest.mark.parametrize(
    ("answer", "stray"),
    [("Topic: shipping\n\nIt follows a bug.", "shipping"), ("Error: timed out", "")],
)
def test_a_new_category_under_any_field_name(answer, stray):
    reading = LabelReader(TICKETS).read(answer)
    assert (reading.label, reading.stray or "") == (None, stray)


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"analysis": {"summary": "Not a QUESTION", "category": "BUG"}}, "BUG"),
        ({"analysis": {"category": "BUG"}, "label": "FEATURE"}, "FEATURE"),
        ({"ticket": {"id": 4, "category": "BILLING"}}, "BILLING"),
        ({"label": "BUG", "conclusion": "The team should look at it this week."}, "BUG"),
        ({"label": "BUG", "final_label": "SHIPPING"}, None),
        ({"label": "BUG", "final_label": "not BUG"}, None),
        ({"text": "BUG", "label": None}, None),
        ({"reasoning": "BUG"}, None),
    ],
)
def test_which_json_field_holds_the_answer(fields, label):
    assert LabelReader(TICKETS).read(json.dumps(fields)).label == label


def test_extract_alone_decides():
    reader = LabelReader(TICKETS, r"=> (\w+)")
    assert reader.read("Answer: BUG => billing").label == "BILLING"
    assert reader.read("BUG").label is None
    assert reader.read("=> SHIPPING").label is None
    with pytest.raises(PoncifError, match="Invalid regular expression"):
        LabelReader(TICKETS, "(")


@pytest.mark.parametrize("filler", ["BUG, ", "not ", "<a>", '{"a": ', "-", "'a ", "BUG\n"])
def test_a_final_answer_after_a_megabyte(filler):
    answer = filler * (1_000_000 // len(filler)) + ".\n\nFinal answer: FEATURE"
    assert LabelReader(TICKETS).read(answer).label == "FEATURE"


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_answer_gives_a_known_label_or_none(answer):
    labels = (*TICKETS, "urgent", "non urgent", "no", "1", "01")
    reading = LabelReader(labels).read(answer)
    assert reading.label in (*labels, None)
    assert reading.how


@given(st.lists(st.text(min_size=1, max_size=8), min_size=1, max_size=5, unique_by=label_key))
def test_any_label_is_read_as_itself(labels):
    labels = [label.strip() for label in labels if label_key(label.strip())]
    reader = LabelReader(labels)
    for label in labels:
        assert reader.read(f"{label}\n").label == label
        assert reader.read(f"I would say {label}, I think.").label in (*labels, None)


def test_an_answer_that_argues_against_its_own_label_is_unread():
    answer = "BUG\n\nNothing is broken and the user wants more, so FEATURE."
    assert LabelReader(TICKETS).read(answer).label is None


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("This is a bug. Could you provide logs?", "BUG"),
        ("The user has a billing problem. Let me know if you need more.", "BILLING"),
        ("Billing - the real cause is a bug.", "BILLING"),
        ("It looks like a feature; it is a bug.", "BUG"),
        ("This looks like a bug. The affected page is billing.", None),
        ("Billing error on my side. Please try again.", None),
        ("BUG -> FEATURE", None),
    ],
)
def test_a_label_counts_when_it_is_said_of_the_input_and_left_standing(answer, label):
    assert LabelReader(TICKETS).read(answer).label == label
