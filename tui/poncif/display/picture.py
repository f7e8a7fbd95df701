"""An image in coloured half blocks, which every terminal can draw."""

from pathlib import Path

from rich.color import Color
from rich.style import Style
from rich.text import Text


def picture(path: Path, columns: int, rows: int) -> Text:
    from PIL import Image

    if not path.exists():
        return Text("(a run will download this image)\n", "dim")
    with Image.open(path) as opened:
        opened.thumbnail((columns, rows * 2))
        image = opened.convert("RGB")
    pixels, width = image.tobytes(), image.width

    def colour(x: int, y: int) -> Color:
        start = 3 * (min(y, image.height - 1) * width + x)
        return Color.from_rgb(*pixels[start : start + 3])

    text = Text(no_wrap=True)
    for y in range(0, image.height, 2):
        for x in range(width):
            text.append("▀", Style(color=colour(x, y), bgcolor=colour(x, y + 1)))
        text.append("\n")
    return text
