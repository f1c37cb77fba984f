"""An Excel workbook, in which text stays text and doubtful cells are tinted."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from hwr.exports.markup import legal_text
from hwr.exports.rows import Cell, header_of, rows_of
from hwr.exports.scratch import assembled
from hwr.formats import Context
from hwr.results import Page

_ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header
_EXACT_DIGITS = 15  # Excel rounds a number that has more
_FIRST_DATE = date(1900, 3, 1)  # Excel has no day before 1900, and miscounts that February
_TINT = "#FFE699"
_NARROW, _WIDE = 11, 24


def write_xlsx(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    with assembled(out) as path:
        try:
            with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as workbook:
                _Sheets(workbook, header_of(context)).fill(rows_of(pages, context))
        except FileCreateError as wrapped:
            raise wrapped.args[0] from None


class _Sheets:
    def __init__(self, workbook: Workbook, header: list[str]) -> None:
        self.workbook, self.header = workbook, header
        self.bold = workbook.add_format({"bold": True})
        self.styles = {
            (kind, doubtful): workbook.add_format({"num_format": code} | ({"bg_color": _TINT} if doubtful else {}))
            for kind, code in {"text": "@", "date": "yyyy-mm-dd", "number": "General", "whole": "0"}.items()
            for doubtful in (False, True)
        }

    def fill(self, rows: Iterable[list[Cell]]) -> None:
        sheet, row = self._new_sheet(), 0
        for cells in rows:
            if row == _ROWS_PER_SHEET:
                sheet, row = self._new_sheet(), 0
            row += 1
            for column, cell in enumerate(cells):
                self._write(sheet, row, column, cell)

    def _new_sheet(self) -> Worksheet:
        sheet = self.workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(self.header):
            is_small_number = name.endswith(("page", "row", "line", "confidence"))
            sheet.set_column(column, column, _NARROW if is_small_number else _WIDE)
            sheet.write_string(0, column, name, self.bold)
        return sheet

    def _write(self, sheet: Worksheet, row: int, column: int, cell: Cell) -> None:
        value = cell.value
        if isinstance(value, date) and value >= _FIRST_DATE:
            sheet.write_datetime(row, column, value, self.styles["date", cell.doubtful])
        elif isinstance(value, int | float | Decimal) and len(Decimal(str(value)).as_tuple().digits) <= _EXACT_DIGITS:
            # The general format would show a large whole number with an exponent.
            kind = "whole" if value == int(value) else "number"
            sheet.write_number(row, column, float(value), self.styles[kind, cell.doubtful])
        elif value == "":
            sheet.write_blank(row, column, None, self.styles["text", cell.doubtful])
        else:
            self._write_text(sheet, row, column, legal_text(str(value)), self.styles["text", cell.doubtful])

    def _write_text(self, sheet: Worksheet, row: int, column: int, text: str, style: object) -> None:
        if text.startswith("<r>"):
            # XlsxWriter would take this for its own markup and leave it unescaped. Runs of rich text are escaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)
