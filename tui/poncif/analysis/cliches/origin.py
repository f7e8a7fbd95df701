from dataclasses import dataclass

from poncif.analysis.cliches.bans import banned_lines
from poncif.analysis.cliches.pattern import Pattern
from poncif.analysis.prompt_text import body_start


@dataclass(frozen=True, slots=True)
class Origin:
    line: int
    banned: bool


def find_origin(pattern: Pattern, prompt_source: str) -> Origin | None:
    first = prompt_source.count("\n", 0, body_start(prompt_source))
    bans = banned_lines(prompt_source)
    lines = enumerate(prompt_source.split("\n")[first:], first + 1)
    found = [Origin(number, number in bans) for number, line in lines if pattern.matches(line)]
    return min(found, key=lambda origin: origin.banned, default=None)


def remove_example(prompt_source: str, line: int) -> str | None:
    lines = prompt_source.split("\n")
    if not 0 < line <= len(lines) or "{" in lines[line - 1]:
        return None
    return "\n".join(lines[: line - 1] + lines[line:])
