"""hOCR 1.2, nested as Tesseract nests it."""

from collections.abc import Iterable
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.markup import (
    VERSION,
    XML_DECLARATION,
    Block,
    add,
    blocks_of,
    clockwise_turn,
    language_of,
    numbered,
    serialised,
)
from hwr.hooks.formats import Context
from hwr.results import Box, Line, Page

_CAPABILITIES = "ocr_page ocr_carea ocr_table ocr_par ocr_line ocrx_word ocrp_dir ocrp_lang ocrp_poly ocrp_wconf"
_OPENING = f"""<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
  <title>hwr</title>
  <meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
  <meta name="ocr-system" content="hwr {VERSION}"/>
  <meta name="ocr-capabilities" content="{_CAPABILITIES}"/>
</head>
<body>
"""


def write_hocr(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    out.write(XML_DECLARATION + _OPENING.encode())
    for number, page in numbered(pages):
        # An HTML parser would not close `<div/>`.
        out.write(serialised(_page(page, number - 1, context), short_empty_elements=False))
    out.write(b"</body>\n</html>\n")


def _page(page: Page, index: int, context: Context) -> Element:
    name = page.source.replace('"', '\\"')
    title = f'image "{name}"; {_bbox(Box(0, 0, page.width, page.height))}; ppageno {index}'
    root = add(None, "div", class_="ocr_page", id=f"page_{index + 1}", title=title)
    spans, language = [], language_of(page, context)

    def add_paragraph(parent: Element, key: str, block: Block) -> None:
        paragraph = add(parent, "p", class_="ocr_par", id=f"par_{key}", lang=language, title=_bbox(block.box))
        for number, line in enumerate(block.lines, 1):
            span = add(paragraph, "span", class_="ocr_line", id=f"line_{key}_{number}", title=_shape(page, line))
            span.attrib |= {"lang": line.language or context.language} | ({"dir": "rtl"} if line.rtl else {})
            spans.append((span, line, f"{key}_{number}"))

    for number, block in enumerate(blocks_of(page), 1):
        key = f"{index + 1}_{number}"
        if not block.table:
            add_paragraph(add(root, "div", class_="ocr_carea", id=f"block_{key}", title=_bbox(block.box)), key, block)
            continue
        table = add(root, "table", class_="ocr_table", id=f"block_{key}", title=_bbox(block.box))
        rows = [add(table, "tr") for _ in range(block.table.rows)]
        for cell, inside in block.cells:
            place = add(rows[cell.row], "td", rowspan=cell.row_span, colspan=cell.column_span, title=_bbox(cell.box))
            if inside.lines:
                add_paragraph(place, f"{key}_{cell.row}_{cell.column}", inside)
    indent(root)
    for span, line, key in spans:  # after indenting, which would put space between joined words
        _add_words(span, line, key)
    return root


def _shape(page: Page, line: Line) -> str:
    """hOCR's baseline is a function of x, so a line that is nearer to vertical has none."""
    properties = [_bbox(line.box), "poly " + " ".join(f"{x} {y}" for x, y in line.polygon or line.box.corners)]
    (left, first), *_, (right, last) = page.foot_of(line)
    if abs(right - left) > abs(last - first):
        slope = (last - first) / (right - left)
        offset = first + slope * (line.box.left - left) - line.box.bottom
        properties.append(f"baseline {round(slope, 4) + 0:g} {round(offset)}")
    if page.turn:
        properties.append(f"textangle {clockwise_turn(page) % 360}")
    return "; ".join(properties)


def _add_words(span: Element, line: Line, key: str) -> None:
    for number, word in enumerate(line.words, 1):
        if len(span) and not word.joined:
            span[-1].tail = " "
        title = f"{_bbox(word.box)}; x_wconf {round(100 * word.confidence)}"
        add(span, "span", word.text, class_="ocrx_word", id=f"word_{key}_{number}", title=title)


def _bbox(box: Box) -> str:
    return "bbox {} {} {} {}".format(*box)
