"""From the matrix to a mended boundary."""

from support.app import SMALL, using
from support.demos import tickets_project


async def test_a_cell_of_the_matrix_lists_its_cases(tmp_path, server):
    async with using(tickets_project(tmp_path, server), SMALL) as user:
        await user.settled(1)
        await user.press("3", "j", "l", "l")
        await user.sees("FEATURE → QUESTION")
        await user.press("enter")
        assert user.listed_ids() == ["5", "6", "7"]


async def test_accepting_and_relabelling_rewrite_the_cases_with_no_call(tmp_path, server):
    cases = tmp_path / "cases" / "demo.csv"
    async with using(tickets_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.sees("9/14")
        await user.press("j", "j", "j", "a")
        await user.sees("10/14")
        await user.press("j", "L")
        await user.sees("the model's answer")
        await user.press("enter")
        await user.sees("11/14")
    rows = cases.read_text().splitlines()
    assert rows[4:6] == [
        "Search ignores accents,BUG|FEATURE",
        "Could you add a dark theme?,QUESTION",
    ]
    assert len(server.requests) == 14


async def test_advice_becomes_a_draft_that_is_not_saved(tmp_path, server):
    prompt = tickets_project(tmp_path, server)
    before = prompt.read_text()
    async with using(prompt) as user:
        await user.settled(1)
        await user.click("examples of FEATURE")
        await user.press("T")
        await user.sees("unsaved")
        assert prompt.read_text() == before
        await user.press("ctrl+s")
        await user.settled(2)
        await user.sees("quoted in the prompt")


async def test_the_detail_says_how_a_label_was_read(tmp_path, server):
    async with using(tickets_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.press("slash", *"bulk", "enter", "enter")
        await user.sees("answered QUESTION", "expected FEATURE", "read as QUESTION")
        await user.press("p")
        await user.sees("Ticket: Can we get")


async def test_health_names_the_thin_classes(tmp_path, server):
    async with using(tickets_project(tmp_path, server), SMALL) as user:
        await user.settled(1)
        await user.press("H")
        await user.sees("under 20 cases")


async def test_a_new_case_joins_the_file_and_runs(tmp_path, server):
    async with using(tickets_project(tmp_path, server)) as user:
        await user.settled(1)
        await user.press("A")
        await user.sees("New case")
        await user.press(*"Refund", "enter")
        await user.sees("Its label")
        await user.press(*"bill", "enter")
        await user.sees("15/15")
    assert (tmp_path / "cases" / "demo.csv").read_text().splitlines()[-1] == "Refund,BILLING"
