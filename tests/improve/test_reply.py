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
        f"I put it in <prompt> tags, as asked.\n<prompt>\n{NEW}\n</prompt>",
        f"It is in `<prompt>` tags: <prompt>{NEW}</prompt> and ends with `</prompt>`.",
        f"<prompt> tags follow.\n<prompt>\n{NEW}\n</prompt>\nNothing follows </prompt>",
        f"<reason>Kept the <prompt> tags</reason><prompt>{NEW}</prompt>",
        f"<prompt>\n```markdown\n{NEW}\n```\n</prompt>",
        f"<prompt>```\n{NEW}\n```</prompt>",
        f"```xml\n<prompt>\n{NEW}\n</prompt>\n```",
        f"Before:\n<prompt>\n{OLD}\n</prompt>\nAfter:\n<prompt>\n{NEW}\n</prompt>",
        f"<prompt>\n{NEW}\n</prompt>\nIt was:\n<prompt>\n{OLD}\n</prompt>",
        f"<think>Say\n<prompt>\nA long, long try at {{{{text}}}}?\n</prompt></think>{NEW}",
        f"Maybe <prompt>{OLD} Or not.</prompt></think>\n<prompt>{NEW}</prompt>",
        f"I wrap it in <prompt>...</prompt>:\n\n```\n{NEW}\n```",
    ],
)
def test_a_rewrite_is_read_in_the_usual_forms(reply):
    assert read_rewrite(reply, OLD)[0] == NEW


@pytest.mark.parametrize(
    "body",
    [
        "Think in <thinking></thinking>, then give a <reason>why</reason> for {{text}}.",
        'Roast {{text}} as:\n```json\n{"line": "…"}\n```',
        '```json\n{"line": "…"}\n```\nRoast {{text}} so.',
        "<system>Be dry.</system>\nNever print <prompt> to {{text}}.",
    ],
)
def test_tags_and_fences_within_the_prompt_stay(body):
    reply = f"<reason>Drier</reason>\n<prompt>\n{body}\n</prompt>"
    assert read_rewrite(reply, OLD) == (body, "Drier", "", 0)


def test_a_prompt_may_hold_the_tags_itself():
    body = "Rate this: <prompt>{{text}}</prompt> Be fair."
    assert read_rewrite(f"<prompt>{body}</prompt>", "<prompt>{{text}}</prompt>")[0] == body


@pytest.mark.parametrize(
    "reply",
    ["", "I cannot write a roast of {{text}}.", "lorem ipsum dolor", "Use <prompt> tags, then."],
)
def test_a_reply_without_a_prompt_is_refused(reply):
    with pytest.raises(PoncifError, match="holds no prompt"):
        read_rewrite(reply, OLD)


@given(st.lists(st.sampled_from(["---\n", "targets: []\n", "Hello\n", "\n", " "])).map("".join))
def test_no_body_brings_settings_of_its_own(body):
    for source in ("---\nmodel: local\n---\nHi", "Hi"):
        assert settings_of(with_body(source, body)) == settings_of(source)
