"""Which version another was made from, and which versions are one model's line of edits."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from poncif.records import Recipe
from poncif.store.versions import Version

Line = tuple[str, str]
"""A model and its server."""


@dataclass(frozen=True, slots=True)
class Lines:
    """Versions with edits down and models across."""

    names: dict[Line, str]
    """The line that the star follows comes first."""
    edits: list[dict[Line, Version]]
    """Oldest first. The versions of one edit have the same text."""

    @property
    def followed(self) -> Line | None:
        return next(iter(self.names), None)


def line_of(recipe: Recipe) -> Line:
    return recipe.generation.model, recipe.generation.endpoint


def text_of(recipe: Recipe) -> object:
    """What one edit's versions have in common, whatever their models."""
    return recipe.template, recipe.system, recipe.inputs, recipe.files


def model_names(versions: Sequence[Version]) -> list[str]:
    """Each one's model, with its server where two servers have a model of that name."""
    lines = [line_of(version.recipe) for version in versions]
    servers = Counter(model for model, _ in set(lines))
    return [
        f"{model} at {server.partition('://')[2]}" if server and servers[model] > 1 else model
        for model, server in lines
    ]


def lines_of(versions: Sequence[Version], followed: Line | None) -> Lines:
    edits: dict[object, dict[Line, Version]] = {}
    # A model may run one text twice, with other settings; that is an edit too.
    seen: Counter[object] = Counter()
    for version in versions:
        text, line = text_of(version.recipe), line_of(version.recipe)
        seen[text, line] += 1
        edits.setdefault((text, seen[text, line]), {})[line] = version
    names = dict(zip((line_of(v.recipe) for v in versions), model_names(versions), strict=True))
    ordered = sorted(names, key=lambda line: line != followed)
    return Lines({line: names[line] for line in ordered}, list(edits.values()))


def followed_line(numbered: Sequence[Version], model: str | None) -> Line | None:
    """The line that is being tuned: of those that ran the latest text, `model`'s or the longest.

    So trying a text on a second model does not move the star, and editing on that model does.
    """
    if not numbered:
        return None
    latest = max(numbered, key=lambda version: version.last_run)
    lengths = Counter(line_of(version.recipe) for version in numbered)
    lines = [line_of(v.recipe) for v in numbered if text_of(v.recipe) == text_of(latest.recipe)]
    return max(lines, key=lambda line: (line[0] == model, lengths[line]))


def origin_of(recipe: Recipe, numbered: Sequence[Version]) -> Version | None:
    """For a new version: the last one run that it is one step from, an edit or another model."""
    latest = sorted(numbered, key=lambda version: -version.last_run)
    related = [version for version in latest if _is_one_step(version.recipe, recipe)] or latest
    if related and (same_edit := _before_the_same_edit(recipe, related[0], latest)):
        return same_edit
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


def _before_the_same_edit(
    recipe: Recipe, sibling: Version, latest: Sequence[Version]
) -> Version | None:
    """When another model has just run this edit: this model's version of the text before it."""
    if line_of(sibling.recipe) == line_of(recipe):
        return None
    before = [text_of(version.recipe) for version in latest if version.id == sibling.parent]
    own = (version for version in latest if line_of(version.recipe) == line_of(recipe))
    return next((version for version in own if text_of(version.recipe) in before), None)


def _is_one_step(one: Recipe, other: Recipe) -> bool:
    return line_of(one) == line_of(other) or one.wording == other.wording


def _likeness(one: Recipe, other: Recipe) -> float:
    return SequenceMatcher(None, one.wording.split(), other.wording.split()).quick_ratio()
