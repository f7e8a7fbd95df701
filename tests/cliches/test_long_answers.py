"""The habits of long answers: words, names, closings and layout, with code left out."""

import re
from collections import Counter

import pytest
import wordfreq

from poncif.analysis.cliches import Pattern, discover, find_origin, timeline
from poncif.analysis.cliches.frequencies import ordinary_rates, spellings
from poncif.analysis.cliches.layouts import LAYOUTS
from poncif.analysis.cliches.sample import Sample
from poncif.rewriting.bans import add_ban
from support.cliche_sets import own_sets


def unrelated_sentences():
    """English sentences of many subjects, no five of which share a long word."""
    uses = Counter()
    for known in own_sets("tuning") + own_sets("blind"):
        if known.name.startswith("control") and known.name.endswith("-en"):
            for text in known.texts:
                words = {word[:5] for word in re.findall(r"\w{4,}", text.lower())}
                if all(uses[word] < 4 for word in words):
                    uses.update(words)
                    yield text


SENTENCES = list(unrelated_sentences())
PLAIN = [SENTENCES[at::20] for at in range(20)]
TYPED = {
    "a title": "# Tides\n\nText.",
    "a bold title": "**Tides**\n\nText.",
    "a heading, then bullets with bold labels": "So.\n\n## Costs\n\n- **Rent:** high",
    "bullets with bold labels": "So:\n1. **Rent**: high",
    "a numbered list": "So:\n1) rent",
    "bullets": "So:\n  * rent",
    "bold words": "Rent is **high** here.",
    "section headings": "So.\n### Costs\nHigh.",
    "bold headings": "So.\n**Costs**\nHigh.",
    "words in italics": "Rent is *high*.",
    "divider lines": "So.\n\n---\n\nThen.",
    "a table": "| a | b |\n|---|---|",
    "a closing question": "Rent is high. Shall I go on? 🙂",
}


def answers(change, count):
    return [change(lines, at) if at < count else " ".join(lines) for at, lines in enumerate(PLAIN)]


def amid(lines, sentence):
    return " ".join([*lines[:8], sentence, *lines[8:]])


def found(texts, **context):
    return [(at.pattern, at.kind, len(at.members)) for at in discover(texts, **context)]


def test_plain_long_answers_have_no_cliche():
    assert found(answers(None, 0)) == []


def test_a_recurring_name_is_found_unless_the_prompt_or_the_case_gives_it():
    verbs = ["left", "ran", "sang", "slept", "paid", "won", "swam", "ate", "hid"]
    leads = ["Soon", "Then", "Later", "Today", "Once", "Now", "Still", "Next", "Twice"]
    texts = answers(lambda lines, at: amid(lines, f"{leads[at]} Okafor {verbs[at]}."), 9)
    assert found(texts) == [("… Okafor …", "name", 9)]
    assert found(texts, prompt="Tell of Okafor.") == []
    assert found(texts, inputs=[f"Okafor, {at}" for at in range(20)]) == []


def test_an_overused_word_is_found():
    def change(lines, at):
        words = lines[0].split()
        return " ".join([*words[:4], "seamlessly", *words[4:], *lines[1:]])

    assert found(answers(change, 12)) == [("… seamlessly …", "word", 12)]


def test_a_closing_offer_is_found():
    texts = answers(lambda lines, at: " ".join(lines) + f"\n\nLet me know if x{at} helps.", 10)
    [(pattern, kind, count)] = found(texts)
    assert (pattern.startswith("Let me know if"), kind, count) == (True, "closing", 10)


def test_a_layout_is_named_in_words_and_can_be_banned_and_followed():
    def change(lines, at):
        bullets = "".join(f"\n  - **W{at}x{n}:** {line}" for n, line in enumerate(lines[1:]))
        return f"{lines[0]}\n\n**H{at}**{bullets}"

    texts = answers(change, 15)
    pattern = "[a heading, then bullets with bold labels] ## … - **…:** …"
    assert (pattern, "layout", 15) in found(texts)
    assert {kind for _, kind, _ in found(texts)} == {"layout"}
    assert found(texts, prompt="Answer in Markdown.") == []
    assert pattern not in [at[0] for at in found(texts, dismissed=[Pattern.parse(pattern)])]
    assert find_origin(Pattern.parse(pattern), add_ban("Explain it.", pattern)).banned
    [trace] = timeline([([pattern], texts), ([], answers(None, 0))])
    assert [(cell.count, cell.state) for cell in trace.cells] == [(15, "new"), (0, "gone")]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
def test_each_layout_matches_its_typing_but_not_in_code(layout):
    pattern, typed = Pattern.parse(f"[{layout.name}]"), TYPED[layout.name]
    assert pattern == Pattern.parse(layout.pattern)
    assert pattern.matches(typed) and pattern.spans(typed)
    assert pattern.matches(typed.replace("\n", "\r\n"))
    assert not pattern.matches(f"Run:\n```\n{typed}\n```\nDone.")
    assert not pattern.matches("Is 2 * 3 * 4 the #1 sum? No - it is 24.")


def test_code_is_not_searched():
    code = "```python\n# Import the libraries that we need\nimport pandas as pd\n```"
    assert found(answers(lambda lines, at: amid(lines, f"\n{code}\n"), 20)) == []


def test_dashes_count_by_how_many_there_are():
    assert found(answers(lambda lines, at: " — ".join(lines), 20)) == [("… — …", "punctuation", 20)]
    assert found(answers(lambda lines, at: amid(lines, "—"), 14)) == []


def test_a_pattern_can_ask_for_the_start_of_a_sentence_and_for_endings():
    opener = Pattern.parse("[new sentence] As …, …")
    assert opener.matches('It rained. "As she left, it stopped."')
    assert not opener.matches("It rained as she left, then stopped.")
    assert opener != Pattern.parse("As …, …")
    forms = Pattern.parse("play(s/ed) a … role")
    assert all(forms.matches(f"They {verb} a big role") for verb in ("play", "plays", "played"))
    assert not forms.matches("playing a big role")


def test_a_language_with_no_built_in_grammar_has_its_own_frequencies():
    finnish = ["Hän on nyt kotona ja se on hyvä, mutta ei niin kuin ennen, kun hän oli siellä."] * 3
    vocabulary = Sample(finnish).vocabulary
    assert vocabulary.ordinary[vocabulary.family["mutta"]] > 0.001


@pytest.mark.parametrize(("language", "word"), [("en", "tapestry"), ("fr", "rêve"), ("de", "Fuß")])
def test_the_word_lists_are_read_as_their_library_reads_them(language, word):
    [rate] = ordinary_rates(language, spellings([f"«{word}»…"])).values()
    assert rate == pytest.approx(wordfreq.word_frequency(word, language, "small"), rel=0.01)
