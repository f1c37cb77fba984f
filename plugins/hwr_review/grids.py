"""A sheet's tables as grids of entries, whether they were found on the page or are a reader's own, and their rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec import structs

import hwr
from hwr_review.boxes import lying, outline_in, upright
from hwr_review.records import Entry, Seat, Setup, Sheet

RowChange: TypeAlias = Literal["above", "below", "remove"]

_NO_BLOCK = 2**31


class Place(NamedTuple):
    seat: Seat
    row_span: int = 1
    column_span: int = 1


class Grid(NamedTuple):
    name: str
    """Empty for a table that was found."""
    header: list[str]
    rows: list[list[Place]]


def grids_of(setup: Setup, page: hwr.Page) -> Iterator[Grid]:
    for table in page.tables:
        rows: list[list[Place]] = [[] for _ in range(table.rows)]
        for cell in table.cells:
            rows[cell.row].append(Place((table.block, (cell.row, cell.column)), cell.row_span, cell.column_span))
        yield Grid("", [], rows)
    for name in dict.fromkeys(column.table for column in setup.columns if column.table and column.side == page.side):
        names = _column_names(setup, name)
        places = [Place((block, None)) for block, field in enumerate(page.fields) if field.name in names]
        rows = [places[start : start + len(names)] for start in range(0, len(places), len(names))]
        yield Grid(name, [column.rpartition(".")[2] for column in names], rows)


def with_row_changed(setup: Setup, sheet: Sheet, entry: Entry, change: RowChange) -> tuple[Sheet, list[Entry]]:
    """The sheet with a row added beside an entry's, or without that row, and the entries that this changes."""
    if entry.cell:
        [table] = [table for table in sheet.page.tables if table.block == entry.block]
        return _in_table(sheet, table, entry.cell, change)
    if (field := sheet.field_of(entry)) and field.row:
        return _in_fields(setup, sheet, field, change)
    raise hwr.UsageError("This line is in no table.")


def with_first_row(setup: Setup, sheet: Sheet, table: str) -> tuple[Sheet, list[Entry]]:
    """For a reader's table in which nothing was read."""
    if [grid.rows for grid in grids_of(setup, sheet.page) if grid.name and grid.name == table] != [[]]:
        raise hwr.UsageError(f"This page has no empty table “{table}”.")
    whole, end = hwr.Box(0, 0, sheet.page.width, sheet.page.height), len(sheet.page.fields)
    return _spliced(
        sheet, sheet.page.fields, end, end, [_empty(name, whole, 1) for name in _column_names(setup, table)]
    )


def _in_table(sheet: Sheet, table: hwr.Table, at: tuple[int, int], change: RowChange) -> tuple[Sheet, list[Entry]]:
    [own] = [cell for cell in table.cells if (cell.row, cell.column) == at]
    row = own.row + own.row_span if change == "below" else own.row
    by = -1 if change == "remove" else 1
    kept, new = {}, []
    for cell in table.cells:
        end = cell.row + cell.row_span
        if cell.row < row < end or (by < 0 and cell.row == row):
            kept[cell.row, cell.column] = structs.replace(cell, row_span=cell.row_span + by)
            continue
        kept[cell.row, cell.column] = structs.replace(cell, row=cell.row + by * (cell.row >= row))
        if by > 0 and row == (end if change == "below" else cell.row):
            box = _beside(sheet, cell.box, (1 if change == "below" else -1) / (1 + (0 < row < table.rows)))
            new.append(hwr.Cell(row, cell.column, box, 1, cell.column_span))
    kept = {place: cell for place, cell in kept.items() if cell.row_span}
    cells = tuple(sorted([*kept.values(), *new], key=lambda cell: (cell.row, cell.column)))
    changed = structs.replace(table, rows=table.rows + by, cells=cells)
    tables = tuple(changed if each is table else each for each in sheet.page.tables if cells or each is not table)

    def moved(entry: Entry) -> Seat | None:
        if entry.block != table.block or not entry.cell:
            return entry.seat
        return (entry.block, (cell.row, cell.column)) if (cell := kept.get(entry.cell)) else None

    seats = [((table.block, (cell.row, cell.column)), cell.box) for cell in new]
    return _reseated(sheet, structs.replace(sheet.page, tables=tables), moved, seats)


