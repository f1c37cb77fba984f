"""The source picture with each word boxed in the colour of its confidence."""

from typing import BinaryIO

from PIL import ImageDraw

from hwr.formats import Context
from hwr.results import DOUBTFUL, Box, Page

# Okabe and Ito's colours, which stay distinct for the colour-blind.
_SURE, _UNSURE, _LIKELY_WRONG = (0, 114, 178), (230, 159, 0), (213, 60, 0)
_EVEN_ODDS = 0.5
_TINT_OPACITY = 48
_PIXELS_PER_STROKE = 700  # an outline is as visible on a large picture as on a small one


def write_overlay(page: Page, out: BinaryIO, context: Context) -> None:
    picture = context.scan(page).picture().convert("RGB")
    draw = ImageDraw.Draw(picture, "RGBA")
    stroke = 1 + max(picture.size) // _PIXELS_PER_STROKE

    def mark(box: Box, confidence: float, opacity: int) -> None:
        colour = _SURE if confidence >= DOUBTFUL else _UNSURE if confidence >= _EVEN_ODDS else _LIKELY_WRONG
        if box.area:
            corners = (box.left, box.top, box.right - 1, box.bottom - 1)
            draw.rectangle(corners, fill=(*colour, opacity), outline=colour, width=stroke)

    for field in page.fields:
        mark(field.box, 0 if field.problem else field.confidence, opacity=0)
    for line in page.lines:
        for word in line.words:
            mark(word.box, word.confidence, _TINT_OPACITY)
    picture.save(out, "PNG", compress_level=1)
