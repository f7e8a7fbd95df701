"""Versions that poncif 0.1.0 ran, some of whose requests are built differently today."""

from collections.abc import Sequence

from poncif.errors import PoncifError
from poncif.project.first_requests import MISREADINGS, FirstRequestBuilder
from poncif.project.images import ImageStore
from poncif.project.requests import RequestBuilder
from poncif.records import Case
from poncif.store.answers import request_key
from poncif.store.store import Store
from poncif.store.versions import Version

_TRIED = 30


def builder_for(
    version: Version, cases: Sequence[Case], store: Store, images: ImageStore
) -> RequestBuilder:
    """What builds the requests as that version sent them."""
    recipe = version.recipe
    if not version.is_from_first_release:
        return RequestBuilder(recipe, images)
    builders: list[RequestBuilder] = [FirstRequestBuilder(recipe, images)]
    if cases and not cases[0].header.encoding.startswith("utf"):
        builders += [FirstRequestBuilder(recipe, images, name) for name in MISREADINGS]
        cases = [case for case in cases if not str(case.row).isascii()]
    if len(builders) == 1:
        return builders[0]

    def answered(builder: RequestBuilder) -> tuple[int, int]:
        """A later version's answers count last, as they may be to the text as it is read now."""
        keys = filter(None, (_key(builder, case) for case in cases[:_TRIED]))
        found = store.answers.latest(keys, version.served).values()
        return sum(stored.version_id <= version.id for stored in found), len(found)

    return max(builders, key=answered)


def is_sent_otherwise(
    version: Version, cases: Sequence[Case], store: Store, images: ImageStore
) -> bool:
    """Whether it has answers to requests that a run of the same prompt would no longer send."""
    if version.recipe.outdated or not version.is_from_first_release:
        return version.recipe.outdated
    builder = builder_for(version, cases, store, images)
    then = [_key(builder, case) for case in cases]
    today = RequestBuilder(version.recipe, images)
    found = {slot.request for slot in store.answers.latest(filter(None, then), version.served)}
    answered = ((case, key) for case, key in zip(cases, then, strict=True) if key in found)
    return any(_key(today, case) != key for case, key in answered)


def _key(builder: RequestBuilder, case: Case) -> bytes | None:
    """None for a case that does not fit."""
    try:
        return request_key(builder.build(case))
    except PoncifError:
        return None
