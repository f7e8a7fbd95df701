import json

import pytest

from support.app import using

ROWS = [
    {
        "text": f"t{n}.",
        "lang": ("en", "fr")[n % 2],
        "expected": {"city": f"C{n}", "n": n},
        "says": json.dumps({"city": f"C{n}", "n": 99 if n % 2 else n}),
    }
    for n in range(20)
]


async def test_the_figures_follow_a_filter_by_column(project):
    async with using(project(ROWS, body="{{text}}", front="slices: [lang]")) as user:
        await user.settled()
        await user.sees("10/20", "lang=fr is worse", "n: 1 ", "Fields, worst first")
        await user.press("slash")
        await user.type("lang:FR")
        await user.sees("Figures · lang:FR", " 0/10")
        assert "en –" not in user.screen()
        assert user.listed_ids() == [str(n) for n in range(2, 21, 2)]
        await user.press("escape")
        await user.sees("10/20")
        assert "lang:FR" not in user.screen()


@pytest.mark.parametrize(
    ("row", "suffix", "keys", "after"),
    [
        (ROWS[1], "jsonl", ["a"], '"n": 99}'),
        (ROWS[1], "jsonl", ["L", "enter", "5", "enter"], '{"city": "C1", "n": 15}'),
        ({"text": "t1", "expected.n": "1", "says": '{"n": 2}'}, "csv", ["a"], "t1,2"),
        ({"text": "t1", "answer": "12", "says": "It is 13."}, "csv", ["a"], "t1,12|13"),
        ({"text": "t1", "answer": 12, "says": "13"}, "jsonl", ["L", "0", "enter"], ": 120}"),
        ({"text": "t1", "tags": ["joy", "awe"], "says": "joy"}, "jsonl", ["a"], '["joy"]'),
    ],
)
async def test_what_is_expected_is_fixed_in_place_and_undone(project, row, suffix, keys, after):
    prompt = project([row], body="{{text}}", suffix=suffix)
    cases = prompt.with_suffix(f".{suffix}")
    before = cases.read_bytes()
    async with using(prompt) as user:
        await user.settled()
        for key in keys:
            await user.press(key)
            await user.pilot.pause(0.1)
        await user.sees("now expects")
        assert after in cases.read_text()
        await user.press("u")
        await user.until(lambda: cases.read_bytes() == before)


async def test_the_list_sets_got_beside_wanted(project):
    rows = [{"text": "t1", "labels": ["joy", "awe"], "says": "joy"}]
    async with using(project(rows, body="{{text}}")) as user:
        await user.settled()
        await user.sees("most missed or added first")
        assert any(line.split()[-5:-1] == ["awe,", "joy", "joy", "t1"] for line in user.lines())


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"expected": {"due": "2025-03-04"}, "says": '{"due": "4 March 2025"}'}, "as YYYY-MM-DD"),
        ({"expected": {"to": {"city": "Nice"}}, "says": "Sorry."}, '{"to": {"city": "…"}}'),
        ({"expected": {"po": None}, "says": '{"po": 7}'}, 'Set "po" to null'),
        ({"answer": 12, "says": "13"}, 'End with a line "Answer:"'),
        ({"labels": ["joy", "awe"], "says": "joy"}, "Include awe, even beside"),
    ],
)
async def test_advice_has_words_to_insert(project, row, words):
    rows = [{"text": f"t{n}."} | row for n in (1, 2)]
    async with using(project(rows, body="Do the task.\n\nInput: {{text}}")) as user:
        await user.settled()
        await user.press("T")
        await user.until(lambda: words in user.panes.prompt.editor.text)
        assert user.panes.prompt.editor.text.endswith("Input: {{text}}\n")
