"""Makes docs/screenshot.png: the taglines example on the embedded model, before and after a ban.

Needs the `local` extra, `rsvg-convert` and the font Fira Code.
"""

import asyncio
import shutil
import subprocess
import tempfile
from pathlib import Path

from poncif.ui.app import PoncifApp
from poncif.ui.launch import Launch

ROOT = Path(__file__).parents[1]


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
        await pilot.press("b")
        await finished(app, 2)
        await pilot.press("3")
        return app.export_screenshot(title="poncif", simplify=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("prompts", "cases"):
            shutil.copytree(ROOT / name, Path(folder, name))
        picture = asyncio.run(photograph(Path(folder, "prompts", "taglines.md")))
    command = ["rsvg-convert", "--output", str(ROOT / "docs" / "screenshot.png")]
    subprocess.run(command, input=picture.encode(), check=True)


if __name__ == "__main__":
    main()
