"""Markdown for the terminal, and the differences between two texts."""

import re

from hypothesis import example, given
from hypothesis import strategies as st
from rich.cells import cell_len

from poncif.display import paragraphs
from poncif.display.edits import unshared
from poncif.ui.screens.text_view import _breaks

PIECES = ["alpha ", "beta", "\n", "\n\n", "- ", "1. ", "> ", "# ", "**", "`", "  ", "| ", "<b>"]
MARKDOWN = st.lists(st.sampled_from([*PIECES, "[x]: y\n", "![", "](", ")"]), max_size=40).map(
    "".join
)


def lines_of(text):
    return [paragraph.text.plain for paragraph in paragraphs.markdown_paragraphs(text)]


@given(MARKDOWN)
@example("> " * 30 + "alpha")
def test_rendering_hides_no_word(text):
    assert re.findall("alpha|beta", "".join(lines_of(text))) == re.findall("alpha|beta", text)


def test_a_long_text_reads_the_same_as_if_it_were_read_at_once(monkeypatch):
    text = "".join(f"Part {n}\n\n- a\n\n- b\n\n```\nx\n\ny\n```\n\n" for n in range(400))
    in_stretches = lines_of(text)
    monkeypatch.setattr(paragraphs, "_STRETCH", len(text))
    assert in_stretches == lines_of(text)


def test_lists_tables_and_escapes():
    text = "7. a\n   - b\n\n| k | value |\n|-|-|\n| long | 1 |\n\n&#27;[31m\x1b]0;t\x07red"
    assert lines_of(text)[:5] == ["7. a", "   • b", "", "k    │ value", "long │ 1"]
    assert "\x1b" not in "".join(lines_of(text))


@given(st.text("ab é猫🙂", max_size=80), st.integers(4, 30))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    lines = [(text[start:end], indent) for start, end, indent in _breaks(text, width, 2)]
    assert "".join(words for words, _ in lines) == text
    assert all(indent + cell_len(words.rstrip()) <= width for words, indent in lines)


def test_only_the_words_that_differ_are_marked():
    old, new = "We will refund it by Friday, as you ask.", "We will look at it soon, as you ask."
    assert [new[start:end] for start, end in unshared(new, old)] == ["look at it soon,"]
    assert unshared("Nothing at all in common here.", old) == []
