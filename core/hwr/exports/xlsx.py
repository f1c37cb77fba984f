"""An Excel workbook, in which text stays text and doubtful cells are tinted."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import chain, count
from typing import BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from hwr.exports.markup import legal_text
from hwr.exports.rows import Cell, header_of, rows_of
from hwr.exports.scratch import assembled
from hwr.exports.tables import Sheet, sheets_of
from hwr.hooks.formats import Context
from hwr.results import Page

_ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header
_EXACT_DIGITS = 15  # Excel rounds a number that has more
_FIRST_DATE = date(1900, 3, 1)  # Excel has no day before 1900, and miscounts that February
_TINT = "#FFE699"
_NARROW, _WIDE = 11, 24
_NARROWEST, _WIDEST = 4, 36  # characters, for a table's columns
_CHARACTER, _PORTRAIT = 1.1, 100  # in Excel's unit of width
_LINE, _TALLEST = 15, 409  # points
_LONGEST_NAME = 26  # Excel allows 31, and a number may follow
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")


def write_xlsx(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    header, rows = header_of(context), rows_of(pages, context)
    with _workbook(out, in_order=True) as book:
        sheet, row = book.add_listing(header), 0
        for cells in rows:
            if row == _ROWS_PER_SHEET:
                sheet, row = book.add_listing(header), 0
            row += 1
            for column, cell in enumerate(cells):
                book.write(sheet, row, column, cell)


def write_tables(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    with _workbook(out, in_order=False) as book:
        for table in sheets_of(pages, context):
            book.add_table(table)


@contextmanager
def _workbook(out: BinaryIO, in_order: bool) -> Iterator["_Book"]:
    """Rows that are written `in_order` leave memory at once. A merged cell reaches into later rows."""
    with assembled(out) as path:
        try:
            with Workbook(path, {"constant_memory": in_order, "tmpdir": path.parent}) as workbook:
                yield _Book(workbook)
        except FileCreateError as wrapped:
            raise wrapped.args[0] from None


class _Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._style = cache(lambda **style: workbook.add_format(style))
        self._names: set[str] = {"history"}  # Excel keeps that one for itself

    def add_listing(self, header: list[str]) -> Worksheet:
        sheet = self._workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            is_small_number = name.endswith(("page", "row", "line", "confidence"))
            sheet.set_column(column, column, _NARROW if is_small_number else _WIDE)
            self.write(sheet, 0, column, Cell(name), bold=True)
        return sheet

    def add_table(self, table: Sheet) -> None:
        sheet = self._workbook.add_worksheet(self._free_name(table.name))
        sheet.fit_to_pages(1, 0)
        if table.header:
            sheet.freeze_panes(table.header, 0)
            sheet.repeat_rows(0, table.header - 1)
        if table.rtl:
            sheet.right_to_left()
        widths = [_width(cells, table.header) for cells in zip(*table.rows, strict=True)]
        aligned = [{"align": "center"} if width < _NARROW else {} for width in widths]  # marks, among which is an x
        if sum(widths) > _PORTRAIT:
            sheet.set_landscape()
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        for row, cells in enumerate(table.rows):
            style = {"bold": True, "align": "center", "valign": "vcenter"} if row < table.header else {"valign": "top"}
            lines = 1.0
            for column, cell in enumerate(cells):
                if cell.rows:
                    self.write(sheet, row, column, cell, border=1, text_wrap=True, **aligned[column] | style)
                    room = sum(widths[column : column + cell.columns]) / _CHARACTER
                    lines = max(lines, len(textwrap.wrap(str(cell.value), int(room))) / cell.rows)
            sheet.set_row(row, min(_LINE * lines + 3, _TALLEST))  # not every program fits a row to its text

    def write(self, sheet: Worksheet, row: int, column: int, cell: Cell, **style: object) -> None:
        value, code = _storable(cell.value)
        look = self._style(num_format=code, **style, **({"bg_color": _TINT} if cell.doubtful else {}))
        if cell.rows * cell.columns > 1:
            sheet.merge_range(row, column, row + cell.rows - 1, column + cell.columns - 1, "", look)
        if not isinstance(value, str) or not value:
            sheet.write(row, column, value, look)
        elif value.startswith("<r>"):
            # XlsxWriter would take this for its own markup and leave it unescaped. Runs of rich text are escaped.
            sheet.write_rich_string(row, column, value[0], value[1], value[2:], look)
        else:
            sheet.write_string(row, column, value, look)

    def _free_name(self, wanted: str) -> str:
        stem = _NOT_IN_NAMES.sub("_", legal_text(wanted))[-_LONGEST_NAME:].strip() or "table"
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        self._names.add((name := next(name for name in names if name.lower() not in self._names)).lower())
        return name


def _width(cells: Sequence[Cell], header: int) -> float:
    """Headings may be broken between their words."""
    texts = [str(cell.value) if cell.columns == 1 else "" for cell in cells]
    unbroken = [*(word for text in texts[:header] for word in text.split()), *texts[header:]]
    return _CHARACTER * min(max([_NARROWEST, *map(len, unbroken)]), _WIDEST) + 2


def _storable(value: str | float | Decimal | date) -> tuple[str | float | date, str]:
    """With the format that shows it. A number keeps the decimals that it was written with, and gets no exponent."""
    if isinstance(value, date) and value >= _FIRST_DATE:
        return value, "yyyy-mm-dd"
    if isinstance(value, int | float | Decimal) and len(Decimal(str(value)).as_tuple().digits) <= _EXACT_DIGITS:
        decimals = len(f"{Decimal(str(value)):f}".partition(".")[2])
        return float(value), f"0.{'0' * decimals}".rstrip(".")
    return legal_text(str(value)), "@"
