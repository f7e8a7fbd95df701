"""CPU and peak memory of `poncif run --limit 1` on inputs at and past the limits of docs/safety.md.

Give names of inputs as arguments to try only those.
"""

import io
import json
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from harness.stopwatch import measure
from poncif import limits

BYTES, ROWS, CELLS = limits.CASES_BYTES - 1000, limits.CASES, limits.CELLS
SIDE = int(limits.IMAGE_PIXELS**0.5)
SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def wide_rows(count: int, columns: int, layout: Callable[[list[str]], str]) -> str:
    """As many bytes as a file may have. With an emoji, a character takes four bytes of memory."""
    size = BYTES // count // columns - 16
    rows = ([f"😀{n}".ljust(size, "x")] * columns for n in range(count))
    return "\r\n".join(map(layout, rows))


def names(columns: int) -> list[str]:
    return ["text", *(f"c{number}" for number in range(1, columns))]


def csv_file(count: int, columns: int) -> str:
    return ",".join(names(columns)) + "\r\n" + wide_rows(count, columns, ",".join)


def jsonl_file(count: int, columns: int) -> str:
    def line(row: list[str]) -> str:
        return json.dumps(dict(zip(names(columns), row, strict=True)), ensure_ascii=False)

    return wide_rows(count, columns, line)


def workbook(count: int, columns: int) -> bytes:
    import openpyxl

    book, empty, packed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.save(empty)
    head = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in names(columns))
    rows = "".join(f"<row>{f'<c><v>{n}</v></c>' * columns}</row>" for n in range(count))
    sheet = f'<worksheet xmlns="{SHEET}"><sheetData><row>{head}</row>{rows}</sheetData></worksheet>'
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    return packed.getvalue()


def picture(mode: str, side: int, kind: str, **options: object) -> bytes:
    saved = io.BytesIO()
    Image.new(mode, (side, side)).save(saved, kind, **options)
    return saved.getvalue()


INPUTS: dict[str, Callable[[], str | bytes]] = {
    "most-rows.csv": lambda: csv_file(ROWS, CELLS // ROWS),
    "long-cells.csv": lambda: csv_file(100, 1),
    "one-line.csv": lambda: csv_file(1, 1),
    "tiny-rows.csv": lambda: "text\n" + "a\n" * (BYTES // 2),
    "blank-lines.txt": lambda: "a" + "\n" * BYTES,
    "most-rows.jsonl": lambda: jsonl_file(ROWS, CELLS // ROWS),
    "long-cells.jsonl": lambda: jsonl_file(100, 1),
    "one-line.jsonl": lambda: jsonl_file(1, 1),
    "one-line.yaml": lambda: wide_rows(1, 1, "- text: {0[0]}\r\n".format),
    "nested.json": lambda: '[{"text": "a", "b": [' + '{"a":{"b":{}}},' * (CELLS // 4 - 9) + "1]}]",
    "tiny-values.json": lambda: "[" + "[]," * (BYTES // 3) + "[]]",
    "most-values.yaml": lambda: wide_rows(ROWS, 2, "- text: {0[0]}\r\n  b: {0[1]}".format),
    "tiny-values.yaml": lambda: "- a\n" * (BYTES // 4),
    "most-cells.xlsx": lambda: workbook(ROWS, CELLS // ROWS),
    "too-many-cells.xlsx": lambda: workbook(7000, 2000),
    "20,000 cases, 1,000 repeats.txt": lambda: "".join(f"case {n}\n" for n in range(20_000)),
    "196-megapixels.png": lambda: picture("L", 14_000, "PNG"),
    "196-megapixels.jpg": lambda: picture("RGB", 14_000, "JPEG"),
    "largest.png": lambda: picture("RGBA", SIDE, "PNG"),
    "largest.webp": lambda: picture("RGBA", SIDE, "WEBP", lossless=True, method=0),
}


def write_project(folder: Path, name: str) -> list[str]:
    """Returns the flags for its run. A picture is there four times, as four cases."""
    data = INPUTS[name]()
    data = data.encode() if isinstance(data, str) else data
    if name.endswith((".png", ".jpg", ".webp")):
        (folder / name).mkdir()
        for number in range(4):
            (folder / name / f"{number}-{name}").write_bytes(data + bytes(number))
        (folder / "job.md").write_text("Describe it.")
        return []
    (folder / name).write_bytes(data)
    (folder / "job.md").write_text("{{text}}")
    return ["--repeats", "1000"] if "repeats" in name else ["--limit", "1"]


def main(chosen: list[str]) -> None:
    program = Path(sys.executable).with_name("poncif")
    print("| input | CPU | peak memory | result |\n|---|--:|--:|---|")
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            flags = ["--cases", name, "--model", "cmd:echo ok", *write_project(folder, name)]
            command = ["sh", "-c", '"$@" 2>errors.txt; true', "sh", program, "run", "job.md"]
            usage = measure([*command, *flags], folder)
            refusal = (folder / "errors.txt").read_text().partition("Error: ")[2]
            result = refusal.strip().rpartition(": ")[2].partition(". ")[0] or "runs"
            print(
                f"| {name} | {usage.cpu:.1f} s | {usage.megabytes:,.0f} MB | {result} |", flush=True
            )


if __name__ == "__main__":
    main(sys.argv[1:] or list(INPUTS))
