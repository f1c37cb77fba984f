"""Invisible text for a PDF page, laid out so that extractors give back exactly the lines that were read."""

import zlib
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from statistics import median
from unicodedata import bidirectional

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Matrix, Name, Object, Pdf

from hwr.errors import OutputError
from hwr.exports.geometry import frame_of, span_of, squared
from hwr.exports.markup import legal_text
from hwr.results import Line, Page, Word
from hwr.text.direction import as_shown, runs_of

_FONT_NAME = "HwrGlyphless"
_EM, _ADVANCE, _ASCENT, _DESCENT = 1000, 500, 800, -200

# Extractors infer spaces from gaps, break lines at wide ones, reorder separate strings, and drop a character that sits
# on its twin. So a line is one string of abutting characters, stretched over their words by having a code for each of
# a few widths. Widths are in ems.
_SPACE = 0.5
_CROWDED = 0.35  # the least mean width of a line's characters
_WIDTHS = [2 ** (step / 2) for step in range(-6, 11)]
_MOST_CODES = 0xFFFF
_LEVEL = 0.6  # of its height: a line that rises less is set level, since Poppler breaks up sloping text

_RIGHT_TO_LEFT_MARK = "\u200f"
_LEFTWARD, _RIGHTWARD = ("R", "AL"), ("L", "EN", "AN", "CS", "ES", "ET")  # bidirectional classes, as Poppler sees them

_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class TextLayers:
    """Makes the text layers of one PDF. They share a font whose glyphs are blank, so it serves every script."""

    def __init__(self, pdf: Pdf, language: str) -> None:
        self._pdf, self._language = pdf, language
        self._codes: dict[tuple[str, float], int] = {}
        self._font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type0, Encoding=Name("/Identity-H")))

    def layer(self, page: Page, to_page: Matrix) -> Object:
        """A form XObject. `to_page` maps the unit square onto the source as it lies on the page."""
        width, height = page.width, page.height
        shown = [self._line(page, line) for line in page.lines if line.words]
        return self._pdf.make_stream(
            zlib.compress("\n".join(["BT 3 Tr", *shown, "ET"]).encode()),
            Filter=Name.FlateDecode,
            Type=Name.XObject,
            Subtype=Name.Form,
            BBox=[0, 0, width, height],
            Matrix=(Matrix().scaled(1 / width, 1 / height) @ to_page).as_array(),
            Resources=Dictionary(Font=Dictionary(Text=self._font)),
        )

    def finish(self) -> None:
        """Complete the font, now that its characters are known."""
        entries = (f"<{code:04X}> <{text.encode('utf-16-be').hex()}>" for (text, _), code in self._codes.items())
        cmap = _CMAP.format("\n".join(f"1 beginbfchar {entry} endbfchar" for entry in entries))
        self._font.BaseFont = Name("/" + _FONT_NAME)
        self._font.ToUnicode = self._pdf.make_stream(cmap.encode())
        self._font.DescendantFonts = [_blank_glyphs(self._pdf, [round(ems * _EM) for _, ems in self._codes])]

    def _line(self, page: Page, line: Line) -> str:
        frame = frame_of(page, [line])
        spans = [span_of(word.box, frame) for word in line.words]
        height, square = median(span.height for span in spans), squared(frame)
        if abs((spans[-1].end - spans[0].start) * (frame.across / square.across).imag) < _LEVEL * height:
            frame, spans = square, [span_of(word.box, square) for word in line.words]
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        # Stacked letters take little width each, so the type is no larger than lets them all fit.
        size = max(0.1, min(height, (end - start) / len(line.text) / _CROWDED))
        baseline = median(span.middle for span in spans) + size * (_ASCENT + _DESCENT) / 2 / _EM
        origin = frame.in_picture(complex(start, baseline)) - 1j * page.height
        lefts = [(span.start - start) / size for span in spans]
        characters = list(_stretched(*_from_left(line, lefts), (end - start) / size))
        codes = [self._code(*entry) for entry in characters]
        has_marks = line.rtl and not frame.across.imag  # on a slope, a mark would take up some width
        for place in _turns([character for character, _ in characters]) if has_marks else ():
            codes[place] = f"> Tj 0 Tz <{self._code(_RIGHT_TO_LEFT_MARK, _SPACE)}> Tj 100 Tz <{codes[place]}"
        matrix = " ".join(f"{z.real:.4f} {-z.imag:.4f}" for z in (frame.across, -frame.down, origin))  # y runs up
        language = (line.language or self._language).encode().hex()
        return f"/Span <</Lang <{language}>>> BDC /Text {size:.2f} Tf {matrix} Tm <{''.join(codes)}> Tj EMC"

    def _code(self, character: str, width: float) -> str:
        code = self._codes.setdefault((character, width), len(self._codes) + 1)
        if code > _MOST_CODES:
            raise OutputError("too many different characters for one PDF's text layer; split the document")
        return f"{code:04X}"


