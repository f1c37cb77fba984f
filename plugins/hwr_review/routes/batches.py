"""Batches: making and deleting them, their queue of doubts, their history and their exports."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from hwr import FORMATS
from hwr_review.collating import collated
from hwr_review.downloads import archive_of, export
from hwr_review.routes import EXPORT_ANSWERS, TABLES, Edit, FormatName, Number, Work
from hwr_review.routes.views import BatchView, Changed, LineView
from hwr_review.store import ConflictError, Place

router = APIRouter(prefix="/batches", tags=["batches"])


class Named(BaseModel):
    name: str = Field(min_length=1, max_length=300)


class NewBatch(Named):
    profile: str | None = None


@router.get("")
def list_batches(work: Work) -> list[BatchView]:
    """The newest first."""
    return [BatchView.of(work, batch) for batch in work.store.batches()]


@router.post("", status_code=201)
def create_batch(work: Work, new: NewBatch) -> BatchView:
    return BatchView.of(work, work.store.add_batch(new.name, work.readers.setup(new.profile)))


@router.get("/{batch}")
def get_batch(work: Work, batch: str) -> BatchView:
    return BatchView.of(work, work.store.batch(batch))


@router.patch("/{batch}")
def rename_batch(work: Work, batch: str, named: Named) -> BatchView:
    return BatchView.of(work, work.store.change_batch(batch, name=named.name))


@router.delete("/{batch}", status_code=204)
def delete_batch(work: Work, batch: str) -> None:
    """For good, with its corrections, its lines in the dataset and its uploads."""
    work.delete_batch(batch)


@router.post("/{batch}/undo")
def undo(editor: Edit, batch: str) -> Changed:
    """Take back the author's last step, but for lines that someone else has changed since."""
    return Changed.of(editor.history.travel(batch, editor.author.name, back=True))


@router.post("/{batch}/redo")
def redo(editor: Edit, batch: str) -> Changed:
    return Changed.of(editor.history.travel(batch, editor.author.name, back=False))


@router.get("/{batch}/doubts")
def list_doubts(
    work: Work,
    batch: str,
    sureness: float = -1,
    page: Annotated[Number, Query()] = 0,
    line: Annotated[Number, Query()] = 0,
    count: Annotated[int, Query(ge=1, le=200)] = 10,
) -> list[LineView]:
    """The least sure lines. To go on after one of them, give its sureness, its page's number and its own."""
    setup = work.store.batch(batch).setup
    places = work.store.doubts(batch, Place(sureness, page, line), count)
    return [LineView.of(setup, *work.store.entry(batch, place.sheet, place.number)) for place in places]


@router.get("/{batch}/export", response_class=Response, responses=EXPORT_ANSWERS)
def export_batch(
    work: Work,
    batch: str,
    format_name: Annotated[FormatName, Query(alias="format")],
    partial: Annotated[bool, Query(description="Take what there is of a batch that is not read to the end.")] = False,
    tables: Annotated[bool, Query(description=TABLES)] = False,
) -> Response:
    """Every page, with the text as it has been corrected."""
    stored, unread = work.store.batch(batch), work.store.files(batch, "waiting", "cut")
    counts, is_whole = work.store.counts(batch), stored.complete and not unread
    if not (is_whole or partial):
        cause = f"{unread[0].name} is not read to the end" if unread else f"wait, or give {stored.name} to hwr serve"
        raise ConflictError(f"only {counts.pages} of its pages are in so far: {cause}")
    pages = (exported for _, exported in collated(work, stored))
    name = stored.name if is_whole else f"partial {stored.name}"
    return export(name, FORMATS[format_name], stored.setup, pages, counts.pages - counts.removed, tables)


@router.get("/{batch}/dataset", response_class=Response)
def download_dataset(work: Work, batch: str) -> Response:
    """A ZIP of the batch's confirmed lines, as images and `.gt.txt` files in a folder for each profile."""
    return archive_of("dataset", work.lessons.folder, work.lessons.files_of(work.store.batch(batch).id))
