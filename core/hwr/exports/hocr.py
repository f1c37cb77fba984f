"""hOCR 1.2, nested as Tesseract nests it."""

from collections.abc import Iterable
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.markup import VERSION, XML_DECLARATION, add, blocks_of, clockwise_turn, numbered, serialised
from hwr.formats import Context
from hwr.results import Box, Line, Page

_OPENING = f"""<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
  <title>hwr</title>
  <meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
  <meta name="ocr-system" content="hwr {VERSION}"/>
  <meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_lang ocrp_poly ocrp_wconf"/>
</head>
<body>
"""


def write_hocr(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    out.write(XML_DECLARATION + _OPENING.encode())
    for number, page in numbered(pages):
        # An HTML parser would not close `<div/>`.
        out.write(serialised(_page(page, number - 1, context.language), short_empty_elements=False))
    out.write(b"</body>\n</html>\n")


def _page(page: Page, index: int, language: str) -> Element:
    name = page.source.replace('"', '\\"')
    title = f'image "{name}"; {_bbox(Box(0, 0, page.width, page.height))}; ppageno {index}'
    root = add(None, "div", class_="ocr_page", id=f"page_{index + 1}", title=title)
    spans = []
    for block_number, (box, lines) in enumerate(blocks_of(page), 1):
        key = f"{index + 1}_{block_number}"
        area = add(root, "div", class_="ocr_carea", id=f"block_{key}", title=_bbox(box))
        paragraph = add(area, "p", class_="ocr_par", id=f"par_{key}", lang=language, title=_bbox(box))
        for number, line in enumerate(lines, 1):
            span = add(paragraph, "span", class_="ocr_line", id=f"line_{key}_{number}", title=_shape(page, line))
            spans.append((span, line, f"{key}_{number}"))
    indent(root)
    for span, line, key in spans:  # after indenting, which would put space between joined words
        _add_words(span, line, key)
    return root


def _shape(page: Page, line: Line) -> str:
    """hOCR's baseline is a function of x, so a line that is nearer to vertical has none."""
    properties = [_bbox(line.box), "poly " + " ".join(f"{x} {y}" for x, y in line.polygon or line.box.corners)]
    (left, first), *_, (right, last) = page.baseline_of(line)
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
