"""Batches: making them, their queue of doubts, and their exports."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import BaseModel, Field

from hwr.exports import FORMATS
from hwr_review.corrections import corrected_page
from hwr_review.downloads import Exported, archive_of, export
from hwr_review.routes import EXPORT_ANSWERS, FormatName, Number, Work
from hwr_review.routes.views import BatchView, LineView
from hwr_review.store import Place
from hwr_review.workspace import ConflictError

router = APIRouter(prefix="/batches", tags=["batches"])


class NewBatch(BaseModel):
    name: str = Field(min_length=1, max_length=300)
    profile: str | None = None


class Added(BaseModel):
    batch: BatchView
    problems: list[str] = Field(description="Why the file, or any of its pages, was not read.")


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


@router.post("/{batch}/files")
def add_file(work: Work, batch: str, file: UploadFile) -> Added:
    """Read a file's pages into the batch. Sending it again adds only the pages that are missing."""
    problems = work.uploads.add(work.store.batch(batch), file.filename or "", file.file.read())
    return Added(batch=get_batch(work, batch), problems=problems)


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
    return [LineView.of(setup, *work.entry(batch, place.sheet, place.number)) for place in places]


@router.get("/{batch}/export", response_class=Response, responses=EXPORT_ANSWERS)
def export_batch(work: Work, batch: str, format_name: Annotated[FormatName, Query(alias="format")]) -> Response:
    """Every page, with the text as it has been corrected."""
    stored, length = work.store.batch(batch), work.store.length(batch)
    if not stored.complete:
        raise ConflictError(f"only {length} of its pages are open so far: wait, or give {stored.name} to hwr serve")

    def pages() -> Iterator[Exported]:
        for number in range(1, length + 1):
            sheet = work.store.sheet(batch, number)
            page = corrected_page(stored.setup, sheet)
            yield Exported(page, partial(work.pictures.scan, sheet), sheet.follows_failure)

    return export(stored.name, FORMATS[format_name], stored.setup, pages(), length)


@router.get("/{batch}/dataset", response_class=Response)
def download_dataset(work: Work, batch: str) -> Response:
    """A ZIP of the batch's confirmed lines, as images and `.gt.txt` files in a folder for each profile."""
    stored = work.store.batch(batch)
    files = [file for name in stored.setup.profiles for file in sorted(work.dataset(name).glob(f"{stored.id}-*"))]
    return archive_of("dataset", work.dataset(""), files)
