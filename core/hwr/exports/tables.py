"""The tables of a batch as sheets of cells. One that runs on from page to page under the same header is one sheet."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from hwr.errors import InputError
from hwr.exports.geometry import centre_of, frame_of
from hwr.exports.rows import Cell
from hwr.hooks.formats import Context
from hwr.results import Page, Table
from hwr.text.numbers import typed_column

_DEEPEST_HEADER = 4  # rows
_LONGEST_HEADING = 100  # characters
_ALIKE, _ALIKE_IN_DOUBT = 0.9, 0.5  # the share of their letters that two readings of one heading have in common


class Sheet(Struct):
    name: str
    rows: list[list[Cell]]
    header: int
    """How many of the rows name the columns."""
    rtl: bool
    """Its first column is on the right."""


class _Part(NamedTuple):
    """A table as it stands on one page."""

    sheet: Sheet
    source: str
    page: int


def sheets_of(pages: Iterable[Page], context: Context) -> list[Sheet]:
    """A source with no table is reported, since its rows would otherwise be missed in silence."""
    joined: list[list[_Part]] = []
    running: list[list[_Part]] = []
    has_table: dict[str, bool] = {}
    for page in pages:
        has_table[page.source] = has_table.get(page.source, False) or bool(page.tables)
        before, running = running, [] if page.tables else running
        for table in page.tables:
            part = _Part(sheet_of(page, table), page.source, page.page)
            place = next((i for i, parts in enumerate(before) if _have_one_header(parts[0].sheet, part.sheet)), None)
            if place is None and before and not running and _goes_on_bare(before[-1], part):
                place = -1
            if place is None:
                joined.append([])
            running.append(joined[-1] if place is None else before.pop(place))
            running[-1].append(part)
    missing = [InputError(f"{source}: no table was found") for source, found in has_table.items() if not found]
    for error in missing if joined else missing[:-1]:
        context.left_out(error)
    if missing and not joined:
        raise missing[-1]
    with_sources = len({(part.source, part.page) for parts in joined for part in parts}) > 1
    return [_whole(parts, with_sources) for parts in joined]


def sheet_of(page: Page, table: Table) -> Sheet:
    """With every value as text."""
    rows = [[Cell(rows=0, columns=0)] * table.columns for _ in range(table.rows)]
    for cell, lines in page.cells_of(table):
        text, doubtful = " ".join(line.text for line in lines), any(line.doubtful for line in lines)
        rows[cell.row][cell.column] = Cell(text, doubtful, cell.row_span, cell.column_span)
    first, last = (centre_of(pick(table.cells, key=lambda cell: cell.column).box) for pick in (min, max))
    name = PurePath(page.source).stem + (f" p{page.page}" if page.page > 1 else "")
    return Sheet(name, rows, _header_depth(rows), frame_of(page, page.lines).own(last - first).real < 0)


def _header_depth(rows: Sequence[list[Cell]]) -> int:
    """Down past a title and headings over several columns, and past a row that only numbers the columns."""
    depth = 1
    for number, row in enumerate(rows[:_DEEPEST_HEADER]):
        if number < depth:
            depth = max(depth, *(number + cell.rows + (cell.columns > 1) for cell in row))
    written = [str(cell.value) for row in rows[:depth] for cell in row if cell.value]
    is_named = any(map(str.isalpha, "".join(written))) and not _letters(written[0]).isdecimal()
    is_prose = any(len(str(cell.value)) > _LONGEST_HEADING * cell.columns for row in rows[:depth] for cell in row)
    if depth > len(rows) or is_prose or not is_named:
        return 0
    numbers = [str(cell.value).strip("() ") for row in rows[depth : depth + 1] for cell in row]
    return depth + (len(numbers) > 3 and numbers == [str(number + 1) for number in range(len(numbers))])


def _have_one_header(first: Sheet, second: Sheet) -> bool:
    one, other = ([cell for row in sheet.rows[: sheet.header] for cell in row] for sheet in (first, second))
    return bool(one) and (first.header, len(one)) == (second.header, len(other)) and all(map(_agree, one, other))


def _goes_on_bare(parts: Sequence[_Part], part: _Part) -> bool:
    """A document may not repeat the header on its next page."""
    first, last = parts[0].sheet, parts[-1]
    is_next = (last.source, last.page + 1) == (part.source, part.page)
    return is_next and first.header > part.sheet.header == 0 and len(first.rows[0]) == len(part.sheet.rows[0])


def _agree(one: Cell, other: Cell) -> bool:
    """Term 1 is not Term 2, but a heading may be misread."""
    first, second = _letters(str(one.value)), _letters(str(other.value))
    likeness = Levenshtein.normalized_similarity(first, second)
    numbers = [re.findall(r"\d+", text) for text in (first, second)]
    is_renumbered = all(numbers) and numbers[0] != numbers[1]
    return not is_renumbered and likeness >= (_ALIKE_IN_DOUBT if one.doubtful or other.doubtful else _ALIKE)


def _letters(text: str) -> str:
    """And digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))


def _whole(parts: Sequence[_Part], with_sources: bool) -> Sheet:
    first = parts[0].sheet
    header, body = first.rows[: first.header], [row for part in parts for row in part.sheet.rows[part.sheet.header :]]
    for place, column in enumerate(zip(*body, strict=True)):
        values = typed_column([str(cell.value) for cell in column], [cell.doubtful for cell in column])
        for row, value in zip(body, values, strict=True):
            row[place] = row[place]._replace(value=value)
    if with_sources:
        for number, row in enumerate(header):
            row += [Cell(rows=0, columns=0) if number else Cell(name, rows=len(header)) for name in ("source", "page")]
        for sheet, source, page in parts:
            for row in sheet.rows[sheet.header :]:
                row += [Cell(source), Cell(page)]
    return Sheet(first.name, header + body, first.header, first.rtl)
