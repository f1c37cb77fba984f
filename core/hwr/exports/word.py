"""A Word document, with the doubtful words highlighted and the fonts of its scripts inside it."""

import unicodedata
import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import BytesIO
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

import docx
from docx.enum.section import WD_ORIENTATION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.oxml.table import CT_Tbl
from docx.section import Section
from docx.shared import Emu, Mm, Pt
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph as WordParagraph

from hwr import fonts
from hwr.exports.documents import Document, Grid
from hwr.exports.markup import VERSION, legal_text
from hwr.exports.paragraphs import Paragraph
from hwr.hooks.formats import Context
from hwr.results import DOUBTFUL, Page
from hwr.text.readings import UNREADABLE

_PAPER, _MARGIN, _INDENT = (Mm(210), Mm(297)), Mm(20), Mm(10)
_STYLES = {"Normal": (11, 0, 5), "Heading 1": (13, 10, 6), "Heading 2": (11, 8, 4), "Table Text": (10, 1, 1)}
"""In points: each one's size, and the space above and below it."""
# In a right-to-left paragraph, Word's left is the side where lines start.
_ALIGNMENTS = {"center": WD_ALIGN_PARAGRAPH.CENTER, "end": WD_ALIGN_PARAGRAPH.RIGHT}
_EMBEDDED_FONT = "application/vnd.openxmlformats-officedocument.obfuscatedFont"


class _Look(NamedTuple):
    language: str
    face: fonts.Face | None
    rtl: bool
    doubtful: bool = False


