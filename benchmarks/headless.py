"""`poncif run` from the built wheel: speed, memory and size, beside other tools.

Needs `uv`. harness/tools.py says how to install the other tools.
"""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness.install import install_wheel, megabytes_in
from harness.jobs import write_job
from harness.server import REVIEWS, Server, serving
from harness.stopwatch import Usage, measure
from harness.tools import Tool, other_tools, poncif_tool, settings_for_others

FEW, MANY, LARGE = 30, 1_030, 10_000


class Figures(NamedTuple):
    size: float | None
    start: float
    few: Usage
    further: float
    """CPU milliseconds for each case past the first few."""


def run_job(
    tool: Tool, folder: Path, server: Server, count: int, extra: Mapping[str, str], classify=False
) -> Usage:
    write_job(folder, server, count, classify=classify)
    usage = measure(tool.job(folder), folder, extra)
    called = sorted(case for _, case in server.take_log())
    assert called == list(range(count)), f"{tool.name} made {len(called)} calls for {count} cases"
    return usage


def figures_of(tool: Tool, scratch: Path, server: Server, *, is_peer: bool) -> Figures:
    """The median of several tries where they are quick; a first start warms the disk's cache."""
    extra = settings_for_others(server) if is_peer else {}
    tries = 1 if is_peer and tool.installed else 5

    def job(count: int) -> Usage:
        folders = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(tries))
        return sorted(run_job(tool, at, server, count, extra) for at in folders)[tries // 2]

    starts = [measure(tool.start, scratch, extra).cpu for _ in range(1 + tries)]
    few, many = job(FEW), job(MANY)
    size = tool.installed and megabytes_in(tool.installed)
    return Figures(size, median(starts[1:]), few, 1000 * (many.cpu - few.cpu) / (MANY - FEW))


def beside_others(poncif: Tool, scratch: Path, server: Server) -> dict[str, Figures]:
    print(
        f"| | install | start-up CPU | {FEW} cases: CPU, peak memory"
        f" | CPU for each of {MANY - FEW:,} more |\n|---|--:|--:|--:|--:|"
    )
    found = {}
    for tool in (poncif, *other_tools()):
        found[tool.name] = row = figures_of(tool, scratch, server, is_peer=tool is not poncif)
        size = f"{row.size:,.0f} MB" if row.size else ""
        few = f"{row.few.cpu:.2f} s, {row.few.megabytes:.0f} MB"
        print(f"| {tool.name} | {size} | {row.start:.2f} s | {few} | {row.further:.2f} ms |")
    return found


def small_targets(poncif: Tool, scratch: Path, found: dict[str, Figures]) -> Iterator[tuple]:
    ours = found[poncif.name]
    yield (
        "CPU for each further case of 1,000",
        f"{ours.further:.2f} ms",
        "1.5 ms",
        ours.further <= 1.5,
    )
    if peers := [row.further for row in found.values() if row.size and row is not ours]:
        ratio = min(peers) / ours.further
        yield "the same, against the best other tool", f"1/{ratio:.1f}", "1/10", ratio >= 10
    wall = median(measure(poncif.start, scratch).wall for _ in range(9))
    yield "`poncif --help`", f"{wall:.3f} s", "0.15 s", wall <= 0.15
    compiled = megabytes_in(poncif.installed, bytecode=True)
    size = f"{ours.size:.0f} MB; {compiled:.0f} MB with bytecode"
    yield "install without the embedded model", size, "70 MB", ours.size < 70


def paced(poncif: Tool, folder: Path) -> tuple:
    with serving(delay=1.0) as server:
        write_job(folder, server, 200)
        usage = measure([*poncif.job(folder), "--concurrency", 20], folder)
        log = server.take_log()
    assert len(log) == 200
    seconds = usage.ended - log[0][0]
    name = "200 cases at 1 s, 20 at a time: first request to exit"
    return name, f"{seconds:.2f} s", "10.5 s", seconds <= 10.5


def lead_at_scale(large: Usage, scratch: Path, server: Server, found: dict[str, Figures]) -> tuple:
    """The search for clichés stops growing at 1,000 texts, so a large run costs less a case."""
    peers = [tool for tool in other_tools() if tool.installed]
    best = min(peers, key=lambda tool: found[tool.name].further)
    theirs = run_job(best, scratch / "peer", server, LARGE, settings_for_others(server))
    ours, others = (
        1000 * (usage.cpu - found[name].few.cpu) / (LARGE - FEW)
        for name, usage in (("poncif", large), (best.name, theirs))
    )
    measured = f"{ours:.2f} ms against {others:.2f} ms: 1/{others / ours:.1f}"
    name = f"CPU for each further case of 10,000, against {best.name}"
    return name, measured, "1/10", others >= 10 * ours


def large_targets(poncif: Tool, scratch: Path, server: Server, found: dict) -> Iterator[tuple]:
    def row(name: str, usage: Usage, seconds: float, megabytes: int) -> tuple:
        measured = f"{usage.wall:.1f} s (CPU {usage.cpu:.1f} s), {usage.megabytes:.0f} MB"
        met = usage.wall <= seconds and usage.megabytes <= megabytes
        return name, measured, f"{seconds:.0f} s, {megabytes:,} MB", met

    large = run_job(poncif, scratch / "large", server, LARGE, {})
    yield row("10,000 cases", large, 20, 250)
    if any(tool.installed for tool in other_tools()):
        yield lead_at_scale(large, scratch, server, found)
    again = measure(poncif.job(scratch / "large"), scratch / "large")
    assert not server.take_log()
    yield row("10,000 cases, all stored", again, 20, 250)
    tickets = run_job(poncif, scratch / "tickets", server, LARGE, {}, classify=True)
    yield row("10,000 cases of a classifier", tickets, 20, 250)
    huge = run_job(poncif, scratch / "huge", server, 100_000, {})
    yield row("100,000 cases (12 times the time of 10,000)", huge, 12 * large.wall, 1000)


def targets(poncif: Tool, scratch: Path, server: Server, found: dict[str, Figures]) -> Iterator:
    yield from small_targets(poncif, scratch, found)
    yield paced(poncif, scratch / "paced")
    yield from large_targets(poncif, scratch, server, found)


def main() -> None:
    if not shutil.which("uv"):
        print("Skipped: building and installing the wheel needs uv.")
        return
    with tempfile.TemporaryDirectory() as name, serving() as server:
        scratch = Path(name)
        poncif = poncif_tool(install_wheel(scratch))
        found = beside_others(poncif, scratch, server)
        print("\n| poncif | measured | at most | |\n|---|--:|--:|---|")
        for *cells, met in targets(poncif, scratch, server, found):
            print(f"| {' | '.join(cells)} | {'✓' if met else '✗'} |", flush=True)
    answers = "hotel reviews by GPT-4" if REVIEWS.exists() else "made-up words"
    print(f"\nAnswers are {answers}, as JSON. poncif streams them, and the others do not.")
    print("Install sizes leave out bytecode.")
    if len(found) == 2:
        print("The other tools were skipped: see benchmarks/harness/tools.py.")


if __name__ == "__main__":
    main()