def _in_fields(setup: Setup, sheet: Sheet, own: hwr.Field, change: RowChange) -> tuple[Sheet, list[Entry]]:
    """A row keeps the number that it has on the paper, unless a new one needs that."""
    fields, names = sheet.page.fields, _column_names(setup, own.name.rpartition(".")[0])
    blocks = [block for block, field in enumerate(fields) if field.name in names and field.row == own.row]
    start, end = blocks[0], blocks[-1] + 1
    if change == "remove":
        return _spliced(sheet, fields, start, end, [])
    taken = {0, *(field.row for field in fields if field.name in names)}
    by, at = (1, end) if change == "below" else (-1, start)
    row = own.row + by if own.row + by not in taken else own.row + (by > 0)
    new = [_empty(field.name, _beside(sheet, field.box, by), row) for field in fields[start:end]]
    if row in taken:
        fields = tuple(structs.replace(f, row=f.row + (f.name in names and f.row >= row)) for f in fields)
    return _spliced(sheet, fields, at, at, new)


def _spliced(
    sheet: Sheet, fields: Sequence[hwr.Field], start: int, end: int, new: Sequence[hwr.Field]
) -> tuple[Sheet, list[Entry]]:
    def moved(entry: Entry) -> Seat | None:
        if entry.block < end:
            return entry.seat if entry.block < start else None
        return entry.block + len(new) - (end - start), None

    page = structs.replace(sheet.page, fields=(*fields[:start], *new, *fields[end:]))
    return _reseated(sheet, page, moved, [((block, None), field.box) for block, field in enumerate(new, start)])


def _reseated(
    sheet: Sheet, page: hwr.Page, moved: Callable[[Entry], Seat | None], new: Sequence[tuple[Seat, hwr.Box]]
) -> tuple[Sheet, list[Entry]]:
    """The new entries come first. One whose seat has gone has none, so that it can never come back in another's."""
    after = []
    for entry in sheet.entries:
        block, cell = (seat := moved(entry)) or (_NO_BLOCK, None)
        after.append(structs.replace(entry, block=block, cell=cell, state=entry.state if seat else "gone"))
    made = []
    if new:
        block, cell = new[0][0]
        own = [place for place, entry in enumerate(after) if not cell or entry.block == block]
        earlier = [place for place in own if (after[place].block, after[place].cell or ()) < (block, cell or ())]
        place = earlier[-1] + 1 if earlier else own[0]
        model = after[min(place, own[-1])]
        for number, ((block, cell), box) in enumerate(new):
            rank = sheet.rank_at(place, (number + 1) / (len(new) + 1))
            entry = Entry(sheet.free_number + number, "", box, block=block, sureness=1, rank=rank, cell=cell)
            outline = _outline(sheet, box)
            entry = structs.replace(entry, polygon=outline.polygon, baseline=outline.baseline, is_guessed=True)
            made.append(entry.in_script_of(model))
    changed = [entry for entry, before in zip(after, sheet.entries, strict=True) if entry != before]
    return structs.replace(sheet, page=page), [*made, *changed]


def _column_names(setup: Setup, table: str) -> list[str]:
    return [column.name for column in setup.columns if column.table == table]


def _empty(name: str, box: hwr.Box, row: int) -> hwr.Field:
    return hwr.Field(name, "", "", 1.0, box, row=row)


def _outline(sheet: Sheet, box: hwr.Box) -> hwr.Outline:
    return outline_in(box, sheet.slope, sheet.page)


def _beside(sheet: Sheet, box: hwr.Box, heights: float) -> hwr.Box:
    """So many of its own heights further down the page, if that is still in the picture."""
    level = upright(box, sheet.page)
    step = round(heights * min(level.height, _outline(sheet, box).thickness))
    shifted = lying(level._replace(top=level.top + step, bottom=level.bottom + step), sheet.page)
    return inside if (inside := shifted.within(hwr.Box(0, 0, sheet.page.width, sheet.page.height))).area else box