def write_docx(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    writer = _Writer(context.language)
    for page in pages:
        writer.add(page)
    writer.finished().save(archive := BytesIO())  # `out` may be a pipe
    out.write(archive.getvalue())


class _Writer:
    def __init__(self, language: str) -> None:
        self._language = language
        self._file: Any = docx.Document()
        self._faces = [fonts.face_of(path) for path in fonts.installed().values()]
        self._used: dict[fonts.Face, None] = {}
        self._is_empty = True
        self._page: Document
        # python-docx looks through the whole body to add to its end, so all goes before this last paragraph.
        self._end = self._file.add_paragraph()
        self._styles = _set_styles(self._file)

    def add(self, page: Page) -> None:
        self._page = Document(page)
        if not self._is_empty:  # each page is a section, which its last paragraph describes
            self._end._p.set_sectPr(self._file.element.body[-1].clone())
            self._end._p.addnext(end := OxmlElement("w:p"))
            self._end = WordParagraph(end, self._file)
        self._is_empty = False
        width = self._set_paper(is_wide=(page.width > page.height) != bool(page.turn % 180))
        for part in self._page.parts():
            if isinstance(part, Grid):
                self._add_grid(part, width)
            else:
                style = f"Heading {part.heading}" if part.heading else "Normal"
                self._fill(self._end.insert_paragraph_before(), part, style)

    def finished(self) -> Any:
        _embed(self._file, list(self._used))
        properties = self._file.core_properties
        properties.author, properties.comments = "", f"Read by hwr {VERSION}"
        properties.created = properties.modified = datetime.now(UTC)
        return self._file

    def _set_paper(self, is_wide: bool) -> int:
        """Returns the width between the margins."""
        section = Section(self._file.element.body[-1], self._file.part)
        section.orientation = WD_ORIENTATION.LANDSCAPE if is_wide else WD_ORIENTATION.PORTRAIT
        section.page_width, section.page_height = width, _ = _PAPER[::-1] if is_wide else _PAPER
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
        return width - 2 * _MARGIN

    def _add_grid(self, grid: Grid, width: int) -> None:
        rows, widths = max(c.row + c.row_span for c, _ in grid.cells), [Emu(round(width * w)) for w in grid.widths]
        table: Any = Table(CT_Tbl.new_tbl(rows, len(widths), Emu(width)), self._file)
        self._end._p.addprevious(table._tbl)
        self._end.insert_paragraph_before().paragraph_format.space_after = 0  # Word would join two tables that touch
        table._tbl.tblStyle_val = self._styles["Table Grid"] if grid.is_table else None
        table.autofit, table._tbl.bidiVisual_val = False, grid.rtl or None
        for column, each in zip(table.columns, widths, strict=True):
            column.width = each
        for row in table._tbl.tr_lst[: grid.header]:
            _add(row.get_or_add_trPr(), "w:tblHeader")
        places = [list(row.tc_lst) for row in table._tbl.tr_lst]
        for cell, paragraphs in grid.cells:
            columns = slice(cell.column, cell.column + cell.column_span)
            for number, row in enumerate(places[cell.row : cell.row + cell.row_span]):
                first, *covered = row[columns]
                first.width, first.grid_span = Emu(sum(widths[columns])), cell.column_span
                first.vMerge = None if cell.row_span == 1 else "continue" if number else "restart"
                first.p_lst[0].style = self._styles["Table Text"]
                for other in covered:
                    other.getparent().remove(other)
            place = _Cell(places[cell.row][cell.column], table)
            for number, paragraph in enumerate(paragraphs):
                target = place.add_paragraph() if number else place.paragraphs[0]
                self._fill(target, paragraph, "Table Text", bold=cell.row < grid.header)

    def _fill(self, target: WordParagraph, paragraph: Paragraph, style: str, bold: bool = False) -> None:
        target._p.style = self._styles[style]
        rtl = paragraph.rows[0][0].rtl
        if rtl:
            _add(target._p.get_or_add_pPr(), "w:bidi")
        is_against_page = rtl != self._page.rtl and paragraph.align != "center"
        if not is_against_page and paragraph.align in _ALIGNMENTS:
            target.alignment = _ALIGNMENTS[paragraph.align]
        if paragraph.indented:
            target.paragraph_format.first_line_indent = _INDENT
        pieces: list[tuple[str, _Look]] = []
        for row in paragraph.rows:
            for number, (space, word, line) in enumerate(self._page.words(row)):
                look = _Look(line.language or self._language, self._face(word.text), _is_rtl(word.text, line.rtl))
                if pieces and not number:
                    pieces.append(("\n", look))
                if space:  # it runs as its line does, unless both its neighbours run the other way
                    pieces.append((space, look._replace(rtl=look.rtl if look.rtl == pieces[-1][1].rtl else line.rtl)))
                pieces.append((legal_text(word.text), look._replace(doubtful=word.confidence < DOUBTFUL)))
        for look, run in groupby(pieces, lambda piece: piece[1]):
            self._add_run(target, "".join(text for text, _ in run), look, bold)

    def _add_run(self, target: WordParagraph, text: str, look: _Look, bold: bool) -> None:
        run = target.add_run(text)
        properties = run._r.get_or_add_rPr()
        if look.face:
            self._used[look.face] = None
            _add(properties, "w:rFonts", **dict.fromkeys(("ascii", "hAnsi", "cs"), look.face.family))
        if bold:
            run.font.bold = run.font.cs_bold = True
        if look.doubtful:
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        if look.rtl:
            run.font.rtl = True
        if look.language != "und":
            _add(properties, "w:lang", val=look.language, bidi=look.language)

    def _face(self, text: str) -> fonts.Face | None:
        """The first that has all its letters and digits. With none, Word chooses."""
        letters = set(filter(str.isalnum, text)) or set(text) - {UNREADABLE}
        return next((face for face in self._faces if letters <= face.characters), None)


def _is_rtl(word: str, in_rtl_line: bool) -> bool:
    """Signs and numbers go with their line."""
    classes = set(map(unicodedata.bidirectional, word))
    return bool(classes & {"R", "AL"}) or (in_rtl_line and "L" not in classes)


def _set_styles(file: Any) -> dict[str, str]:
    """Returns their IDs by their names."""
    file.styles.add_style("Table Text", WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    for name, (size, above, below) in _STYLES.items():
        style = file.styles[name]
        style.element.get_or_add_rPr().clear()
        style.font.size, style.font.bold = Pt(size), name.startswith("Heading") or None
        _add(style.element.rPr, "w:szCs", val=str(round(2 * size)))  # for the scripts that Word calls complex
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(above), Pt(below), 1
    return {name: file.styles[name].style_id for name in (*_STYLES, "Table Grid")}


def _embed(file: Any, faces: Sequence[fonts.Face]) -> None:
    """As ECMA-376 part 1, 17.8.1 has it: a font's first 32 bytes are masked with its key, read backwards."""
    listing = file.part.part_related_by(RELATIONSHIP_TYPE.FONT_TABLE)
    root = parse_xml(listing.blob)
    for number, face in enumerate(faces, 1):
        key, content = uuid.uuid5(uuid.NAMESPACE_OID, face.family), face.path.read_bytes()
        masked = bytes(byte ^ mask for byte, mask in zip(content, 2 * key.bytes[::-1], strict=False)) + content[32:]
        part = Part(PackURI(f"/word/fonts/font{number}.odttf"), _EMBEDDED_FONT, masked, file.part.package)
        embedded = _add(_add(root, "w:font", name=face.family), "w:embedRegular", fontKey=f"{{{key}}}".upper())
        embedded.set(qn("r:id"), listing.relate_to(part, RELATIONSHIP_TYPE.FONT))
    listing._blob = serialize_part_xml(root)
    file.settings.element.find(qn("w:zoom")).addnext(OxmlElement("w:embedTrueTypeFonts"))


def _add(parent: Any, tag: str, **attributes: str) -> Any:
    parent.append(element := OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()}))
    return element
