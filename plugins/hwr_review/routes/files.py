"""The files that are dropped on a batch, and what became of them."""

from typing import Literal

from fastapi import APIRouter, Request, UploadFile
from pydantic import BaseModel, Field

from hwr_review.routes import IsWanted, Number, Work
from hwr_review.routes.views import BatchView

router = APIRouter(prefix="/batches/{batch}", tags=["batches"])


class Expected(BaseModel):
    name: str = Field(max_length=1000)
    size: int = 0


class Added(BaseModel):
    batch: BatchView
    problems: list[str] = Field(description="Why the file, or any of its pages, was not read.")


class FileView(BaseModel):
    number: int
    name: str
    state: Literal["waiting", "reading", "cut", "refused"]
    problems: list[str]


@router.post("/expected")
def expect_files(work: Work, request: Request, batch: str, files: list[Expected]) -> list[bool]:
    """Say which files are about to be sent, so that no export takes the batch for whole. Answers which may be."""
    refusals = [request.app.state.access.refusal_of(file.size) for file in files]
    work.uploads.expect(work.store.batch(batch), zip((file.name for file in files), refusals, strict=True))
    return [not refusal for refusal in refusals]


@router.post("/files")
def add_file(work: Work, is_wanted: IsWanted, batch: str, file: UploadFile) -> Added:
    """Read a file's pages into the batch. Sending it again adds only the pages that are missing."""
    read = work.uploads.add(work.store.batch(batch), file.filename or "", file.file.read(), is_wanted)
    return Added(batch=BatchView.of(work, work.store.batch(batch)), problems=list(read.problems))


@router.get("/files")
def list_unread_files(work: Work, batch: str) -> list[FileView]:
    """Those that are awaited, are being read, were cut short or were refused."""
    return [
        FileView.model_validate(
            {"number": file.number, "name": file.name, "problems": file.problems}
            | {"state": "reading" if file.number in work.uploads.in_hand else file.state}
        )
        for file in work.store.files(work.store.batch(batch).id, "waiting", "cut", "refused")
    ]


@router.post("/files/{file}/reading")
def go_on_reading(work: Work, is_wanted: IsWanted, batch: str, file: Number) -> Added:
    """Read the rest of a file that was cut short."""
    read = work.uploads.go_on(work.store.batch(batch), work.store.file(batch, file), is_wanted)
    return Added(batch=BatchView.of(work, work.store.batch(batch)), problems=list(read.problems))


@router.delete("/files/{file}", status_code=204)
def dismiss_file(work: Work, batch: str, file: Number) -> None:
    """Let the batch be complete without the rest of a file. Any pages that it has from it stay."""
    work.uploads.dismiss(batch, work.store.file(batch, file))
