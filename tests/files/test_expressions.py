import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poncif import limits
from poncif.errors import PoncifError
from poncif.expressions import Expression
from support.cli import poncif

PIECES = r"a b e s \d \w . {2} {1,2} {,2} {id} {e} { } ( ) | * +? [a{] [^)] \{ ^ $ \b".split()  # noqa: SIM905


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.text("abe1 {id}", min_size=1, max_size=8))
def test_an_expression_means_what_it_does_in_python(pieces, text):
    source = "".join(pieces)
    try:
        wanted = re.search(source, text)
    except re.error:
        return
    found = Expression(source).search(text)
    assert (found and found.span()) == (wanted and wanted.span())


def test_slow_searches_share_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "EXPRESSION_SECONDS", 0.2)
    slow = Expression("^(a|aa)+$")
    with pytest.raises(PoncifError, match="takes too long"):
        for _ in range(1000):
            assert slow.search("a" * 24 + "!") is None
    assert slow.search("aa")


@pytest.mark.parametrize("source", ["a{999999999}", "((a{999}){999}){999}", "(", "a{2,1}"])
def test_an_expression_that_cannot_be_built_is_refused(source):
    with pytest.raises(PoncifError, match="Invalid regular expression"):
        Expression(source)


SENTENCE = "this is a rather long sentence that goes on and on for quite a while before it ends!"


def test_a_repeat_inside_a_repeat_gives_its_result(folder):
    folder.write(front=r"checks: {words: {regex: '^(\w+\s?)+$'}}", cases=[SENTENCE])
    assert folder.run()["metrics"]["check.words"] == 0


@pytest.mark.parametrize(
    "front",
    [
        "checks: {slow: {regex: '(a|aa)+$'}}",
        "extract: '(a|aa)+$'",
        "extract: '(a|aa)+$'\nlabels: [A, B]",
    ],
)
def test_a_slow_expression_is_an_error_that_loses_no_answer(folder, monkeypatch, front):
    monkeypatch.setattr(limits, "EXPRESSION_SECONDS", 0.05)
    cases = [f"{'a' * 60}!{number}" for number in range(20)]
    folder.write(front=front, cases=cases)
    done = poncif("run", folder.prompt)
    assert (done.exit_code, "takes too long" in done.stderr) == (2, True), done.output
    folder.write(cases=cases)
    folder.run()
    assert len(folder.bodies) == 20
