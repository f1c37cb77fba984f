"""CSV for spreadsheets, and Tesseract's TSV."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from hwr.exports.markup import blocks_of, legal_text, numbered
from hwr.exports.plain import write_lines
from hwr.exports.rows import Cell, header_of, rows_of
from hwr.exports.tables import sheets_of
from hwr.hooks.formats import Context
from hwr.results import Box, Page

# Where the list separator is `;`, a spreadsheet starts a new cell after each one, even inside our quotes.
# A lone dash, which stands for nothing in many a table, is no formula.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])(?!-\Z)""")

_TSV_HEADER = "level page_num block_num par_num line_num word_num left top width height conf text"
_TSV_LEVELS = 5


def write_csv(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    _write(chain([list(map(Cell, header_of(context)))], rows_of(pages, context)), out)


def write_tables(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    """With an empty row between two."""
    _write(islice((row for sheet in sheets_of(pages, context) for row in ([], *sheet.rows)), 1, None), out)


def _write(rows: Iterable[list[Cell]], out: BinaryIO) -> None:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    csv.writer(codecs.getwriter("utf-8-sig")(out)).writerows([_inert(cell.value) for cell in row] for row in rows)


def _inert(value: object) -> object:
    """Text gets an apostrophe wherever a spreadsheet would begin a formula."""
    return _FORMULA_START.sub("'", legal_text(value)) if isinstance(value, str) else value


def write_tsv(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    write_lines([_TSV_HEADER.replace(" ", "\t")], out)
    for number, page in numbered(pages):
        write_lines(_tsv_rows(page, number), out)


def _tsv_rows(page: Page, number: int) -> Iterator[str]:
    yield _tsv_row([number], Box(0, 0, page.width, page.height))
    for block_number, (box, lines, *_) in enumerate(blocks_of(page), 1):
        paragraph = [number, block_number, 1]
        yield _tsv_row(paragraph[:-1], box)
        yield _tsv_row(paragraph, box)
        for line_number, line in enumerate(lines, 1):
            yield _tsv_row([*paragraph, line_number], line.box)
            for word_number, word in enumerate(line.words, 1):
                counters = [*paragraph, line_number, word_number]
                yield _tsv_row(counters, word.box, f"{100 * word.confidence:.6f}", " ".join(word.text.split()))


def _tsv_row(counters: list[int], box: Box, confidence: str = "-1", text: str = "") -> str:
    deeper = [0] * (_TSV_LEVELS - len(counters))
    cells = [len(counters), *counters, *deeper, box.left, box.top, box.width, box.height, confidence, text]
    return "\t".join(map(str, cells))
