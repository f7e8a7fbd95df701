import json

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
    async with using(project(ROWS, body="{{text}}")) as user:
        await user.settled()
        await user.sees("10/20", "lang=fr is worse", "Fields, worst first")
        await user.press("slash")
        await user.type("lang:FR")
        await user.sees("Figures · lang:FR", " 0/10")
        assert user.listed_ids() == [str(n) for n in range(2, 21, 2)]
        await user.press("escape")
        await user.sees("10/20")
        assert "lang:FR" not in user.screen()
