"""Makes the docs' pictures from runs of the embedded model: all of them, or those named.

    python scripts/screenshot.py [screenshot] [review]

Needs the `local` extra, `rsvg-convert` and the font Fira Code.
"""

import asyncio
import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from poncif.ui.app import PoncifApp
from poncif.ui.launch import Launch

ROOT = Path(__file__).parents[1]
REWRITES = (
    "Write a one-line marketing tagline for the product.\nAt most six plain words.",
    "Product: {{text}}\n\nWrite its slogan in three to five plain words."
    " Answer with the slogan alone.",
)
SUPPORT = """---
model: local
max_tokens: 400
task: generate
cases: ../cases/tickets.csv
checks:
  no_blanks: {regex: '\\[[A-Z][\\w ]+\\]', not: true}
---
Answer this support ticket in a short signed email, with three numbered steps.

{{text}}
"""
TICKETS = 6


async def finished(app: PoncifApp, number: int) -> None:
    def is_shown() -> bool:
        history = app.main.live.history if app.main.loaded else None
        return bool(history and history.complete and len(history.versions) == number)

    while not is_shown():
        await asyncio.sleep(0.5)
    await asyncio.sleep(1)


async def main_screen(prompts: Path) -> str:
    """The taglines example after three runs."""
    prompt = prompts / "taglines.md"
    app = PoncifApp(Launch(prompt))
    async with app.run_test(size=(150, 38)) as pilot:
        await finished(app, 1)
        settings = prompt.read_text().rpartition("---")[0]
        for number, body in enumerate(REWRITES, 2):
            prompt.write_text(f"{settings}---\n{body}\n")
            await finished(app, number)
        await pilot.press("4", "G", "3")
        await pilot.pause(2)
        return app.export_screenshot(title="poncif")


async def review_screen(prompts: Path) -> str:
    """A support reply that leaves blanks to fill in, as it is tagged and noted."""
    prompt = prompts / "support.md"
    prompt.write_text(SUPPORT)
    app = PoncifApp(Launch(prompt, limit=TICKETS))
    async with app.run_test(size=(120, 32)) as pilot:
        await finished(app, 1)
        results = app.main.live.sheet.results()
        with_blanks = [at for at, r in enumerate(results) if r.status == "ok" and r.fails]
        shortest = min(with_blanks, key=lambda at: len(results[at].text))
        await pilot.press("enter", *["right"] * shortest, "number_sign", *"template", "enter")
        await pilot.press("n", *"leaves blanks for someone to fill in", "enter")
        await pilot.pause(1)
        return app.export_screenshot(title="poncif")


def save(drawing: str, path: Path) -> None:
    installed_fonts_only = re.sub(r"@font-face \{.*?\}", "", drawing, flags=re.DOTALL)
    svg = installed_fonts_only.replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = svg.replace("<style>", "<style>text { font-variant-ligatures: none }", 1)
    png = subprocess.run(["rsvg-convert"], input=svg.encode(), check=True, capture_output=True)
    with Image.open(io.BytesIO(png.stdout)) as picture:
        picture.quantize(128).save(path, optimize=True)


PICTURES = {"screenshot": main_screen, "review": review_screen}


def main() -> None:
    for name in sys.argv[1:] or PICTURES:
        with tempfile.TemporaryDirectory() as folder:
            for examples in ("prompts", "cases"):
                shutil.copytree(ROOT / examples, Path(folder, examples))
            drawing = asyncio.run(PICTURES[name](Path(folder, "prompts")))
        save(drawing, ROOT / "docs" / f"{name}.png")


if __name__ == "__main__":
    main()
