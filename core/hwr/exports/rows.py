"""The rows of a spreadsheet, whatever its file format: one for each form, or else one for each line of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from hwr.exports.copies import Copy, copies_of, is_two_sided
from hwr.hooks.formats import Context
from hwr.results import Box, Column, Field, Page


class Cell(NamedTuple):
    value: str | int | float | Decimal | date = ""
    doubtful: bool = False
    rows: int = 1
    columns: int = 1
    """How many it spans. The other places that it covers have a cell with 0 of each."""


def header_of(context: Context) -> list[str]:
    if not context.columns:
        return ["source", "page", "line", "text", "confidence", *Box._fields]
    header = ["source", "page"]
    if is_two_sided(context):
        header += ["back_source", "back_page"]
    if any(column.table for column in context.columns):
        header.append("row")
    for column in context.columns:
        header += [column.name, _confidence_of(column.name)]
    return [*header, "problems"]


def rows_of(pages: Iterable[Page], context: Context) -> Iterator[list[Cell]]:
    if context.columns:
        columns = {column.name: column for column in context.columns}
        rows = (row for copy in copies_of(pages, context) for row in _form_rows(copy, columns))
    else:
        rows = (row for page in pages for row in _line_rows(page))
    header = header_of(context)
    return ([row.get(name, Cell()) for name in header] for row in rows)


def _place(page: Page | None, prefix: str = "") -> dict[str, Cell]:
    return {f"{prefix}source": Cell(page.source), f"{prefix}page": Cell(page.page)} if page else {}


def _line_rows(page: Page) -> Iterator[dict[str, Cell]]:
    if not page.lines:
        yield _place(page)
    for number, line in enumerate(page.lines, 1):
        reading = {
            "line": Cell(number),
            "text": Cell(line.text, line.doubtful),
            "confidence": _rounded(line.confidence),
        }
        yield _place(page) | reading | {edge: Cell(pixels) for edge, pixels in line.box._asdict().items()}


def _form_rows(copy: Copy, columns: Mapping[str, Column]) -> Iterator[dict[str, Cell]]:
    """The form's own fields, once beside each written row of its tables."""
    own = [field for field in copy.fields if not field.row]
    in_tables = (field for field in copy.fields if field.row)
    table_rows = [list(row) for _, row in groupby(in_tables, lambda field: (columns[field.name].table, field.row))]
    for table_row in table_rows or [[]]:
        cells = _place(copy.front) | _place(copy.back, "back_")
        if table_row:
            cells["row"] = Cell(table_row[0].row)
        fields = own + table_row
        for field in fields:
            cells[field.name] = Cell(_typed(field, columns[field.name]), field.doubtful)
            cells[_confidence_of(field.name)] = _rounded(field.confidence)
        yield cells | {"problems": _problems(copy, fields)}


def _problems(copy: Copy, fields: Sequence[Field]) -> Cell:
    problems = [copy.problem, *(f"{field.name}: {field.problem}" for field in fields if field.problem)]
    return Cell("; ".join(filter(None, problems)), doubtful=any(problems))


def _typed(field: Field, column: Column) -> str | Decimal | date:
    if field.value and column.type == "date":
        return date.fromisoformat(field.value)
    if field.value and column.type == "amount":
        return Decimal(field.value)
    return field.value


def _rounded(confidence: float) -> Cell:
    return Cell(round(confidence, 4))


def _confidence_of(name: str) -> str:
    return f"{name}_confidence"
