import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poncif.analysis.labels.reader import LabelReader
from poncif.analysis.labels.spelling import label_key
from poncif.errors import PoncifError
from support.label_answers import BATCHES, misread, read_batch, read_jsonl
from support.shared_data import DATA, needs_data

TICKETS = ("BUG", "BILLING", "FEATURE", "QUESTION")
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
    *("<label>", "</label>", "<think>", "</think>", "<ticket a='b'/>", '{"label": ', "true"),
    *"{}[]()\"'*`|:.,?-–§✗✓ \n\\\0\u0301\ud83d",
]


def assert_reads_well(samples):
    wrong, unread = misread(samples)
    assert len(wrong) <= 0.01 * len(samples), wrong
    assert len(wrong) + len(unread) <= 0.03 * len(samples), unread


def test_the_batches_are_read_well():
    assert_reads_well([sample for path in BATCHES for sample in read_batch(path)])


@pytest.mark.parametrize(
    "path", [path for path in BATCHES if path.stem.startswith("mixed")], ids=lambda path: path.stem
)
def test_each_mixed_set_is_read_well(path):
    assert_reads_well(read_batch(path))


@needs_data
def test_the_outside_set_is_read_well():
    assert_reads_well(read_jsonl(DATA / "labels.jsonl"))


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


@pytest.mark.parametrize("label", ["0", "00", "01", "1", "1.0", "-1", "no", "A", "A-", "C++", "C#"])
def test_labels_stay_text(label):
    reader = LabelReader(["0", "00", "01", "1", "1.0", "-1", "no", "A", "A-", "C++", "C#"])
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


def test_a_reading_says_where_and_how():
    answer = '{"reasoning": "Not BILLING.", "label": "bug"}'
    reading = LabelReader(TICKETS).read(answer)
    assert (reading.label, answer[slice(*reading.span)]) == ("BUG", "bug")
    assert (reading.how, reading.reasoning) == ("the JSON field “label”", "Not BILLING.")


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
    with pytest.raises(PoncifError, match="not a regular expression"):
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
    if reading.span:
        assert 0 <= reading.span[0] < reading.span[1] <= len(answer)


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
