"""Tracing a cliché to the prompt, banning it there, and removing its example."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.analysis.cliches import Pattern, banned_patterns, find_origin
from poncif.project.loader import load_project
from poncif.rewriting.bans import add_ban
from poncif.rewriting.examples import remove_example
from support.cli import make_project

ROAST = "T'as … de quelqu'un qui …"
EXAMPLE = "T'as la tête de quelqu'un qui ment."


def origin(source, pattern=ROAST):
    found = find_origin(Pattern.parse(pattern), source)
    return found and (found.line, found.banned)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"---\nmodel: local\n---\nSois drôle.\nExemple : « {EXAMPLE} »", (5, False)),
        (f"Exemples :\n\n- Joli pull.\n- {EXAMPLE}", (4, False)),
        (f'Réponds en JSON :\n{{"roast": "{EXAMPLE}"}}', (2, False)),
        (f"---\nsystem: |\n  Sois drôle.\n  {EXAMPLE}\nmodel: local\n---\nGo", (4, False)),
        (f"Sois drôle.\n\nINTERDIT :\n- {ROAST}", (4, True)),
        ("Sois drôle.\nN'écris jamais « de quelqu'un qui ».", (2, True)),
        (f"BANNED:\n- {ROAST}\n\nExample: {EXAMPLE}", (4, False)),
        (f"---\n# {EXAMPLE}\nmodel: local\n---\nSois drôle.", None),
        ("Tu parles de quelqu'un. Sois drôle.", None),
    ],
)
def test_origin(source, expected):
    assert origin(source) == expected


def test_an_embroidered_example_is_still_the_origin():
    source = 'Like: "C\'est la photo LinkedIn du désespoir."'
    assert origin(source, "C'est la photo de profil LinkedIn de/du …") == (1, False)


def test_an_everyday_word_in_an_order_is_no_origin():
    assert origin("Be brief, but never rude.\nIs it funny?", "…, but …") is None
    assert origin(add_ban("Be brief.", "…, but …"), "…, but …") == (4, True)


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("Write a roast of the photo.", "BANNED:"),
        ("Écris une vanne pour cette photo.", "INTERDIT :"),
        ("Escribe un chiste para esta foto y responde solo con el chiste.", "PROHIBIDO:"),
    ],
)
def test_bans_share_one_block_in_the_prompts_language(source, title):
    banned = add_ban(add_ban(source, ROAST), "On dirait …")
    assert banned.startswith(source)
    assert banned.count(title) == 1
    assert banned_patterns(banned) == [ROAST, "On dirait …"]
    assert add_ban(banned, "t’as [X] de quelqu'un qui") == banned


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Roast it.\n", "Review: {{text}}\nRoast:\n"),
        ("Roast {{text}}.\n", 'Answer in JSON:\n{\n  "roast": "…"\n}\n'),
        ("Roast {{text}}.\n", 'Answer in JSON:\n\n```\n{"roast": "…"}\n```\n'),
        ('Roast it. Answer in JSON: {\n"about": "{{text}}",\n"roast":\n', ""),
        ("Roast it.\n{% if text %}\nBANNED:\n- cats\n{% endif %}\n", ""),
    ],
)
def test_the_block_goes_between_whole_parts_of_the_prompt(above, below):
    front = "---\nmodel: local\n---\n"
    banned = add_ban(front + above + f"\n{below}" * bool(below), ROAST)
    assert banned.startswith(f"{front}{above}\nBANNED: ")
    assert banned.endswith(f"- {ROAST}\n" + f"\n{below}" * bool(below))


def test_a_ban_keeps_windows_line_ends():
    banned = add_ban(add_ban("---\r\nmodel: local\r\n---\r\nRoast it.\r\n", ROAST), "Ah, …")
    assert banned.count("\n") == banned.count("\r\n")
    assert banned_patterns(banned) == [ROAST, "Ah, …"]


LINES = st.lists(
    st.sampled_from(
        ["Roast it.", "", "{{text}}", "Answer in JSON:", '{"a": "b"}', "BANNED:", "- x", "---",
         "{% if text %}\nText:\n\n{{text}}\n{% endif %}", "```\n\n{{text}}\n```"]
    ),
    max_size=6,
)  # fmt: skip
TYPED = st.lists(
    st.sampled_from(["{{", "}}", "{%", "{#", '"', "ab", "…", " ", "\n---\n"]), max_size=5
)


@given(LINES, TYPED)
def test_a_banned_prompt_still_loads_and_keeps_every_line(tmp_path_factory, lines, typed):
    body = "\n".join(["Be funny about {{text}}.", *lines])
    prompt = make_project(tmp_path_factory.mktemp("ban"), ["a"], body=body, front="model: local")
    pattern = "".join(typed) + "word"
    source = prompt.read_text(encoding="utf-8")
    banned = add_ban(source, pattern)
    assert "word" in load_project(prompt, source=banned).template
    assert add_ban(banned, pattern) == banned
    remaining = iter(banned.split("\n"))
    assert all(line in remaining for line in source.split("\n") if line)


@pytest.mark.parametrize(
    ("source", "line", "expected"),
    [
        ("Examples:\n- Nice hat.\n- Nice coat.\n", 2, "Examples:\n- Nice coat.\n"),
        ("Be funny.\nExamples:\n- Nice hat.\n\n{{text}}", 3, "Be funny.\n\n{{text}}"),
        ('Be funny. Example: "Nice hat." Be brief.', 1, "Be funny. Be brief."),
        ('Write a short line, like "Nice hat".', 1, "Write a short line."),
        ('Roast {{text}}, like "Nice hat".', 1, None),
        ("Be funny.\nBe brief.", 2, None),
        ("Be funny.", 9, None),
    ],
)  # fmt: skip
def test_removing_an_example_keeps_the_orders(source, line, expected):
    assert remove_example(source, line) == expected
