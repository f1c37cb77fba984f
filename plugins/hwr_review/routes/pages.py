"""A batch's pages: their pictures, and changes to their lines."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from msgspec import structs
from PIL import Image
from pydantic import BaseModel, Field

import hwr
from hwr_review.cutting import trimmed
from hwr_review.pictures import as_jpeg
from hwr_review.records import Entry, Setup, Sheet, State
from hwr_review.routes import Number, Work
from hwr_review.routes.views import Edges, LineView, PageHead, PageView, WordView
from hwr_review.workspace import ConflictError, Workspace

router = APIRouter(prefix="/batches/{batch}/pages/{page}", tags=["corrections"])

_LONGEST_LINE = 5000  # characters; a long line of a pecha has 300

_JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}

BoxQuery = Annotated[str | None, Query(pattern=r"^[0-9]{1,9}(,[0-9]{1,9}){3}$", description="left,top,right,bottom")]


class NewLine(BaseModel):
    box: Edges


class Change(BaseModel):
    revision: int = Field(description="The one that this change was made to.")
    text: str = Field(max_length=_LONGEST_LINE)
    box: Edges
    state: State


class Conflict(BaseModel):
    detail: str
    current: LineView


class Reading(BaseModel):
    text: str
    words: list[WordView]


@router.get("")
def get_page(work: Work, batch: str, page: Number) -> PageView:
    setup, sheet = work.store.batch(batch).setup, work.store.sheet(batch, page)
    return PageView(page=PageHead.of(sheet), lines=[LineView.of(setup, sheet, entry) for entry in sheet.entries])


@router.get("/picture", response_class=Response, responses=_JPEG)
def get_picture(work: Work, batch: str, page: Number, box: BoxQuery = None) -> Response:
    """The page or a part of it, reduced if it is large."""
    return _picture(work.pictures.part(work.store.sheet(batch, page), _parsed(box)))


@router.post("/lines", status_code=201)
def add_line(work: Work, batch: str, page: Number, new: NewLine) -> LineView:
    """Add a line with no text yet."""
    return LineView.of(work.store.batch(batch).setup, *work.add_entry(batch, page, hwr.Box(*new.box)))


@router.put("/lines/{line}", response_model=LineView, responses={409: {"model": Conflict}})
def change_line(work: Work, batch: str, page: Number, line: Number, change: Change) -> LineView | Response:
    """Correct, move, confirm, delete or restore a line, unless someone else has changed it since `revision`."""
    setup, place = work.store.batch(batch).setup, (batch, page, line)
    try:
        return LineView.of(setup, *work.change(place, change.revision, change.text, hwr.Box(*change.box), change.state))
    except ConflictError as error:
        conflict = Conflict(detail=str(error), current=LineView.of(setup, *work.entry(*place)))
        return JSONResponse(conflict.model_dump(), 409)


@router.get("/lines/{line}/reading")
def read_line_again(work: Work, batch: str, page: Number, line: Number, box: BoxQuery = None) -> Reading:
    """What the model reads in the line's box, or in another, with alternatives. Nothing is changed."""
    found = work.read_again(*_line_in(work, batch, page, line, box))
    return Reading(text=found.text, words=list(map(WordView.of, found.words))) if found else Reading(text="", words=[])


@router.get("/lines/{line}/picture", response_class=Response, responses=_JPEG)
def get_line_picture(work: Work, batch: str, page: Number, line: Number, box: BoxQuery = None) -> Response:
    """The line alone and level, as the model reads it and would learn from it."""
    return _picture(Image.fromarray(trimmed(work.writing(*_line_in(work, batch, page, line, box))).image))


def _line_in(work: Workspace, batch: str, page: int, line: int, box: str | None) -> tuple[Setup, Sheet, Entry]:
    sheet, entry = work.entry(batch, page, line)
    return work.store.batch(batch).setup, sheet, structs.replace(entry, box=sheet.on_page(_parsed(box) or entry.box))


def _picture(picture: Image.Image) -> Response:
    return Response(as_jpeg(picture), media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def _parsed(box: str | None) -> hwr.Box | None:
    return hwr.Box(*map(int, box.split(","))) if box else None
