"""A batch of forms as the spreadsheet that it will export."""

import csv
import io
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

import hwr
from hwr import FORMATS, Context
from hwr_review.collating import collated
from hwr_review.records import Sheet
from hwr_review.routes import Work
from hwr_review.routes.views import PageHead

router = APIRouter(prefix="/batches/{batch}", tags=["batches"])

_Side = tuple[Sheet, hwr.Page]


class Cell(BaseModel):
    text: str
    doubtful: bool = False
    page: int = 0
    line: int = Field(default=0, description="With `page`, where it is corrected; 0 if nowhere.")


class Row(BaseModel):
    front: PageHead | None
    back: PageHead | None
    cells: list[Cell]
    problems: str


class Spreadsheet(BaseModel):
    columns: list[str]
    two_sided: bool
    rows: list[Row]
    total: int


@router.get("/sheet")
def get_sheet(
    work: Work, batch: str, count: Annotated[int, Query(ge=0)] = 200, only_problems: bool = False
) -> Spreadsheet:
    """The first rows of its CSV export, each cell with the line that it comes from."""
    stored = work.store.batch(batch)
    if not (columns := stored.setup.columns):
        raise hwr.UsageError("only a batch whose pages have fields has a sheet")
    pages = list(collated(work, stored))
    after_gaps = {id(each.page) for _, each in pages if each.follows_failure}
    context = Context(columns=columns, follows_failure=lambda page: id(page) in after_gaps)
    FORMATS["csv"].write((each.page for _, each in pages), out := io.BytesIO(), context)
    header, *rows = csv.reader(io.StringIO(out.getvalue().decode("utf-8-sig"), newline=""))
    rows = [row for row in rows if row[-1] or not only_problems]
    sides = {_place(sheet.page.source, str(sheet.page.page)): (sheet, each.page) for sheet, each in pages}
    first = len(header) - 1 - 2 * len(columns)  # each column has its confidence beside it, and the problems come last

    def view(row: list[str]) -> Row:
        named = dict(zip(header[:first], row, strict=False))
        front, back = (sides.get(_place(named.get(f"{s}source", ""), named.get(f"{s}page", ""))) for s in ("", "back_"))
        cells = [
            _cell(text, front if column.side == 1 else back, column.name, int(named["row"] or 0) if column.table else 0)
            if confidence
            else Cell(text=text)
            for column, text, confidence in zip(columns, row[first:-1:2], row[first + 1 :: 2], strict=True)
        ]
        return Row(front=_head(front), back=_head(back), cells=cells, problems=row[-1])

    names = [column.name for column in columns]
    return Spreadsheet(
        columns=names, two_sided="back_page" in header[:first], rows=list(map(view, rows[:count])), total=len(rows)
    )


def _place(source: str, page: str) -> tuple[str, str]:
    """The CSV has an apostrophe before whatever looks like a formula."""
    return source.replace("'", ""), page


def _head(side: _Side | None) -> PageHead | None:
    return PageHead.of(side[0]) if side else None


def _cell(text: str, side: _Side | None, name: str, row: int) -> Cell:
    if not side:
        return Cell(text=text)
    sheet, page = side
    [block] = [block for block, field in enumerate(page.fields) if (field.name, field.row) == (name, row)]
    line = next((entry.number for entry in sheet.entries if entry.block == block), 0)
    return Cell(text=text, doubtful=page.fields[block].doubtful, page=sheet.number, line=line)
