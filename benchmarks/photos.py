"""CPU and peak memory of a first run on 30 photos of 12 million pixels and about 4 MB each.

Give the `poncif` programs to compare as arguments; by default, this environment's.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import ExifTags, Image

from harness.jobs import write_job
from harness.server import serving
from harness.stopwatch import measure

COUNT = 30
SIZE = (4032, 3024)
TRIES = 3


def write_photos(folder: Path) -> float:
    """Soft shapes under grain, every third one on its side. Returns their mean size in MB."""
    grain = Image.merge("RGB", [Image.effect_noise(SIZE, 40)] * 3)
    for number in range(COUNT):
        shapes = Image.frombytes("RGB", (16, 12), random.Random(number).randbytes(16 * 12 * 3))
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = 1 if number % 3 else 6
        photo = Image.blend(shapes.resize(SIZE, Image.Resampling.BILINEAR), grain, 0.2)
        photo.save(folder / f"{number}.jpg", quality=90, exif=exif)
    return sum(path.stat().st_size for path in folder.glob("*.jpg")) / COUNT / 1e6


def main(programs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, serving() as server:
        folder = Path(scratch)
        prompt = write_job(folder, server, COUNT)
        rows = [f"Review {number}: a hotel.,{number}.jpg" for number in range(COUNT)]
        (folder / "cases" / "job.csv").write_text("\n".join(["text,image", *rows]))
        print(f"{COUNT} photos of {write_photos(folder / 'cases'):.1f} MB\n")
        print("| program | CPU | peak memory |\n|---|--:|--:|")
        for program in programs:
            tries = []
            for _ in range(TRIES):
                shutil.rmtree(folder / "runs", ignore_errors=True)
                tries.append(measure([program, "run", prompt], folder))
                assert len(server.take_log()) == COUNT
            cpu = sorted(tries)[TRIES // 2].cpu
            print(f"| {program} | {cpu:.2f} s | {max(one.megabytes for one in tries):.0f} MB |")


if __name__ == "__main__":
    main(sys.argv[1:] or [str(Path(sys.executable).with_name("poncif"))])
