"""Downloads the images that cases give by address, once a run is under way."""

import asyncio
from collections.abc import Sequence

from poncif.engine.rows import Row, number_twins
from poncif.engine.sheet import Sheet
from poncif.errors import PoncifError
from poncif.project.attachments import is_url
from poncif.store.answers import request_key

_AT_ONCE = 4


async def fetch_images(sheet: Sheet, rows: Sequence[Row]) -> None:
    """A request's key rests on its images' bytes, so these rows get their true slots only now."""
    cases = {url: row.case for row in rows for url in row.case.images.values() if is_url(url)}
    if not cases:
        return
    sheet.project.require_consent()
    side = sheet.version.recipe.generation.image_size
    waiting = iter(cases)

    async def fetch_some() -> None:
        for url in waiting:
            try:
                await asyncio.to_thread(sheet.images.fetch, url, side)
            except PoncifError as error:
                error.message = f"Case {cases[url].id}: {error.message}"
                raise

    workers = [asyncio.create_task(fetch_some()) for _ in range(_AT_ONCE)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    await asyncio.to_thread(_settle_slots, sheet)


def _settle_slots(sheet: Sheet) -> None:
    keys = {row.case.key: request_key(sheet.request(row)) for row in sheet.rows}
    twins = number_twins(keys, sheet.store.answers.latest(set(keys.values())))
    for row in sheet.rows:
        if row.slot.request != keys[row.case.key]:
            row.slot = row.slot._replace(request=keys[row.case.key], twin=twins[row.case.key])
