"""Finds whole answers that repeat: near copies, and a short field's favourite value."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from poncif.analysis.cliches.corpus import Slot
from poncif.analysis.cliches.sample import FEWEST_TEXTS, Sample
from poncif.analysis.cliches.tokens import END, START, is_unspaced, is_word

Run = tuple[str, ...]

_VALUE_WORDS, _VALUE_TOKENS = 4, 12
_ALIKE = 0.8
_KEYS, _MOST_RIVALS, _MOST_ALIGNED = 3, 8, 8
_QUOTED_TOKENS = 24
_READ_TOKENS = 60


def is_categorical(sample: Sample) -> bool:
    """Whether the field is a label: a few short values, whose words are no phrasing."""
    values = _values(sample)
    return values.total() >= 0.9 * sample.size and 3 * len(values) <= sample.size


def favourite_values(sample: Sample) -> Iterator[list[Slot]]:
    """Short values that take far more than an even share."""
    values = _values(sample)
    kinds = len(values) + sample.size - values.total()
    even = 1 / max(kinds, 2)
    enough = max(sample.support, min(3 * even, max(0.5, 1.5 * even)) * sample.size)
    for value, count in values.most_common():
        if count >= enough:
            yield _slots_of([(START, *value, END)])


def near_copies(sample: Sample) -> Iterator[list[Slot]]:
    """For each group of answers that are almost the same, the wording that they share."""
    for group in _groups(sample):
        if len(group) >= max(FEWEST_TEXTS, sample.support // 2):
            texts = [
                _families(index, sample) for index in group[:: len(group) // _MOST_ALIGNED + 1]
            ]
            runs = _shared_runs(texts)
            if sum(map(len, runs)) >= min(_QUOTED_TOKENS / 2, 0.6 * len(texts[0])):
                yield _slots_of(runs)


def _slots_of(runs: Sequence[Run]) -> list[Slot]:
    return [
        Slot(((token,),), index > 0 and at == 0)
        for index, run in enumerate(runs)
        for at, token in enumerate(run)
    ]


def _values(sample: Sample) -> Counter[Run]:
    texts = (_families(at, sample) for at in range(sample.size) if _is_value(at, sample))
    return Counter(filter(None, texts))


def _is_value(index: int, sample: Sample) -> bool:
    return len(sample.tokenised[index]) <= _VALUE_TOKENS and _is_short(_families(index, sample))


def _families(index: int, sample: Sample) -> Run:
    start, end = sample.corpus.positions[START][index], sample.corpus.positions[END][index]
    text = sample.corpus.tokens[start + 1 : min(end, start + _READ_TOKENS)]
    return tuple(text) if set(text) != {"."} else ()


def _is_short(text: Run) -> bool:
    return sum(0.5 if is_unspaced(token) else is_word(token) for token in text) <= _VALUE_WORDS


def _groups(sample: Sample) -> list[list[int]]:
    """Each text joins the first one like it, among those that share one of its rarest words."""
    texts = [set(text) for text in sample.tokenised]
    spread = Counter(chain.from_iterable(texts))
    by_rarity = sorted((count, token) for token, count in spread.items() if count >= FEWEST_TEXTS)
    ranks = {token: rank for rank, (_, token) in enumerate(by_rarity)}
    groups: dict[int, list[int]] = {}
    leaders: dict[int, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        shared = [ranks[token] for token in text if token in ranks]
        if not shared or len(shared) < _ALIKE * len(text):
            continue
        if _is_value(index, sample) or not _families(index, sample):
            continue
        keys = sorted(shared)[:_KEYS]
        rivals = (rival for key in keys for rival in leaders[key][:_MOST_RIVALS])
        leader = next((rival for rival in rivals if _alike(text, texts[rival])), index)
        groups.setdefault(leader, []).append(index)
        if leader == index:
            for key in keys:
                leaders[key].append(index)
    return list(groups.values())


def _alike(ours: set[str], theirs: set[str]) -> bool:
    return 2 * len(ours & theirs) >= _ALIKE * (len(ours) + len(theirs))


def _shared_runs(texts: Sequence[Run]) -> list[Run]:
    """The start of the first text, less what another lacks, and cut where another adds words."""
    first, *others = texts
    kept = set(range(len(first)))
    cuts = set()
    for other in others:
        blocks = SequenceMatcher(None, first, other, autojunk=False).get_matching_blocks()
        kept &= {at for start, _, size in blocks for at in range(start, start + size)}
        cuts |= {start for start, _, _ in blocks}
    runs: list[list[str]] = []
    for at in sorted(kept)[:_QUOTED_TOKENS]:
        if not runs or at in cuts or at - 1 not in kept:
            runs.append([])
        runs[-1].append(first[at])
    while runs and runs[-1][-1] == ".":
        runs[-1].pop()
        runs = [run for run in runs if run]
    return [tuple(run) for run in runs]
