"""Projects whose cases the benchmark server answers."""

from pathlib import Path

from harness.server import LABELS, Server

REVIEW = "{{text}} Answer in JSON, with the keys review and score."


def write_cases(path: Path, count: int, *, classify: bool = False) -> None:
    if classify:
        rows = (f"Ticket {n}: the app did something odd.,{LABELS[n % 4]}" for n in range(count))
    else:
        rows = (f"Review {n}: a hotel that you stayed in." for n in range(count))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["text,label" if classify else "text", *rows, ""]))


def write_job(folder: Path, server: Server, count: int, *, classify: bool = False) -> Path:
    """`prompts/job.md`, which is returned, and `cases/job.csv`."""
    write_cases(folder / "cases" / "job.csv", count, classify=classify)
    if classify:
        keys = "targets: accuracy > 80%"
        body = f"Answer with one of {', '.join(LABELS)}.\n\n{{{{text}}}}"
    else:
        keys = "fields: {review: text, score: number 1..10}\ntargets: fallback_rate < 1%"
        body = REVIEW
    prompt = folder / "prompts" / "job.md"
    prompt.parent.mkdir(exist_ok=True)
    prompt.write_text(f"---\nmodel: openai:test\nbase_url: {server.url}\n{keys}\n---\n{body}\n")
    return prompt
