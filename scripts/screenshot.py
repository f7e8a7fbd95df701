"""Makes docs/screenshot.png: the taglines example after three runs on the embedded model.

Needs the `local` extra, `chromium` and the font Fira Code.
"""

import asyncio
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from poncif.ui.app import PoncifApp
from poncif.ui.launch import Launch

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs" / "screenshot.png"
REWRITES = (
    "Write a one-line marketing tagline for the product.\nAt most six plain words.",
    "Product: {{text}}\n\nWrite its slogan in three to five plain words.",
)


async def finished(app: PoncifApp, number: int) -> None:
    def is_shown() -> bool:
        history = app.main.live.history if app.main.loaded else None
        return bool(history and history.complete and len(history.versions) == number)

    while not is_shown():
        await asyncio.sleep(0.5)
    await asyncio.sleep(1)


async def photograph(prompt: Path) -> str:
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("prompts", "cases"):
            shutil.copytree(ROOT / name, Path(folder, name))
        picture = asyncio.run(photograph(Path(folder, "prompts", "taglines.md")))
        photograph_page(picture, Path(folder, "page.html"))


def photograph_page(picture: str, page: Path) -> None:
    width, height = re.findall(r'viewBox="0 0 (\d+)\S* (\d+)', picture)[0]
    installed_fonts_only = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    style = "body { margin: 0; font-variant-ligatures: none }"
    page.write_text(f"<meta charset=utf-8><style>{style}</style>{installed_fonts_only}", "utf-8")
    flags = [
        "--headless",
        "--no-sandbox",
        "--hide-scrollbars",
        "--default-background-color=00000000",
    ]
    flags += [f"--window-size={width},{int(height) + 200}", f"--screenshot={PICTURE}"]
    subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True)
    with Image.open(PICTURE) as taken:
        cropped = taken.crop(taken.getbbox())
    cropped.quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
