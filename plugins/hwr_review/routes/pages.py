"""A batch's pages: their pictures, and changes to them and their lines."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from PIL import Image
from pydantic import BaseModel, Field

import hwr
from hwr_review import reshaping
from hwr_review.editing import LineAt
from hwr_review.grids import RowChange
from hwr_review.pictures import as_jpeg, brightened
from hwr_review.records import Entry, Sheet, State
from hwr_review.routes import LONGEST_LINE, Edit, Number, Work
from hwr_review.routes.views import Changed, Edges, LineView, PageView, WordView
from hwr_review.store import ConflictError
from hwr_review.workspace import Workspace

router = APIRouter(prefix="/batches/{batch}/pages/{page}", tags=["corrections"])

_LARGEST_PAGE, _LARGEST_LINE = (4000, 2400), (16_000, 200)  # pixels sent to a browser

_JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}

BoxQuery = Annotated[str | None, Query(pattern=r"^[0-9]{1,9}(,[0-9]{1,9}){3}$", description="left,top,right,bottom")]
Pixel = Annotated[int, Field(gt=-(2**24), lt=2**24)]


class Shape(BaseModel):
    box: Edges
    polygon: tuple[tuple[Pixel, Pixel], ...] = Field((), max_length=10_000, description="It counts if it fills `box`.")
    baseline: tuple[tuple[Pixel, Pixel], ...] = Field((), max_length=10_000)

    @property
    def outline(self) -> hwr.Outline | None:
        return hwr.Outline(self.polygon, self.baseline) if len(self.polygon) > 2 else None


class NewLine(Shape):
    read: bool = Field(False, description="Whether the model is to fill in its text.")


class Revised(BaseModel):
    revision: int = Field(description="The one that this change was made to.")


class Change(Shape, Revised):
    text: str = Field(max_length=LONGEST_LINE)
    state: State


class Split(Revised):
    at: Number = Field(description="How many code points of the text go to the first part.")


class Move(Revised):
    by: Literal[-1, 1]


class Turn(BaseModel):
    turn: Literal[90, 180, 270] = Field(description="Degrees anticlockwise.")


class Removal(BaseModel):
    removed: bool


class Front(BaseModel):
    page: Number


class Row(BaseModel):
    change: RowChange
    line: Number = Field(0, description="One that is in the row.")
    table: str = Field("", description="With no `line`, the name of a grid that has no rows yet.")


class Conflict(BaseModel):
    detail: str
    current: LineView


class Reading(BaseModel):
    text: str
    words: list[WordView]


@router.get("")
def get_page(work: Work, batch: str, page: Number) -> PageView:
    return PageView.of(work.store.batch(batch).setup, work.store.sheet(batch, page))


@router.get("/picture", response_class=Response, responses=_JPEG)
def get_picture(work: Work, batch: str, page: Number, box: BoxQuery = None) -> Response:
    """The page or a part of it, reduced if it is large."""
    return _picture(work.pictures.part(work.store.sheet(batch, page), _parsed(box)), _LARGEST_PAGE)


@router.post("/turn")
def turn_page(editor: Edit, batch: str, page: Number, turn: Turn) -> Changed:
    """Turn the page and read it afresh. Only its confirmed lines stay."""
    return Changed.of(editor.turn_page(batch, page, turn.turn))


@router.post("/removal")
def remove_page(editor: Edit, batch: str, page: Number, removal: Removal) -> Changed:
    """Take the page out of the queue, the exports and the dataset, or put it back. It keeps its number."""
    return Changed.of(editor.remove_page(batch, page, removal.removed))


@router.post("/front")
def give_to_front(editor: Edit, batch: str, page: Number, front: Front) -> Changed:
    """Say which front this back of a form belongs to."""
    return Changed.of(editor.give_back(batch, page, front.page))


@router.post("/rows")
def change_row(editor: Edit, batch: str, page: Number, row: Row) -> Changed:
    """Add an empty row to a table, above or below another, or remove one."""
    return Changed.of(editor.change_row(LineAt(batch, page, row.line), row.change, row.table))


@router.post("/lines", status_code=201)
def add_line(work: Work, editor: Edit, batch: str, page: Number, new: NewLine) -> LineView:
    outline = new.outline or hwr.Outline(work.store.sheet(batch, page).on_page(hwr.Box(*new.box)).corners)
    return _view(work, editor.add_line(batch, page, outline, new.read))


@router.put("/lines/{line}", response_model=LineView, responses={409: {"model": Conflict}})
def change_line(
    work: Work, editor: Edit, batch: str, page: Number, line: Number, change: Change
) -> LineView | Response:
    """Correct, move, confirm, delete or restore a line, unless someone else has changed it since `revision`.

    A date, an amount or an ID that is not valid is saved, but stays open.
    """
    at = LineAt(batch, page, line)
    try:
        saved = editor.change_line(at, change.revision, change.text, change.state, hwr.Box(*change.box), change.outline)
    except ConflictError as error:
        return JSONResponse(Conflict(detail=str(error), current=_view(work, at)).model_dump(), 409)
    return LineView.of(work.store.batch(batch).setup, *saved)


@router.post("/lines/{line}/split")
def split_line(editor: Edit, batch: str, page: Number, line: Number, split: Split) -> Changed:
    return Changed.of(editor.reshape(LineAt(batch, page, line), split.revision, partial(reshaping.split, at=split.at)))


@router.post("/lines/{line}/join")
def join_line(editor: Edit, batch: str, page: Number, line: Number, join: Revised) -> Changed:
    """Join the page's next line to this one."""
    return Changed.of(editor.reshape(LineAt(batch, page, line), join.revision, reshaping.joined))


@router.post("/lines/{line}/move")
def move_line(editor: Edit, batch: str, page: Number, line: Number, move: Move) -> Changed:
    """Put the line one place earlier or later in the reading order."""
    at = LineAt(batch, page, line)
    return Changed.of(
        editor.reshape(at, move.revision, lambda _, sheet, entry: reshaping.reordered(sheet, entry, move.by))
    )


@router.get("/lines/{line}/reading")
def read_line_again(work: Work, editor: Edit, batch: str, page: Number, line: Number, box: BoxQuery = None) -> Reading:
    """What the model reads in the line, or in another box, with alternatives. Nothing is changed."""
    sheet, entry = _line_in(work, batch, page, line, box)
    [found] = editor.read(sheet, [entry])
    return Reading(text=found.text, words=list(map(WordView.of, found.words))) if found else Reading(text="", words=[])


@router.get("/lines/{line}/picture", response_class=Response, responses=_JPEG)
def get_line_picture(work: Work, batch: str, page: Number, line: Number, box: BoxQuery = None) -> Response:
    """The line alone and level, as the model would learn from it."""
    return _picture(brightened(work.pictures.line(*_line_in(work, batch, page, line, box))), _LARGEST_LINE)


def _view(work: Workspace, at: LineAt) -> LineView:
    return LineView.of(work.store.batch(at.batch).setup, *work.store.entry(*at))


def _line_in(work: Workspace, batch: str, page: int, line: int, box: str | None) -> tuple[Sheet, Entry]:
    sheet, entry = work.store.entry(batch, page, line)
    return sheet, reshaping.placed(sheet, entry, _parsed(box) or entry.box)


def _picture(picture: Image.Image, largest: tuple[int, int]) -> Response:
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(as_jpeg(picture, largest), media_type="image/jpeg", headers=headers)


def _parsed(box: str | None) -> hwr.Box | None:
    return hwr.Box(*map(int, box.split(","))) if box else None
