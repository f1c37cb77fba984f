"""hOCR 1.2, nested as Tesseract nests it."""

from collections.abc import Iterable
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.markup import VERSION, XML_DECLARATION, add, blocks_of, clockwise_turn, serialised
from hwr.formats import Context
from hwr.results import Box, Line, Page

_OPENING = f"""<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
  <title>hwr</title>
  <meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
  <meta name="ocr-system" content="hwr {VERSION}"/>
  <meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_lang ocrp_wconf"/>
</head>
<body>
"""


def write_hocr(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    out.write(XML_DECLARATION + _OPENING.encode())
    for index, page in enumerate(pages):
        # An HTML parser would not close `<div/>`.
        out.write(serialised(_page(page, index, context.language), short_empty_elements=False))
    out.write(b"</body>\n</html>\n")


def _page(page: Page, index: int, language: str) -> Element:
    name = page.source.replace('"', '\\"')
    title = f'image "{name}"; {_bbox(Box(0, 0, page.width, page.height))}; ppageno {index}'
    root = add(None, "div", class_="ocr_page", id=f"page_{index + 1}", title=title)
    angle = f"; textangle {clockwise_turn(page) % 360}" if page.turn else ""
    spans = []
    for block_number, (box, lines) in enumerate(blocks_of(page), 1):
        key = f"{index + 1}_{block_number}"
        area = add(root, "div", class_="ocr_carea", id=f"block_{key}", title=_bbox(box))
        paragraph = add(area, "p", class_="ocr_par", id=f"par_{key}", lang=language, title=_bbox(box))
        for number, line in enumerate(lines, 1):
            span = add(paragraph, "span", class_="ocr_line", id=f"line_{key}_{number}", title=_bbox(line.box) + angle)
            spans.append((span, line, f"{key}_{number}"))
    indent(root)
    for span, line, key in spans:  # after indenting, which would put space between joined words
        _add_words(span, line, key)
    return root


def _add_words(span: Element, line: Line, key: str) -> None:
    for number, word in enumerate(line.words, 1):
        if len(span) and not word.joined:
            span[-1].tail = " "
        title = f"{_bbox(word.box)}; x_wconf {round(100 * word.confidence)}"
        add(span, "span", word.text, class_="ocrx_word", id=f"word_{key}_{number}", title=title)


def _bbox(box: Box) -> str:
    return "bbox {} {} {} {}".format(*box)
