from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from poncif.analysis.cliches.pattern import Pattern, members_of


@dataclass(frozen=True, slots=True)
class Finding:
    pattern: str
    kind: str
    members: tuple[int, ...]
    score: float


@dataclass(frozen=True, slots=True)
class Cliche:
    pattern: str
    ids: tuple[str, ...]


def discover(
    texts: Sequence[str],
    *,
    inputs: Sequence[str] | None = None,
    prompt: str = "",
    dismissed: Iterable[Pattern] = (),
    limit: int = 10,
) -> list[Finding]:
    counts: Counter[str] = Counter()
    for text in texts[:300]:
        words = text.split()[:200]
        counts.update(
            dict.fromkeys(map(" ".join, zip(words, words[1:], words[2:], strict=False)), 1)
        )
    taken = list(dismissed)
    found = []
    for text, count in counts.most_common(limit):
        pattern = Pattern.try_parse(text)
        if count > 3 and pattern and not any(pattern.words & other.words for other in taken):
            taken.append(pattern)
            members = members_of([pattern], texts)[0]
            found.append(Finding(text, "phrase", tuple(members), len(members) / len(texts)))
    return found


def find_cliches(texts: Sequence[str], ids: Sequence[str] | None = None) -> list[Cliche]:
    names = ids or [str(index) for index in range(len(texts))]
    return [Cliche(f.pattern, tuple(names[at] for at in f.members)) for f in discover(texts)]
