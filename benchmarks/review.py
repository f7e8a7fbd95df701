"""How quickly the review screen answers on long Markdown, at 160×48 in a pseudo-terminal."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from app import PAGE_DOWN, spread
from harness.terminal import Terminal
from poncif.engine.workspace import Workspace
from poncif.records import Answer

ANSWERS = 41
LAST_LINE = r"\[45;\d+H"
"""The cursor's move to the last line of the answer's box."""
SYLLABLES = ("ra", "mi", "to", "ke", "lu", "son", "da", "vé", "pi", "nor")


def markdown(seed: int, characters: int) -> str:
    """Headings, paragraphs and lists, of words that average six characters with their space."""
    dice = random.Random(seed)

    def words(count: int) -> str:
        return " ".join(
            "".join(dice.choices(SYLLABLES, k=dice.randint(1, 4))) for _ in range(count)
        )

    text = f"Answer{seed}x opens here.\n\n"
    while len(text) < characters:
        items = "".join(f"- **{words(2)}** {words(14)} `{words(1)}`\n" for _ in range(4))
        text += f"## {words(4)}\n\n{words(30)}. *{words(3)}*, {words(40)}.\n\n{items}\n"
    return text


def stored(folder: Path, characters: int) -> Path:
    prompt = folder / "long.md"
    prompt.write_text("---\nmodel: openai:none\n---\nAnswer {{text}}\n")
    (folder / "long.csv").write_text("text\n" + "".join(f"case {n}\n" for n in range(ANSWERS)))
    workspace = Workspace(prompt)
    sheet = workspace.live_sheet()
    version = workspace.store.versions.begin_run(sheet.version)
    for seed, row in enumerate(sheet.rows):
        workspace.store.answers.add(row.slot, Answer(markdown(seed, characters)), version.id)
    workspace.store.versions.give_number(version)
    workspace.store.close()
    return prompt


def processor_time(app: Terminal) -> float:
    """Milliseconds, over all threads. Linux counts it here far more finely than psutil does."""
    files = Path(f"/proc/{app.process.pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e6


def timed(app: Terminal, steps: list[tuple[str, str]]) -> str:
    """From key to paint, and the CPU that each key takes, which a busy host lengthens less."""
    times, cpu = [], []
    for keys, pattern in steps:
        before = processor_time(app)
        times.append(app.time_to_paint(keys, pattern))
        app.rest(0.1)
        cpu.append(processor_time(app) - before)
    return f"{spread(times)} | {spread(cpu)}"


def reading(folder: Path, characters: int) -> Iterator[tuple[str, str]]:
    with Terminal(stored(folder, characters), "--no-run") as app:
        app.wait_for("Answer0x", patience=120)
        time.sleep(1)
        app.rest_until_idle()
        app.send("\r")
        app.wait_for("review 1 of")
        app.rest(1)
        yield "rate and go on", timed(app, [("+", f"Answer{n}x") for n in range(1, ANSWERS)])
        yield "a line down", timed(app, [("j", LAST_LINE)] * 40)
        pages = [(PAGE_DOWN, LAST_LINE)] * 5
        yield (
            "a page down",
            timed(app, [step for _ in range(8) for step in [("h", LAST_LINE), *pages]]),
        )


def main() -> None:
    print("| On the review screen | Key to paint (median) | CPU | Target |\n|---|---|---|---|")
    for size, characters, target in (("3,000 words", 19_500, 50), ("100 kB", 100_000, 100)):
        with tempfile.TemporaryDirectory() as folder:
            for what, figure in reading(Path(folder), characters):
                print(f"| {what}, {size} | {figure} | {target} ms |", flush=True)


if __name__ == "__main__":
    main()
