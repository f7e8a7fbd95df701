"""Cases that make the same request are separate samples. This says which sample is whose."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from poncif.store.answers import Slot, Stored


def number_twins(requests: Mapping[str, bytes], stored: Mapping[Slot, Stored]) -> dict[str, int]:
    """Each case's twin number, by the case's key; `requests` maps that key to its request.

    A case keeps the number under which it was answered, so that sorting, inserting or leaving
    out rows moves no answer. The others take the lowest free ones, with any answers left there.
    """
    twins: dict[str, int] = {}
    taken: defaultdict[bytes, set[int]] = defaultdict(set)
    for (request, twin, _), answer in stored.items():
        owner = answer.case_key
        if requests.get(owner) == request and owner not in twins and twin not in taken[request]:
            twins[owner] = twin
            taken[request].add(twin)
    lowest: dict[bytes, int] = {}
    for key in sorted(requests.keys() - twins.keys()):
        request = requests[key]
        used = taken.get(request, ())
        twins[key] = next(twin for twin in count(lowest.get(request, 0)) if twin not in used)
        lowest[request] = twins[key] + 1
    return twins
