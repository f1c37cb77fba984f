"""ALTO 4.4."""

from collections.abc import Iterable, Mapping
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.markup import (
    VERSION,
    XML_DECLARATION,
    Block,
    add,
    blocks_of,
    clockwise_turn,
    file_name,
    language_of,
    serialised,
)
from hwr.exports.scratch import assembled
from hwr.hooks.formats import Context
from hwr.results import Box, Line, Page, Point

_OPENING = b"""<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" SCHEMAVERSION="4.4"
      xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
      xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-4.xsd">
"""


def write_alto(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    # The description comes first and names every source, so the layout waits on disk.
    first_pages: dict[str, str] = {}
    with assembled(out) as path, path.open("wb") as layout:
        for number, page in enumerate(pages, 1):
            first_pages.setdefault(page.source, f"page_{number}")
            layout.write(serialised(_page(page, f"page_{number}", context)))
        if first_pages:  # the schema has no document without a page
            layout.write(b"</Layout>\n</alto>\n")
            layout.flush()
            out.write(XML_DECLARATION + _OPENING + serialised(_description(first_pages)) + b"<Layout>\n")


def _description(first_pages: Mapping[str, str]) -> Element:
    root = add(None, "Description")
    add(root, "MeasurementUnit", "pixel")
    images = add(root, "sourceImageInformation")
    for source, key in first_pages.items():
        if len(first_pages) == 1:
            add(images, "fileName", file_name(source))
        else:
            add(images, "fileIdentifier", source, fileIdentifierLocation=key)
    software = add(add(root, "Processing", ID="recognition"), "processingSoftware")
    add(software, "softwareName", "hwr")
    add(software, "softwareVersion", VERSION)
    indent(root)
    return root


def _page(page: Page, key: str, context: Context) -> Element:
    root = add(None, "Page", ID=key, PHYSICAL_IMG_NR=page.page, WIDTH=page.width, HEIGHT=page.height)
    root.set("LANG", language_of(page, context))
    if page.turn:
        root.set("ROTATION", str(clockwise_turn(page) % 360))
    space = add(root, "PrintSpace", **_position(Box(0, 0, page.width, page.height)))

    def add_text(parent: Element, key: str, block: Block) -> None:
        element = add(parent, "TextBlock", ID=key, **_position(block.box))
        for number, line in enumerate(block.lines, 1):
            _add_line(element, page, line, f"{key}_line_{number}", line.language or context.language)

    for number, block in enumerate(blocks_of(page), 1):
        if not block.table:
            add_text(space, f"{key}_block_{number}", block)
            continue
        table = add(space, "ComposedBlock", ID=f"{key}_block_{number}", TYPE="table", **_position(block.box))
        for cell, inside in block.cells:
            add_text(table, f"{key}_block_{number}_row_{cell.row}_column_{cell.column}", inside)
    indent(root)
    return root


def _add_line(block: Element, page: Page, line: Line, key: str, language: str) -> None:
    element = add(block, "TextLine", ID=key, **_position(line.box), BASELINE=_points(page.foot_of(line)))
    element.attrib |= {"LANG": language} | ({"BASEDIRECTION": "rtl"} if line.rtl else {})
    add(add(element, "Shape"), "Polygon", POINTS=_points(line.polygon or line.box.corners))
    for index, word in enumerate(line.words):
        if index and not word.joined:
            add(element, "SP")
        string = add(element, "String", CONTENT=word.text, WC=round(word.confidence, 4), **_position(word.box))
        for alternative in word.alternatives:
            add(string, "ALTERNATIVE", alternative)


def _points(points: Iterable[Point]) -> str:
    """The schema also allows commas, but eScriptorium does not."""
    return " ".join(f"{x} {y}" for x, y in points)


def _position(box: Box) -> dict[str, int]:
    return {"HPOS": box.left, "VPOS": box.top, "WIDTH": box.width, "HEIGHT": box.height}
