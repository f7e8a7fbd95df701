"""Draws the cartoon portraits of the roast example, and writes its cases file."""

import csv
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

CASES = Path(__file__).parents[1] / "cases"
SIZE, OVERSAMPLING = 320, 3
INK = "#2b2320"


@dataclass(frozen=True)
class Sitter:
    skin: str
    hair: str
    shirt: str
    wall: str
    traits: str


SITTERS = {
    "tourist": Sitter("#f08f7a", "#c9a25a", "#23b5a9", "#9fdcf5", "short sunglasses dots grin"),
    "banker": Sitter("#efc7a8", "#5b4a3f", "#26324d", "#c9ced6", "balding tie glasses flat"),
    "barista": Sitter("#d9a57e", "#6b3d1f", "#9c2f2a", "#d8c3a2", "bun beard checks flat"),
    "gamer": Sitter("#f1dccb", "#2c2c33", "#3a3a44", "#4a2b7a", "spikes headset tired frown"),
    "coach": Sitter("#8a5a3b", "#1d1715", "#e8e337", "#7dbb6a", "short headband moustache grin"),
    "painter": Sitter("#e9bf9c", "#b5432a", "#f4f1ea", "#e8b9c4", "long beret stripes smile"),
    "student": Sitter("#c99467", "#201915", "#7b8794", "#e5dfc8", "spikes glasses tired flat"),
    "rocker": Sitter("#ecc9b0", "#e0399b", "#17171a", "#b8332c", "mohawk earring frown"),
    "aunt": Sitter("#f0cdb4", "#b9a7dc", "#d96b9a", "#f3ead2", "curls glasses dots earring smile"),
    "intern": Sitter("#6f452c", "#15100e", "#bfe0f7", "#eef0f2", "short tie grin"),
    "influencer": Sitter(
        "#e09a5a", "#f3df9a", "#fafafa", "#f7a8b8", "long sunglasses earring pout"
    ),
    "professor": Sitter(
        "#e6bd9e", "#e4e4e4", "#6d5a3a", "#2f5545", "curls glasses moustache frown"
    ),
    "camper": Sitter("#d7a079", "#4a3020", "#2f6b3c", "#c98a4a", "short cap beard checks smile"),
    "birthday": Sitter("#b98157", "#33241c", "#f28c28", "#bfa6ef", "balding party tired frown"),
    "jogger": Sitter("#f2a493", "#7a4a22", "#ff4fa0", "#a8d8a0", "bun headband stripes pout"),
}


class Pen:
    """Draws on a grid of 100 by 100."""

    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image)
        self._unit = image.width / 100

    def oval(self, x: float, y: float, wide: float, high: float, colour: str) -> None:
        self._draw.ellipse(self._scaled(x - wide, y - high, x + wide, y + high), colour)

    def shape(self, colour: str, *points: float) -> None:
        self._draw.polygon(self._scaled(*points), colour)

    def stroke(self, colour: str, width: float, *points: float) -> None:
        self._draw.line(self._scaled(*points), colour, round(width * self._unit), joint="curve")

    def _scaled(self, *values: float) -> list[float]:
        return [value * self._unit for value in values]


def draw_body(pen: Pen, sitter: Sitter, traits: set[str]) -> None:
    pen.oval(50, 102, 36, 28, sitter.shirt)
    for step in range(4):
        if "stripes" in traits or "checks" in traits:
            reach = (21, 29, 33, 35)[step]
            pen.stroke(INK, 1, 50 - reach, 81 + 5.5 * step, 50 + reach, 81 + 5.5 * step)
        if "checks" in traits:
            pen.stroke(INK, 1, 32 + 12 * step, 79, 32 + 12 * step, 100)
        if "dots" in traits:
            pen.oval(29 + 14 * step, 88 + 7 * (step % 2), 3, 3, "#ffe45c")
    pen.oval(50, 72, 8, 9, sitter.skin)
    if "tie" in traits:
        pen.shape("#c8202f", 47, 81, 53, 81, 55, 97, 50, 102, 45, 97)


