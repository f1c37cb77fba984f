"""Brings a page to the state in which its lines are sought."""

import cv2

from hwr import InputError, Region
from hwr_imaging.layout.pieces import SMALLEST_SIZE, Ink, mask_of, stroke_width
from hwr_imaging.layout.rules import Divider, without_rules
from hwr_imaging.layout.skew import levelled, skew_of
from hwr_imaging.rasters import halved

LARGEST_SIZE, THICKEST_STROKE = 64, 6
"""Pixels. A page with taller and thicker letters is halved, and still has more detail than a reader takes."""
MOST_PIECES = 60_000
"""Five times as many as a page of close print has."""
MOST_INK = 6_000_000
"""Inked pixels. It bounds the memory that one page takes."""


def prepared(page: Region) -> tuple[Region, Ink, list[Divider]]:
    """The page no larger than it need be, level and without rules; its ink; and the uprights of its frames."""
    while cv2.countNonZero(mask_of(page.image)) > MOST_INK:
        page = page.resized(halved(page.image))
    ink = Ink.of(mask_of(page.image))
    if len(ink.pieces.area) > MOST_PIECES and ink.size() < SMALLEST_SIZE:
        raise InputError(f"the image has over {MOST_PIECES:,} specks, and no writing stands out from them")
    size, measured = ink.size(), page
    if not size:
        return page, ink, []
    stroke = stroke_width(mask_of(page.image))
    angle = skew_of(ink, min(size, 12 * stroke))  # words that rules join are one tall piece
    while size >= LARGEST_SIZE and stroke >= THICKEST_STROKE:
        page, size, stroke = page.resized(halved(page.image)), size / 2, stroke / 2
    if angle:
        page = levelled(page, angle)
    dividers: list[Divider] = []
    if unruled := without_rules(~page.image, mask_of(page.image)):
        page, dividers = page.replace(image=~unruled[0]), unruled[1]
    return page, ink if page is measured else Ink.of(mask_of(page.image)), dividers
