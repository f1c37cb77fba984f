"""Markdown, with GitHub's tables."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from hwr.exports.documents import Document, Grid
from hwr.exports.paragraphs import Paragraph
from hwr.exports.plain import write_lines
from hwr.hooks.formats import Context
from hwr.results import Page

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?=[-+=])|^(\d+)(?=[.)](?: |$))")
_LIST_MARK = re.compile(r"(?:[-+]|(\d{1,9})[.)]) ")


def write_markdown(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    for number, page in enumerate(pages):
        write_lines((f"{block}\n" for block in [*["---"] * bool(number), *_blocks(Document(page))]), out)


def _blocks(document: Document) -> Iterator[str]:
    last = None  # the number of the item before, which decides that of the next whatever that says
    for part in document.parts():
        if isinstance(part, Grid) and part.is_table:
            last = None
            yield _table(document, part)
            continue
        for paragraph in [each for _, cell in part.cells for each in cell] if isinstance(part, Grid) else [part]:
            rows = _rows(document, paragraph)
            mark = None if paragraph.heading else _LIST_MARK.match(rows[0])
            if mark and mark[1] and last is not None and int(mark[1]) != last + 1:
                mark = None
            last = int(mark[1]) if mark and mark[1] else None
            if paragraph.heading:
                yield f"{'#' * paragraph.heading} {' '.join(rows)}"
            else:
                lead = mark[0] if mark else ""
                rows[0] = rows[0].removeprefix(lead)
                yield lead + "  \n".join(_BLOCK_START.sub(r"\1\\", row) for row in rows)


def _rows(document: Document, paragraph: Paragraph) -> list[str]:
    texts = ("".join(space + word.text for space, word, _ in document.words(row)) for row in paragraph.rows)
    return [_MARKUP.sub(r"\\\g<0>", text) for text in texts]


def _table(document: Document, grid: Grid) -> str:
    """It has no merged cells, so the text of one stands in its first place."""
    rows = [[""] * len(grid.widths) for _ in range(max(cell.row + cell.row_span for cell, _ in grid.cells))]
    for cell, paragraphs in grid.cells:
        rows[cell.row][cell.column] = "<br>".join(row for each in paragraphs for row in _rows(document, each))
    header = rows.pop(0) if grid.header else [""] * len(grid.widths)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
