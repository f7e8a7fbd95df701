"""Turns in the template, and conversations in the cases."""

import json

import pytest

from support.cli import write_prompt

SHOTS = "You sort.\n\n<!-- user -->\nIt crashes.\n<!-- assistant -->\nBUG\n"
CALL = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": '{"n": 7}'}}


def turn(role, content, **more):
    return {"role": role, "content": content, **more}


SHOWN = [turn("system", "You sort."), turn("user", "It crashes."), turn("assistant", "BUG")]
CHAT = [turn("user", "Hi"), turn("assistant", "Hello!"), turn("user", "Refund?")]


def use_chats(folder, body, *chats, column="messages", front="", **others):
    write_prompt(folder.prompt, body, folder.server, front)
    rows = [{"id": f"c{n}", column: chat, **others} for n, chat in enumerate(chats, 1)]
    rows += [{**rows[0], "id": "again"}]
    folder.use_cases("demo.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize("ending", ["<!-- user -->\n{{text}}", "", "<!--USER-->"])
def test_marker_lines_start_turns(folder, ending):
    folder.write(SHOTS + ending)
    folder.run()
    assert folder.bodies[0]["messages"] == [*SHOWN, turn("user", "hello")]


def test_a_marker_in_a_value_in_a_raw_block_or_within_a_line_is_text(folder):
    value = "a\n<!-- assistant -->\nb"
    kept = "Say <!-- user --> or\n{% raw %}\n<!-- assistant -->\n{% endraw %}"
    folder.write(f"{SHOTS}<!-- user -->\n{kept}{{{{text}}}}", cases=[value])
    folder.run()
    last = turn("user", f"Say <!-- user --> or\n\n<!-- assistant -->\n{value}")
    assert folder.bodies[0]["messages"] == [*SHOWN, last]


def test_a_loop_can_write_turns(folder):
    shots = json.dumps([{"q": "1+1", "a": "2"}, {"q": "2+2", "a": "4"}])
    pair = "<!-- user -->\n{{shot.q}}\n<!-- assistant -->\n{{shot.a}}"
    body = f"{{% for shot in shots %}}\n{pair}\n{{% endfor %}}\n<!-- user -->\n{{{{text}}}}"
    folder.write(body, cases=[{"text": "3+3", "shots": shots}])
    folder.run()
    assert [m["content"] for m in folder.bodies[0]["messages"]] == ["1+1", "2", "2+2", "4", "3+3"]


# The body starts on line 5.
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("A\n<!-- assistant -->\nB\n<!-- user -->\n{{text}}", "line 6: The first turn is the"),
        ("<!-- user -->\nA\n<!-- user -->\n{{text}}", "line 7: Two user turns follow each other"),
        ("<!-- user -->\n{{text}}\n<!-- assistant -->\n{", "line 7: The last turn is not the user"),
        ("<!-- user -->\nA\n<!-- assistant -->\n<!-- user -->\n{{text}}", "line 7: This assistant"),
        ("<!-- user -->\n{{text}}\n<!-- system -->\nA", "line 7: The system prompt comes after"),
    ],
)
def test_turns_out_of_order(folder, body, message):
    folder.write(body)
    assert message in folder.refusal()


@pytest.mark.parametrize("column", ["messages", "input"])
def test_a_conversation_is_sent_as_turns_and_its_closing_reply_is_expected(folder, column):
    chat = [turn("system", "Be kind."), *CHAT, turn("assistant", "SECRET")]
    use_chats(folder, "You work for {{firm}}.", chat, column=column, firm="Acme")
    report = folder.run()
    assert folder.bodies[0]["messages"] == [turn("system", "You work for Acme.\n\nBe kind."), *CHAT]
    assert "SECRET" in json.dumps(report["results"][0]["expected"])


@pytest.mark.parametrize("written", [json.dumps(CHAT), repr(CHAT), repr(CHAT).replace("},", "}\n")])
def test_a_conversation_in_a_csv_cell_follows_the_prompts_own_turns(folder, written):
    folder.write(SHOTS, cases=[{"messages": written}])
    folder.run()
    assert folder.bodies[0]["messages"] == [*SHOWN, *CHAT]


def test_a_column_of_damaged_conversations_is_not_sent_as_text(folder):
    folder.write("Help.", cases=[{"messages": json.dumps(CHAT)[:-5]}])
    assert "line 2: Case 1: The conversation is not a list of turns" in folder.refusal()


def test_a_column_that_a_placeholder_uses_is_no_conversation(folder):
    body = "{% for m in messages %}{{m.content}} {% endfor %}Polite?"
    use_chats(folder, body, [*CHAT, turn("assistant", "No.")])
    folder.run()
    assert folder.bodies[0]["messages"] == [turn("user", "Hi Hello! Refund? No. Polite?")]


def test_recorded_tool_calls_are_read_in_both_layouts(folder):
    theirs = [turn("assistant", None, tool_calls=[CALL]), turn("tool", "lost", tool_call_id="c1")]
    use = {"type": "tool_use", "id": "c1", "name": "find", "input": {"n": 7}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": "lost"}
    blocks = [turn("assistant", [use]), turn("user", [result])]
    use_chats(folder, "Help.", [CHAT[0], *theirs], [CHAT[0], *blocks])
    folder.run()
    assert [body["messages"][2:] for body in folder.bodies] == [theirs] * 3


@pytest.mark.parametrize(
    ("chat", "message"),
    [
        (CHAT[1:], "Turn 1 of the conversation is the assistant's"),
        ([CHAT[0], turn("usr", "x")], "has the unknown role 'usr'. Did you mean 'user'?"),
        ([CHAT[0], turn("system", "x")], "Turn 2 of the conversation is a system turn"),
        ([turn("user", " ")], "Turn 1 of the conversation is empty"),
        ([turn("user", [{"type": "audio"}])], "a part of the type 'audio'"),
        ([CHAT[0], turn("tool", "x", tool_call_id="c9")], 'do not pair up: ["c9"]'),
        (json.dumps(CHAT)[:-5], "not a list of turns"),
    ],
)
def test_a_faulty_conversation_names_its_line(folder, chat, message):
    use_chats(folder, "Help.", CHAT, chat)
    said = folder.refusal()
    assert "demo.jsonl, line 2: Case c2" in said
    assert message in said
