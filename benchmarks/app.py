"""How quickly the app answers, at 160×48 in a pseudo-terminal."""

import compileall
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles

import poncif
from harness.jobs import write_job
from harness.server import Server, serving
from harness.terminal import Terminal
from history import GENERATE, stored

Figure = tuple[str, str, str]
"""What is measured, the figure, and its target."""

CTRL_S, PAGE_DOWN = "\x13", "\x1b[6~"


def spread(milliseconds: Sequence[float]) -> str:
    if len(milliseconds) < 20:
        return f"{median(milliseconds):.0f} ms, {max(milliseconds):.0f} at most"
    return f"{median(milliseconds):.0f} ms, {quantiles(milliseconds, n=20)[-1]:.0f} at p95"


def opening(folder: Path) -> Iterator[Figure]:
    with serving() as server:
        prompt, seconds = write_job(folder, server, 30), []
        for _ in range(5):
            with Terminal(prompt) as app:
                app.wait_for("Cases")
                seconds.append(app.cpu)
        yield "first paint", f"{median(seconds):.2f} s of CPU", "0.7 s"
        with Terminal(prompt) as app:
            app.wait_for("target met")
            app.rest_until_idle()
            before = app.cpu
            app.rest(20)
            yield "at rest", f"{(app.cpu - before) / 20:.1%} of a core", "1%"


def saving(folder: Path) -> Iterator[Figure]:
    def to_first_request(app: Terminal, server: Server, save: Callable[[], object]) -> float:
        app.rest(0.5)
        server.take_log()
        started = time.time()
        save()
        app.wait_for("eta")
        app.wait_for("target met")
        app.rest(0.3)
        return 1000 * (server.take_log()[0][0] - started)

    with serving(0.2) as server, Terminal(prompt := write_job(folder, server, 30)) as app:
        app.wait_for("target met")
        inside, outside = [], []
        app.send("e")
        for _ in range(10):
            app.send("a ")
            inside.append(to_first_request(app, server, lambda: app.send(CTRL_S)))
            longer = prompt.read_text() + "More.\n"
            outside.append(to_first_request(app, server, lambda t=longer: prompt.write_text(t)))
    yield "ctrl+s to the first request", spread(inside), "150 ms"
    yield "another editor's save to the first request", spread(outside), "150 ms"


def streaming(folder: Path) -> Iterator[Figure]:
    with serving(0.01) as server, Terminal(write_job(folder, server, 10_000)) as app:
        app.wait_for("eta")
        times, called = [], 0
        while (called := called + len(server.take_log())) < 10_000:
            times.append(app.time_to_paint("j", f"▌{len(times) + 2} "))
            app.rest(0.05)
    yield f"key to paint while 10,000 cases stream ({len(times)} keys)", spread(times), "50 ms"


def browsing(folder: Path) -> Iterator[Figure]:
    with serving() as server:
        prompt = write_job(folder, server, 100_000)
        poncif.load(prompt, concurrency=32).run()
        with Terminal(prompt) as app:
            app.wait_for("target met", patience=300)
            app.rest_until_idle()
            steps = [(PAGE_DOWN, r"▌\d"), ("G", "▌100000"), ("g", "▌1 ")] * 7
            yield "scrolling 100,000 rows", spread(_paced(app, steps)), "200 ms"
            orders = ("failures first", "score ↓", "score ↑", "length ↓", "length ↑", "slowest")
            yield "sorting them", spread(_paced(app, [("s", order) for order in orders])), "200 ms"
            app.send("/")
            app.rest(0.5)
            typed = "hotel 777"
            steps = [(key, f"/{typed[: at + 1].strip()}") for at, key in enumerate(typed)]
            steps = [(key, pattern) for key, pattern in steps if key != " "]
            steps[-3] = (" 7", "/hotel 7")
            yield "filtering them while sorted, for each key", spread(_paced(app, steps)), "200 ms"


def long_history(folder: Path) -> Iterator[Figure]:
    workspace = stored(folder / "long", GENERATE, 200, 1_000)
    workspace.store.close()
    with Terminal(workspace.path, "--no-run") as app:
        app.wait_for("v199")
        app.send("4gj")
        app.wait_for("v199, read-only")
        for title, first in (("while the history loads", 198), ("once it has loaded", 168)):
            steps = [("j", f"v{number}, read-only") for number in range(first, first - 30, -1)]
            what = f"moving among 200 versions of 1,000 cases, {title}"
            yield what, spread(_paced(app, steps)), "100 ms"
            app.rest_until_idle()


def _paced(app: Terminal, steps: Sequence[tuple[str, str]]) -> list[float]:
    times = []
    for keys, pattern in steps:
        times.append(app.time_to_paint(keys, pattern))
        app.rest(0.3)
    return times


PARTS = (opening, saving, streaming, browsing, long_history)


def main(names: Sequence[str] = ()) -> None:
    compileall.compile_dir(sys.prefix, quiet=2, workers=0)
    compileall.compile_dir(Path(poncif.__file__).parent, quiet=2)
    print("| In the app | Measured (median) | Target |\n|---|---|---|")
    for part in PARTS:
        if not names or part.__name__ in names:
            with tempfile.TemporaryDirectory() as folder:
                for figure in part(Path(folder)):
                    print(f"| {' | '.join(figure)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
