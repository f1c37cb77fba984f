"""The lines of a page, or the one line, word or letter that an image holds."""

from typing import ClassVar

import cv2

from hwr import Region, Segmenter
from hwr_imaging.layout.bands import bands_of
from hwr_imaging.layout.blocks import blocks_of
from hwr_imaging.layout.cropping import cut_out, is_one_among_neighbours
from hwr_imaging.layout.finding import Found, is_trace, lines_of, title_of
from hwr_imaging.layout.glance import HIGHEST_CROP, is_one_line
from hwr_imaging.layout.pale import with_pale_writing
from hwr_imaging.layout.pieces import Ink, mask_of
from hwr_imaging.layout.preparing import prepared

MARGIN = 8
"""Pixels kept around the ink, for the pale edges of its strokes."""


class Lines(Segmenter):
    """Finds the lines of a flattened page in reading order, level and without its rules, frames and dust."""

    tunable: ClassVar[frozenset[str]] = frozenset({"accents"})

    accents: bool = False
    """The script has accents, which may stand high over its letters, and nothing but dots under them."""

    def segment(self, region: Region) -> list[Region]:
        mask = mask_of(region.image)
        left, top, width, height = box = cv2.boundingRect(mask)
        if not width:
            return []
        may_be_line = region.level == "auto"
        is_line = may_be_line and is_one_line(mask, box)
        has_room = not is_line or len(mask) > max(HIGHEST_CROP, 2 * height)
        if has_room and (darkened := with_pale_writing(region.image)) is not None:
            region, mask = region.replace(image=darkened), mask_of(darkened)
            left, top, width, height = box = cv2.boundingRect(mask)
            is_line = may_be_line and is_one_line(mask, box)
        if is_line:
            return [region.replace(level="line")]

        written = (left - MARGIN, top - MARGIN, left + width + MARGIN, top + height + MARGIN)
        page, ink, dividers = prepared(region.crop(written, level="line"))
        size = ink.size()
        if not size:
            return []
        blocks = []
        for block in blocks_of(ink.where(~ink.pieces.leaders(size)[ink.piece]), size, dividers):
            found = self._lines_of(block, size, is_framed=bool(dividers))
            if lines := [line for line in found if not is_trace(line, page.image)]:
                blocks.append(lines)
        every = [line for lines in blocks for line in lines]
        if may_be_line and len(every) > 1 and is_one_among_neighbours(every, page, region):
            return [region.replace(level="line")]
        inked = mask_of(page.image)
        return [
            cut_out(page, inked, line).replace(block=number)
            for number, lines in enumerate(blocks, region.block)
            for line in lines
        ]

    def _lines_of(self, block: Ink, size: float, is_framed: bool) -> list[Found]:
        if is_framed and (title := title_of(block, size)):
            return [title]
        return [line for band in bands_of(block, size) for line in lines_of(band, self.accents)]