def _from_left(line: Line, lefts: list[float]) -> tuple[Sequence[Word], list[float]]:
    """Its words and their places. Extractors expect characters as they stand on the page, and reorder them."""
    if not line.rtl:
        return line.words, lefts
    spaced = sorted(left for left, word in zip(lefts, line.words, strict=True) if not word.joined)
    texts = _marks_first(as_shown(line.text)).split(" ", len(spaced) - 1)
    return [Word(text, 1, line.box) for text in texts], spaced[: len(texts)]


def _marks_first(shown: str) -> str:
    """Extractors reverse right-to-left text by code points, so a letter's marks must stand before it."""
    clusters: list[str] = []
    for character in shown:
        if clusters and bidirectional(character) == "NSM" and bidirectional(clusters[-1][-1]) in _LEFTWARD:
            clusters[-1] = character + clusters[-1]
        else:
            clusters.append(character)
    return "".join(clusters)


def _turns(shown: Sequence[str]) -> Iterator[int]:
    """Where a number, a Latin word or a comma begins after a space, or after a sign that is no part of it.

    Poppler would put that on its wrong side, but for a mark there. The mark has no width, so PDFium skips it.
    """
    kinds, is_open, is_phrase = list(map(bidirectional, shown)), False, False
    starts = {run.places[0] for run in runs_of(shown) if not run.rtl}
    for place, kind in enumerate(kinds):
        if (place in starts or (kind in _RIGHTWARD and not is_open)) and place and kinds[place - 1] not in _LEFTWARD:
            yield place
        is_phrase = kind == "L" or (is_phrase and kind not in _LEFTWARD)
        is_open = is_phrase or kind in _RIGHTWARD


def _stretched(words: Sequence[Word], lefts: list[float], length: float) -> Iterator[tuple[str, float]]:
    """Each character and its width, so that words start near their `lefts` and the line stays within `length`."""
    spaces = [0 if word.joined else _SPACE for word in words[1:]] + [0]
    ends = [length]
    for word, left, space in zip(words[:0:-1], lefts[:0:-1], spaces[-2::-1], strict=True):
        ends.append(min(left, ends[-1] - len(word.text) * _WIDTHS[0]) - space)
    reached = 0.0
    for word, end, space in zip(words, reversed(ends), spaces, strict=True):
        for done, character in enumerate(legal_text(word.text)):
            width = _WIDTHS[max(0, bisect(_WIDTHS, (end - reached) / (len(word.text) - done)) - 1)]
            yield character, width
            reached += width
        if space:
            yield " ", space
            reached += space


def _blank_glyphs(pdf: Pdf, widths: list[int]) -> Object:
    """`widths` are those of the codes from 1."""
    program = _font_program()
    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=Name("/" + _FONT_NAME),
        FontFile2=pdf.make_stream(program, Length1=len(program)),
        FontBBox=[0, _DESCENT, _ADVANCE, _ASCENT],
        Flags=0b100,  # symbolic
        Ascent=_ASCENT,
        Descent=_DESCENT,
        CapHeight=_ASCENT,
        ItalicAngle=0,
        StemV=80,
    )
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name("/" + _FONT_NAME),
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        CIDToGIDMap=pdf.make_stream(b"\0\1" * (len(widths) + 1)),
        FontDescriptor=pdf.make_indirect(descriptor),
        W=[1, widths],
    )
    return pdf.make_indirect(font)


@cache
def _font_program() -> bytes:
    """A TrueType font with one glyph: a diagonal of no area, which gives a selection its height."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, _DESCENT))
    pen.lineTo((_ADVANCE, _ASCENT))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "blank"], pen.glyph())
    builder = FontBuilder(_EM, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (_ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
    builder.setupNameTable({"familyName": _FONT_NAME, "styleName": "Regular"})
    builder.setupPost()
    builder.save(program := BytesIO())
    return program.getvalue()
