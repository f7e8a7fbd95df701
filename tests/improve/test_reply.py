import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.improve.guards import settings_of, with_body
from poncif.improve.reply import read_rewrite

OLD = "Write a short roast of {{text}}."
NEW = "Write a dry roast of {{text}}.\n\nNo puns."


@pytest.mark.parametrize(
    "reply",
    [
        f"<reason>Drier</reason>\n<prompt>\n{NEW}\n</prompt>\nGood luck!",
        f"Between <prompt> and </prompt>, as asked:\n<PROMPT>{NEW}</PROMPT>",
        f"<prompt>{NEW}",
        f"Here it is:\n```text\n{NEW}\n```\n",
        json.dumps({"reason": "Drier", "prompt": NEW}),
        NEW.replace("\n", "\r\n"),
    ],
)
def test_a_rewrite_is_read_in_the_usual_forms(reply):
    assert read_rewrite(reply, OLD)[0] == NEW


def test_a_prompt_may_hold_the_tags_itself():
    body = "Rate this: <prompt>{{text}}</prompt> Be fair."
    assert read_rewrite(f"<prompt>{body}</prompt>", "<prompt>{{text}}</prompt>")[0] == body


@pytest.mark.parametrize("reply", ["", "I cannot write a roast of {{text}}.", "lorem ipsum dolor"])
def test_a_reply_without_a_prompt_is_refused(reply):
    with pytest.raises(PoncifError, match="holds no prompt"):
        read_rewrite(reply, OLD)


@given(st.lists(st.sampled_from(["---\n", "targets: []\n", "Hello\n", "\n", " "])).map("".join))
def test_no_body_brings_settings_of_its_own(body):
    for source in ("---\nmodel: local\n---\nHi", "Hi"):
        assert settings_of(with_body(source, body)) == settings_of(source)
