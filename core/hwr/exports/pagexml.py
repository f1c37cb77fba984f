"""PAGE 2019."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.geometry import word_outlines
from hwr.exports.markup import VERSION, XML_DECLARATION, add, blocks_of, clockwise_turn, file_name, serialised
from hwr.formats import Context
from hwr.results import Box, Line, Page, Point, Word

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def write_page(page: Page, out: BinaryIO, context: Context) -> None:
    root = add(None, "PcGts", xmlns=_NAMESPACE)
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"hwr {VERSION}")
    for tag in ("Created", "LastChange"):
        add(metadata, tag, datetime.now(UTC).isoformat(timespec="seconds"))
    sheet = add(root, "Page", imageFilename=file_name(page.source), imageWidth=page.width, imageHeight=page.height)
    if page.turn:
        sheet.set("orientation", str(clockwise_turn(page)))
    if blocks := list(blocks_of(page)):
        order = add(add(sheet, "ReadingOrder"), "OrderedGroup", id="order")
        for index, (box, lines) in enumerate(blocks):
            key = f"region_{index + 1}"
            add(order, "RegionRefIndexed", index=index, regionRef=key)
            _add_region(sheet, page, key, box, lines)
    indent(root)
    out.write(XML_DECLARATION + serialised(root))


def _add_region(sheet: Element, page: Page, key: str, box: Box, lines: list[Line]) -> None:
    region = _add_shape(sheet, "TextRegion", key, box.corners)
    for line_number, line in enumerate(lines, 1):
        line_key = f"{key}_line_{line_number}"
        element = _add_shape(region, "TextLine", line_key, line.polygon or line.box.corners)
        add(element, "Baseline", points=_points(page.baseline_of(line)))
        for number, (word, outline) in enumerate(zip(line.words, word_outlines(page, line), strict=True), 1):
            _add_reading(_add_shape(element, "Word", f"{line_key}_word_{number}", outline), word)
        _add_reading(element, line)
    add(add(region, "TextEquiv"), "Unicode", "\n".join(line.text for line in lines))


def _add_shape(parent: Element, tag: str, key: str, outline: Iterable[Point]) -> Element:
    element = add(parent, tag, id=key)
    add(element, "Coords", points=_points(outline))
    return element


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{max(0, x)},{max(0, y)}" for x, y in points)  # the schema has no negative ones


def _add_reading(parent: Element, item: Line | Word) -> None:
    add(add(parent, "TextEquiv", conf=round(item.confidence, 4)), "Unicode", item.text)
