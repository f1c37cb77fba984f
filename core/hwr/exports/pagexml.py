"""PAGE 2019."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import BinaryIO
from xml.etree.ElementTree import Element, indent

from hwr.exports.geometry import word_outlines
from hwr.exports.markup import VERSION, XML_DECLARATION, add, blocks_of, clockwise_turn, file_name, serialised
from hwr.hooks.formats import Context
from hwr.results import Line, Page, Point, Word

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"

# PAGE takes a language's English name, and not its tag.
_NAMES = """af Afrikaans am Amharic ar Arabic as Assamese az Azerbaijani be Belarusian bg Bulgarian bn Bengali
bo Tibetan ca Catalan cs Czech cy Welsh da Danish de German dv Divehi dz Dzongkha el Greek en English es Spanish
et Estonian eu Basque fa Persian fi Finnish fr French ga Irish gu Gujarati ha Hausa he Hebrew hi Hindi hr Croatian
hu Hungarian hy Armenian id Indonesian is Icelandic it Italian ja Japanese jv Javanese ka Georgian kk Kazakh km Khmer
kn Kannada ko Korean ku Kurdish la Latin lo Lao lt Lithuanian lv Latvian mk Macedonian ml Malayalam mn Mongolian
mr Marathi ms Malay my Burmese ne Nepali nl Dutch no Norwegian or Oriya pa Panjabi pl Polish ps Pashto pt Portuguese
ro Romanian ru Russian sa Sanskrit sd Sindhi si Sinhala sk Slovak sl Slovene sq Albanian sr Serbian sv Swedish
sw Swahili ta Tamil te Telugu th Thai ti Tigrinya tl Tagalog tr Turkish ug Uighur uk Ukrainian ur Urdu uz Uzbek
vi Vietnamese yi Yiddish yo Yoruba zh Chinese"""
_LANGUAGES = dict(re.findall(r"(\w+) (\w+)", _NAMES))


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
        for index, block in enumerate(blocks):
            key = f"region_{index + 1}"
            add(order, "RegionRefIndexed", index=index, regionRef=key)
            if not block.table:
                _add_lines(_add_shape(sheet, "TextRegion", key, block.box.corners), page, block.lines, context)
                continue
            table = _add_shape(sheet, "TableRegion", key, block.box.corners)
            table.attrib |= {"rows": str(block.table.rows), "columns": str(block.table.columns)}
            for cell, inside in block.cells:
                region = _add_shape(table, "TextRegion", f"{key}_cell_{cell.row}_{cell.column}", inside.box.corners)
                spans = {"rowSpan": cell.row_span, "colSpan": cell.column_span}
                add(add(region, "Roles"), "TableCellRole", rowIndex=cell.row, columnIndex=cell.column, **spans)
                _add_lines(region, page, inside.lines, context)
    indent(root)
    out.write(XML_DECLARATION + serialised(root))


def _add_lines(region: Element, page: Page, lines: list[Line], context: Context) -> None:
    for line_number, line in enumerate(lines, 1):
        line_key = f"{region.get('id')}_line_{line_number}"
        element = _add_shape(region, "TextLine", line_key, line.polygon or line.box.corners)
        if (language := line.language or context.language) != "und":
            name = _LANGUAGES.get(language.partition("-")[0], "other")
            element.attrib |= {"primaryLanguage": name, "custom": f"language {{type:{language};}}"}
        if line.rtl:
            element.set("readingDirection", "right-to-left")
        add(element, "Baseline", points=_points(page.foot_of(line)))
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
