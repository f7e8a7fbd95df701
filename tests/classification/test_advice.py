import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.classification.advice import Advice, advise
from poncif.analysis.classification.examples import cases_in_prompt
from poncif.analysis.classification.figures import classify
from poncif.project.front_matter import parse_prompt
from poncif.project.templates import Template
from poncif.records import Answer, Case
from poncif.rewriting.advice import apply_advice
from poncif.scoring.grader import Grader
from poncif.scoring.settings import Scoring

LABELS = ("BUG", "FEATURE", "QUESTION")
HEAD = "---\nmax_tokens: 8\n---\nClassify the ticket as BUG, FEATURE or QUESTION.\n"
CUE = "\nTicket: {{text}}\nLabel:\n"
WEAK = HEAD + CUE
FRENCH = "Classe le ticket en BUG, FEATURE ou QUESTION.\n\nTicket : {{text}}\n"
MISTAKES = (("BUG", "BUG", 10), ("QUESTION", "QUESTION", 10), ("FEATURE", "QUESTION", 6))


def results_of(*groups, text="{label} ticket number {number} about {topic}", stop="end"):
    grader = Grader(Scoring("classify", labels=LABELS))
    rows = [(label, answer) for label, answer, count in groups for _ in range(count)]
    topics = {"BUG": "crashes", "FEATURE": "wishes", "QUESTION": "settings"}
    results = []
    for number, (label, answer) in enumerate(rows):
        words = text.format(label=label.lower()[:3], number=number, topic=topics[label])
        case = Case(str(number), str(number), words, expected=(label,))
        results.append(grader.grade(case, 0, Answer(answer, stop)))
    return results


def advice_for(results, source):
    return {step.kind: step for step in advise(classify(results, LABELS), results, source)}


def test_advice_comes_cheapest_first_with_its_evidence():
    more = (("FEATURE", "BUG", 3), ("FEATURE", "FEATURE", 5), ("BUG", "Category: SPAM", 2))
    advice = advice_for(results_of(*MISTAKES, *more), WEAK)
    assert list(advice) == ["extraction", "examples", "definitions", "reasoning", "subdivide"]
    assert [step.insertable for step in advice.values()] == [True, True, True, True, False]
    assert "2 said “SPAM”" in advice["extraction"].evidence
    assert advice["examples"].evidence == "5 of 14 right; 6 taken for QUESTION."
    assert advice["definitions"].labels == ("FEATURE", "QUESTION")
    assert advice["subdivide"].labels == ("FEATURE",)


@pytest.mark.parametrize("errors", [0, 1])
def test_one_error_is_no_evidence(errors):
    assert advice_for(results_of(("BUG", "BUG", 9), ("BUG", "FEATURE", errors)), WEAK) == {}


def test_unread_answers_are_not_blamed_on_a_class():
    assert list(advice_for(results_of(("BUG", "Hello there.", 9)), WEAK)) == ["extraction"]


@pytest.mark.parametrize(
    ("source", "answer", "stop", "title"),
    [
        (WEAK, "Well, the", "cut_off", "Ask for exactly one label"),
        (HEAD + "Reply with the label only." + CUE, "Well, the", "cut_off", "Raise max_tokens"),
        (HEAD + "Reply with the label only." + CUE, "SPAM", "end", "Say which label covers “SPAM”"),
        ("---\nlabels: BUG, FEATURE, QUESTION\n---\nSort it.", "SPAM", "end", "List every label"),
        ("---\nextract: x\n---\nSort it.", "?", "end", "Check `extract` against the answers"),
        (WEAK, "", "refused", "Read the refusals"),
    ],
)
def test_the_fix_for_unread_answers_follows_their_cause(source, answer, stop, title):
    assert (
        advice_for(results_of(("BUG", answer, 3), stop=stop), source)["extraction"].title == title
    )


@pytest.mark.parametrize(
    ("addition", "skipped"),
    [
        ('- "Add maps" → FEATURE\n- "Add fonts" → FEATURE', {"examples"}),
        ("Ticket: Add maps\nLabel: FEATURE\n\nTicket: Add fonts\nLabel: FEATURE", {"examples"}),
        ("Prefer FEATURE to QUESTION when the thing does not exist yet.", {"definitions"}),
        ("Réfléchis étape par étape.", {"reasoning"}),
        ("Do not explain your reasoning.", set()),
        ("- FEATURE: something new\n- QUESTION: how to use it", set()),
    ],
)
def test_what_the_prompt_already_does_is_skipped(addition, skipped):
    advice = advice_for(results_of(*MISTAKES), f"{HEAD}{addition}\n{CUE}")
    assert set(advice) == {"examples", "definitions", "reasoning"} - skipped


def test_the_system_prompt_counts_too():
    source = "---\nsystem: |\n  BUG, FEATURE, QUESTION.\n\n  Think step by step.\n---\n{{text}}"
    assert "reasoning" not in advice_for(results_of(*MISTAKES), source)


@pytest.mark.parametrize("source", [WEAK, FRENCH])
@pytest.mark.parametrize("kind", ["extraction", "examples", "definitions", "reasoning"])
def test_a_draft_keeps_the_prompt_and_is_not_offered_twice(source, kind):
    results = results_of(*MISTAKES, ("BUG", "Hello there.", 2))
    advice = advice_for(results, source)[kind]
    drafted = apply_advice(advice, source, results)
    before, after = parse_prompt(source).body, parse_prompt(drafted).body
    instructions, cue = before.split("\n\n")
    assert after.startswith(instructions) and after.endswith(cue) and after != before
    assert advice_for(results, drafted).get(kind) != advice


def test_drafts_are_in_the_prompts_language():
    results = results_of(*MISTAKES)
    drafted = apply_advice(advice_for(results, FRENCH)["definitions"], FRENCH, results)
    assert "- FEATURE : … (mentionne souvent wishes)" in drafted
    assert "Quand FEATURE et QUESTION" in drafted


def test_a_reason_gets_room():
    results = results_of(*MISTAKES)
    drafted = apply_advice(advice_for(results, WEAK)["reasoning"], WEAK, results)
    assert parse_prompt(drafted).settings.max_tokens == 300
    assert not advice_for(results, "---\nprefill: 'Label:'\n---\nSort.")["reasoning"].insertable


def test_examples_are_missed_cases_and_leave_half_of_the_class():
    results = results_of(("FEATURE", "FEATURE", 2), ("FEATURE", "BUG", 2), ("BUG", "BUG", 5))
    drafted = apply_advice(advice_for(results, WEAK)["examples"], WEAK, results)
    assert cases_in_prompt([result.case for result in results], drafted) == {"2", "3"}


@given(
    st.lists(st.sampled_from([*'{}%#"\n\0\x1b a', "{{text}}", "{% raw %}", "\n---\n"]), max_size=9)
)
def test_a_case_stays_text_in_a_draft(pieces):
    hostile = "".join(pieces).replace("{", "{{").replace("}", "}}")
    results = results_of(("FEATURE", "BUG", 6), text=f"{hostile} one of six long cases {{number}}")
    drafted = apply_advice(Advice("examples", "", "", ("FEATURE",)), WEAK, results)
    body = parse_prompt(drafted).body
    rendered = Template(body, ["text"]).render({"text": "INPUT"})
    assert rendered == body.replace("Ticket: {{text}}", "Ticket: INPUT")
    assert len(cases_in_prompt([result.case for result in results], drafted)) == 3
