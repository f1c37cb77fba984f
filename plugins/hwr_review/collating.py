"""A batch's corrected pages, in the order in which they are exported."""

from collections.abc import Iterator
from functools import partial

from msgspec import structs

from hwr_review.corrections import corrected_page
from hwr_review.downloads import Exported
from hwr_review.records import Batch, Sheet
from hwr_review.workspace import Workspace


def collated(work: Workspace, batch: Batch) -> Iterator[tuple[Sheet, Exported]]:
    """Without the removed ones. A back that a person has given to a front comes just after that."""
    store = work.store
    moved = (back for back in store.moved_backs(batch.id) if not back.removed)
    backs = {back.front: back.number for back in moved if not store.sheet(batch.id, back.front).removed}
    taken = set(backs.values())

    def exported(sheet: Sheet, pair: int) -> tuple[Sheet, Exported]:
        page = structs.replace(corrected_page(batch.setup, sheet), pair=pair)
        return sheet, Exported(page, partial(work.pictures.scan, sheet), sheet.follows_failure)

    for number in range(1, store.length(batch.id) + 1):
        if number in backs:
            yield from (exported(store.sheet(batch.id, side), number) for side in (number, backs[number]))
        elif number not in taken and not (sheet := store.sheet(batch.id, number)).removed:
            yield exported(sheet, 0)
