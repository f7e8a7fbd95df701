"""Searches a version's answers for clichés. A large, whole run's finds are cached in the store."""

import hashlib
from collections.abc import Sequence

import poncif
from poncif.analysis.run_cliches import Discovery, discover_in
from poncif.scoring.fields import fields_of
from poncif.scoring.result import Result
from poncif.scoring.settings import Scoring
from poncif.scoring.slices import values_in
from poncif.store.state import Cache
from poncif.store.versions import Version

WORTH_CACHING = 200  # answers; fewer are measured and searched for clichés in a moment


def search_cliches(
    results: Sequence[Result], scoring: Scoring, version: Version, cache: Cache | None
) -> list[Discovery]:
    if scoring.task != "generate":
        return []
    fields, prompt = fields_of(results, scoring.fields), version.recipe.wording
    if cache is None or not version.id or len(results) < WORTH_CACHING:
        return discover_in(results, fields, prompt, scoring.dismissed, scoring.slices)
    answers = [result.answer_id for result in results]
    slices = [values_in(result.case, by.column) for by in scoring.slices for result in results]
    inputs = (poncif.__version__, fields, scoring.dismissed, scoring.extract, answers, slices)
    name, key = f"cliches/{version.id}", hashlib.sha256(repr(inputs).encode()).hexdigest()
    if (cached := cache.get(name, key)) is not None:
        return [Discovery(*entry) for entry in cached]
    discoveries = discover_in(results, fields, prompt, scoring.dismissed, scoring.slices)
    cache.put(name, key, [(found.field, found.pattern, found.members) for found in discoveries])
    return discoveries
