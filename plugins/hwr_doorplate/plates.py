"""Plate location and character cutting, without a net."""

from typing import Annotated, ClassVar

import cv2
import numpy as np
from msgspec import Meta

import hwr
from hwr_doorplate.rows import Row, find_rows, rescaled

MOST_ENLARGEMENT = 2
SAME_ROW = 0.8
"""The share of the box around two rows of as many characters that both must cover to count as one."""
LINE_HEIGHT = 64
"""Pixels. Characters are cut from a line at this height, unless it would then be longer than `LONGEST_LINE`."""
LONGEST_LINE = 2048
LINE_LEVELS = 3


class Plates(hwr.Segmenter):
    """Finds rows of separate characters in a photo, of either polarity, and redraws each black on white.

    The photo is scaled to `size` pixels on its longer side, where characters must be 10 pixels high, and cut at
    `levels` shades of grey. The best `candidates` rows go on to be read; larger and cleaner ones score higher.
    """

    size: Annotated[int, Meta(ge=32, le=4096)] = 800
    levels: Annotated[int, Meta(ge=1, le=64)] = 11
    candidates: Annotated[int, Meta(ge=1)] = 16

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        photo = rescaled(region, min(MOST_ENLARGEMENT, self.size / max(region.image.shape)))
        kept: list[Row] = []
        for row in find_rows(photo.image, self.levels):
            if len(kept) < self.candidates and not any(_same(row, other) for other in kept):
                kept.append(row)
        return [photo.crop(row.box, image=row.drawn(row.members), score=row.score / kept[0].score) for row in kept]


class Characters(hwr.Segmenter):
    """Cuts the main row of a plate, of either polarity, into characters, and redraws each alone, black on white."""

    gives: ClassVar[hwr.Level] = "glyph"

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        height, width = region.image.shape
        plate = rescaled(region, min(LINE_HEIGHT / height, LONGEST_LINE / width))
        rows = find_rows(plate.image, LINE_LEVELS)
        return [_character(plate, rows[0], member) for member in rows[0].members] if rows else []


def _character(plate: hwr.Region, row: Row, member: int) -> hwr.Region:
    alone = plate.crop(row.box, image=row.drawn([member]))
    left, top, width, height = cv2.boundingRect((row.labels == member).astype(np.uint8))
    return alone.crop((left - 2, top - 2, left + width + 2, top + height + 2))


def _same(one: Row, other: Row) -> bool:
    shared = one.box.within(other.box).area / hwr.Box.around([one.box, other.box]).area
    return len(one.members) == len(other.members) and shared > SAME_ROW
