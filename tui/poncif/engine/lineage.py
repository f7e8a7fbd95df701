"""Which version another was made from, and so is measured against."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher

from poncif.records import Recipe
from poncif.store.versions import Version


def origin_of(recipe: Recipe, numbered: Sequence[Version]) -> Version | None:
    """For a new version: the last one run that it is one step from, an edit or another model."""
    latest = sorted(numbered, key=lambda version: -version.last_run)
    related = [version for version in latest if _is_one_step(version.recipe, recipe)] or latest
    # The improve loop also runs versions that nobody edited. They count if the text is theirs.
    own = next((at for at, version in enumerate(related) if not version.reason), len(related))
    candidates = related[: own + 1][::-1]
    if len(candidates) < 2:
        return next(iter(candidates), None)
    return max(candidates, key=lambda version: _likeness(version.recipe, recipe))


def version_before(version: Version, numbered: Sequence[Version]) -> Version | None:
    """Its parent. Where that is unknown or pruned, the last earlier one that it is a step from."""
    earlier = [v for v in numbered if (v.number or 0) < (version.number or math.inf)]
    parents = [v for v in earlier if v.id == version.parent]
    related = [v for v in earlier if _is_one_step(v.recipe, version.recipe)]
    return next(reversed(parents or related or earlier), None)


def _is_one_step(one: Recipe, other: Recipe) -> bool:
    ours, theirs = one.generation, other.generation
    same_model = (ours.model, ours.endpoint) == (theirs.model, theirs.endpoint)
    return same_model or one.wording == other.wording


def _likeness(one: Recipe, other: Recipe) -> float:
    return SequenceMatcher(None, one.wording.split(), other.wording.split()).quick_ratio()