def draw_head(pen: Pen, sitter: Sitter, traits: set[str]) -> None:
    if "long" in traits:
        pen.oval(50, 40, 24, 23, sitter.hair)
        pen.shape(sitter.hair, 26, 40, 22, 84, 31, 78, 36, 86, 43, 74, 43, 40)
        pen.shape(sitter.hair, 74, 40, 78, 84, 69, 78, 64, 86, 57, 74, 57, 40)
    if "bun" in traits:
        pen.oval(50, 13, 8, 7, sitter.hair)
    if "mohawk" in traits:
        pen.shape(sitter.hair, 42, 28, 41, 8, 47, 14, 50, 2, 53, 14, 59, 8, 58, 28)
    for x in range(28, 73, 11):
        droop = abs(x - 50) ** 2 / 35
        if "curls" in traits:
            pen.oval(x, 21 + droop, 9, 9, sitter.hair)
        if "spikes" in traits:
            pen.shape(sitter.hair, x - 7, 30 + droop, 1.2 * x - 10, 8 + droop, x + 7, 30 + droop)
    if traits & {"short", "bun", "spikes"}:
        pen.oval(50, 36, 22, 19, sitter.hair)
    for x in (29, 71):
        if "balding" in traits:
            pen.oval(x, 40, 4, 9, sitter.hair)
        pen.oval(x, 49, 3.5, 5, sitter.skin)
    pen.oval(50, 48, 20, 24, sitter.skin)
    if "beard" in traits:
        pen.oval(50, 66, 17, 12, sitter.hair)


def draw_face(pen: Pen, sitter: Sitter, traits: set[str]) -> None:
    for x in (42, 58):
        if "tired" in traits:
            pen.oval(x, 47.5, 4.5, 4, "#9a7f92")
        if "glasses" in traits:
            pen.oval(x, 45, 6.5, 6, INK)
            pen.oval(x, 45, 5.5, 5, "#dcebf2")
        pen.oval(x, 45, 3.4, 2.8, "white")
        pen.oval(x, 45, 1.5, 1.5, INK)
        pen.stroke(sitter.hair, 1.4, x - 4, 38, x + 4, 37.5)
        if "sunglasses" in traits:
            pen.oval(x, 45, 7.6, 5.5, INK)
    if traits & {"glasses", "sunglasses"}:
        pen.stroke(INK, 1, 48, 44, 52, 44)
    pen.stroke(INK, 0.6, 50, 49, 48, 55, 51, 55.5)
    if "grin" in traits:
        pen.shape("white", 41, 60, 59, 60, 55, 66, 45, 66)
    elif "pout" in traits:
        pen.oval(50, 63, 4.5, 3.4, "#c8325a")
    else:
        bend = 2.5 * (("smile" in traits) - ("frown" in traits))
        pen.stroke("#8c2f2f", 1.3, 43, 63, 47, 63 + bend, 53, 63 + bend, 57, 63)
    if "moustache" in traits:
        pen.shape(sitter.hair, 39, 61, 45, 56.5, 55, 56.5, 61, 61, 50, 59.5)


def draw_extras(pen: Pen, traits: set[str]) -> None:
    if "headband" in traits:
        pen.stroke("#f5f5f5", 4.5, 31, 33, 50, 30, 69, 33)
    if "beret" in traits:
        pen.oval(46, 21, 23, 8, "#1f1f28")
    if "cap" in traits:
        pen.oval(50, 25, 21, 10, "#d4552b")
        pen.stroke("#a63d1b", 3.5, 30, 32, 84, 32)
    if "party" in traits:
        pen.shape("#2fb7e8", 43, 26, 62, 3, 63, 30)
    if "headset" in traits:
        pen.stroke("#39e06a", 3, 27, 46, 30, 27, 42, 18, 58, 18, 70, 27, 73, 46)
        pen.oval(27, 48, 5, 8, "#39e06a")
        pen.oval(73, 48, 5, 8, "#39e06a")
    if "earring" in traits:
        pen.oval(29, 57, 2.2, 3.2, "#f2c230")


def portrait(sitter: Sitter) -> Image.Image:
    image = Image.new("RGB", (SIZE * OVERSAMPLING,) * 2, sitter.wall)
    pen, traits = Pen(image), set(sitter.traits.split())
    draw_body(pen, sitter, traits)
    draw_head(pen, sitter, traits)
    draw_face(pen, sitter, traits)
    draw_extras(pen, traits)
    return image.resize((SIZE, SIZE), Image.Resampling.LANCZOS).quantize(64)


def main() -> None:
    (CASES / "photos").mkdir(exist_ok=True)
    with (CASES / "roast.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "photo", "lang"])
        for name, sitter in SITTERS.items():
            portrait(sitter).save(CASES / "photos" / f"{name}.png", optimize=True)
            writer.writerow([f"{name}-fr", f"photos/{name}.png", "French"])
            writer.writerow([f"{name}-en", f"photos/{name}.png", "English"])


if __name__ == "__main__":
    main()
