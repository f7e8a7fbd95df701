import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poncif.reading.label_sets import LabelSetReader

LABELS = ("joy", "anger", "fear", "sadness", "lost or stolen", "food, drink")
READER = LabelSetReader(LABELS)
SHAPES = {
    "JSON list": json.dumps,
    "fenced": lambda names: f"```json\n{json.dumps({'labels': names})}\n```",
    "field": lambda names: json.dumps({"reasoning": "No fear, some joy.", "emotions": names}),
    "objects": lambda names: json.dumps([{"label": name, "score": 0.9} for name in names]),
    "flags": lambda names: json.dumps({label: label in names for label in LABELS}),
    "Python list": repr,
    "commas": lambda names: ", ".join(names) or "None",
    "bullets": lambda names: "\n".join(f"- {name.title()}" for name in names) or "None.",
    "yes and no": lambda names: "\n".join(f"{x}: {'yes' if x in names else 'no'}" for x in LABELS),
    "tag": lambda names: f"<analysis>Fear?</analysis><labels>{', '.join(names) or 'none'}</labels>",
    "closing line": lambda names: f"Fear is faint.\n\n**Labels:** {', '.join(names) or 'none'}",
}


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=30, derandomize=True)
@given(names=st.lists(st.sampled_from(LABELS[:5]), unique=True))
def test_any_set_in_any_shape(shape, names):
    reading = READER.read(SHAPES[shape](names))
    assert (reading.labels, reading.strays) == (set(names), ())


@pytest.mark.parametrize(
    ("answer", "labels"),
    [
        ("joy", "joy"),
        ("Joy and anger.", "joy anger"),
        ("joy (0.9), anger (0.7)", "joy anger"),
        ("Here they are:\n1. **Joy**: she smiles\n2. **Anger**: no one answers", "joy anger"),
        ("joy, anger\n\nThere is no fear, though sadness comes close.", "joy anger"),
        ("- [x] joy\n- [ ] fear", "joy"),
        ("joy: 0.9\nfear: 0.1", "joy"),
        ('{"joy": 0.8, "fear": 0.2}', "joy"),
        ('{"emotions": {"is_joy": true, "is_fear": false}}', "joy"),
        ("The text expresses joy and anger, but not fear.", "joy anger"),
        ("It shows neither fear nor sadness, only anger.", "anger"),
        ("Le texte exprime joy et anger, sans fear.", "joy anger"),
        ("Fear came to mind. The labels are joy, anger and sadness.", "joy anger sadness"),
        ("Labels: joy, fear\n\nWait, I misread. Labels: anger", "anger"),
        ("None of the labels apply.", ""),
        ("No labels apply.", ""),
        ("Aucune.", ""),
        ('{"labels": [], "reasoning": "Hardly any joy."}', ""),
        ("Either joy or anger.", None),
        ("Sorry, I can't tell whether it is joy.", None),
        ("Hello!", None),
        ("", None),
        ('{"reasoning": "joy"}', None),
    ],
)
def test_the_set_that_an_answer_states(answer, labels):
    assert READER.read(answer).labels == (None if labels is None else set(labels.split()))


@pytest.mark.parametrize("answer", ["joy, surprise", '["joy", "surprise"]', "- joy\n- surprise"])
def test_a_name_that_is_no_label_is_reported(answer):
    reading = READER.read(answer)
    assert (reading.labels, reading.strays, reading.from_prose) == ({"joy"}, ("surprise",), False)


def test_a_label_with_a_comma_and_extract():
    assert READER.read("- food, drink\n- joy").labels == {"food, drink", "joy"}
    reader = LabelSetReader(LABELS, r"=> (.*)")
    assert reader.read("fear => joy, anger").labels == {"joy", "anger"}
    assert reader.read("joy").labels is None


PIECES = [*LABELS, *("not ", "none", "Labels:", "- ", "<labels>", '{"labels": ', "true", " or ")]


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, *'{}[]()",:.\n ']) | st.text(max_size=2)).map("".join))
def test_any_answer_gives_known_labels_or_none(answer):
    assert (READER.read(answer).labels or set()) <= set(LABELS)
