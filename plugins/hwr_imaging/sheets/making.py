"""Drawing sheets as a PDF."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from fpdf import FPDF
from PIL import Image

import hwr
from hwr import Typeface, fonts
from hwr_imaging.sheets import layout
from hwr_imaging.sheets.layout import Sheet

PIXELS_PER_MM = 24
PROMPT_CAPITAL = 3.2
"""Millimetres. It leaves room for two marks above."""
PROMPT_SPARE = 0.8
INSTRUCTIONS = (
    "Copy each printed character into the box below it.\n"
    "Use a dark pen, and keep clear of the lines.\n"
    "Leave a box empty to skip it. Fill it in solid to cancel it.\n"
    "Scan or photograph the whole page, with its four corner marks."
)


def draw_sheets(sheets: Sequence[Sheet], extra_fonts: Sequence[Path] = ()) -> bytes:
    """Each prompt is set in the first font that has it: of those given, then of the plugins'."""
    wanted = "".join(character for sheet in sheets for character in sheet.characters)
    faces = [_face(font, wanted) for font in (*extra_fonts, *fonts.installed().values())]
    pdf = FPDF(unit="mm", format=(layout.WIDTH, layout.HEIGHT))
    pdf.set_auto_page_break(False)
    pdf.set_title("hwr collection sheet")
    for number, sheet in enumerate(sheets, 1):
        pdf.add_page()
        _heading(pdf, f"Collection sheet {number} of {len(sheets)}")
        dictionary = cv2.aruco.getPredefinedDictionary(layout.MARKER_DICTIONARY)
        for marker, box in enumerate(layout.MARKERS):
            _squares(pdf, dictionary.generateImageMarker(marker, dictionary.markerSize + 2), box)
        _squares(pdf, _code(sheet.encode()), layout.CODE)
        prompts = {character: _prompt(character, faces) for character in sheet.characters}
        for place, label in enumerate(sheet.labels):
            _cell(pdf, layout.cell(place), prompts[label])
    return bytes(pdf.output())


def _face(font: Path, wanted: str) -> Typeface:
    """A font with no capitals is sized by the tallest of the wanted characters, which may be twice as high."""
    height = round(PROMPT_CAPITAL * PIXELS_PER_MM)
    face = Typeface(font, height=height)
    return face if face.covers("H") else Typeface(font, "".join(filter(face.covers, wanted)), 2 * height)


def _heading(pdf: FPDF, title: str) -> None:
    left = layout.MARKERS[0].right + 6
    pdf.set_font("Helvetica", "B", 14)
    pdf.text(left, 17, title)
    pdf.set_font("Helvetica", "", 9)
    pdf.set_xy(left - pdf.c_margin, 21)
    pdf.multi_cell(layout.CODE.left - left, 5, INSTRUCTIONS, align="L")
    pdf.text(left, 51, "Writer: " + "_" * 40)


def _code(text: str) -> hwr.Grey:
    options = cv2.QRCodeEncoder.Params()
    options.correction_level, options.mode = cv2.QRCodeEncoder_CORRECT_LEVEL_M, cv2.QRCodeEncoder_MODE_BYTE
    modules = cv2.QRCodeEncoder.create(options).encode(text)
    left, top, width, height = cv2.boundingRect(255 - modules)
    return modules[top : top + height, left : left + width]


def _squares(pdf: FPDF, modules: hwr.Grey, box: hwr.Box) -> None:
    """Enlarged beforehand, since viewers blur a picture of few pixels."""
    picture = Image.fromarray(np.kron(modules > 0, np.ones((16, 16), bool)))
    pdf.image(picture, box.left, box.top, box.width, box.height)


def _prompt(character: str, faces: Sequence[Typeface]) -> Image.Image:
    """As a picture, so that marks and stacks are shaped as they are for training."""
    face = next((face for face in faces if face.covers(character)), None)
    if not face:
        raise hwr.UsageError(f"no font has '{character}' (U+{ord(character[0]):04X}): give one that does with --font")
    return Image.fromarray(~face.stamp(character)[0].ink)


def _cell(pdf: FPDF, box: hwr.Box, prompt: Image.Image) -> None:
    width, height = (side / PIXELS_PER_MM for side in prompt.size)
    scale = min(1, (layout.PROMPT_HEIGHT - 2 * PROMPT_SPARE) / height, (box.width - 2 * PROMPT_SPARE) / width)
    width, height = width * scale, height * scale
    pdf.image(prompt, box.left + (box.width - width) / 2, box.top - PROMPT_SPARE - height, width, height)
    pdf.set_line_width(0.25)
    pdf.rect(box.left, box.top, box.width, box.height)
