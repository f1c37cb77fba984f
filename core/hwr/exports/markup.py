"""What the formats that describe a page's layout share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from hwr.hooks.formats import Context
from hwr.results import Box, Cell, Line, Page, Table
from hwr.text.readings import UNREADABLE

XML_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
VERSION = version("hwr")

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal_text(text: str) -> str:
    """Without the code points that XML cannot hold even as escapes. File names can have them."""
    return _NOT_IN_XML.sub(UNREADABLE, text)


def add(parent: Element | None, tag: str, content: str | None = None, /, **attributes: object) -> Element:
    """A new last child of `parent`. A trailing underscore is dropped from an attribute's name, as in `class_`."""
    element = Element(tag, {name.rstrip("_"): str(value) for name, value in attributes.items()})
    element.text = content
    if parent is not None:
        parent.append(element)
    return element


def serialised(element: Element, short_empty_elements: bool = True) -> bytes:
    return legal_text(tostring(element, "unicode", short_empty_elements=short_empty_elements)).encode() + b"\n"


class Block(NamedTuple):
    box: Box
    lines: list[Line]
    table: Table | None = None
    cells: Sequence[tuple[Cell, "Block"]] = ()


def blocks_of(page: Page) -> Iterator[Block]:
    """In the order of the text: each run of lines that share a block, and each table. Tables with no text come last."""
    tables = {table.block: table for table in page.tables}
    unseen = dict(tables)
    for number, run in groupby((line for line in page.lines if line.words), lambda line: line.block):
        if number not in tables:
            yield _block(list(run))
        elif table := unseen.pop(number, None):
            yield _table(page, table)
    yield from (_table(page, table) for table in unseen.values())


def _block(lines: list[Line], *boxes: Box) -> Block:
    points = (Box(x, y, x, y) for line in lines for x, y in line.polygon)
    return Block(Box.around([*boxes, *(line.box for line in lines), *points]), lines)


def _table(page: Page, table: Table) -> Block:
    """Writing may cross a cell's walls, and the formats want a line to lie within what holds it."""
    cells = [(cell, _block([line for line in lines if line.words], cell.box)) for cell, lines in page.cells_of(table)]
    box = Box.around([table.box, *(block.box for _, block in cells)])
    return Block(box, [line for _, block in cells for line in block.lines], table, cells)


def language_of(page: Page, context: Context) -> str:
    """That of most of its text."""
    lengths: Counter[str] = Counter({context.language: 0})
    for line in page.lines:
        lengths[line.language or context.language] += len(line.text)
    return lengths.most_common(1)[0][0]


def numbered(pages: Iterable[Page]) -> Iterator[tuple[int, Page]]:
    """Each page with its number in its source. A later source goes on from the last number of the one before."""
    number, before = 0, None
    for page in pages:
        goes_on = before and before.source == page.source and before.page < page.page
        number += page.page - (before.page if before and goes_on else 0)
        before = page
        yield number, page


def file_name(source: str) -> str:
    """Without its folders: platforms match a layout to its picture by the name alone."""
    return PurePath(source).name


def clockwise_turn(page: Page) -> int:
    """The degrees by which to turn the source clockwise to stand its writing upright: -90, 0, 90 or 180."""
    return 180 - ((-page.turn if page.mirrored else page.turn) + 180) % 360
