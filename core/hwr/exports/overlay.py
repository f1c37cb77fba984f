"""The source picture with each word outlined in the colour of its confidence."""

from collections.abc import Sequence
from typing import BinaryIO

from PIL import ImageDraw

from hwr.exports.geometry import word_outlines
from hwr.hooks.formats import Context
from hwr.results import DOUBTFUL, Page, Point

# Okabe and Ito's colours, which stay distinct for the colour-blind.
_SURE, _UNSURE, _LIKELY_WRONG = (0, 114, 178), (230, 159, 0), (213, 60, 0)
_EVEN_ODDS = 0.5
_TINT_OPACITY = 48
_PIXELS_PER_STROKE = 700  # an outline is as visible on a large picture as on a small one


def write_overlay(page: Page, out: BinaryIO, context: Context) -> None:
    picture = context.scan(page).picture().convert("RGB")
    draw = ImageDraw.Draw(picture, "RGBA")
    stroke = 1 + max(picture.size) // _PIXELS_PER_STROKE

    def mark(corners: Sequence[Point], confidence: float, opacity: int) -> None:
        colour = _SURE if confidence >= DOUBTFUL else _UNSURE if confidence >= _EVEN_ODDS else _LIKELY_WRONG
        draw.polygon(corners, fill=(*colour, opacity))
        draw.line([*corners, *corners[:2]], fill=colour, width=stroke, joint="curve")

    for field in page.fields:
        if field.box.area:
            mark(field.box.corners, 0 if field.problem else field.confidence, opacity=0)
    for line in page.lines:
        for word, outline in zip(line.words, word_outlines(page, line), strict=True):
            mark(outline, word.confidence, _TINT_OPACITY)
    picture.save(out, "PNG", compress_level=1)
