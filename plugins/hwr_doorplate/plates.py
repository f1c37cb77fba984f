"""Plate location and character cutting, without a net."""

from typing import Annotated, ClassVar

import cv2
import numpy as np
from msgspec import Meta

import hwr
from hwr_doorplate.rows import Row, find_rows, rescaled, rows_of
from hwr_doorplate.shapes import SAME_HEIGHT

MOST_ENLARGEMENT = 2
SAME_ROW = 0.8
"""The share of the box around two rows of as many characters that both must cover to count as one."""
PART = 0.3
"""What is left of a row's score where it is part of a longer row that scores at least this share of it."""
LINE_HEIGHT = 80
"""Pixels. Characters are cut from a line at this height, unless it would then be longer than `LONGEST_LINE`."""
LONGEST_LINE = 2048
LINE_LEVELS = 3
ROOM = 0.2
"""The white around a cut character, as a share of its size."""


class Plates(hwr.Segmenter):
    """Finds rows of separate characters in a photo, of either polarity, and redraws each black on white.

    The photo is scaled to `size` pixels on its longer side, where characters must be 10 pixels high, and cut at
    `levels` shades of grey. The best `candidates` rows go on to be read; larger and cleaner ones score higher.
    """

    size: Annotated[int, Meta(ge=32, le=4096)] = 800
    levels: Annotated[int, Meta(ge=1, le=64)] = 7
    candidates: Annotated[int, Meta(ge=1)] = 32

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        photo = rescaled(region, min(MOST_ENLARGEMENT, self.size / max(region.image.shape)))
        kept: list[Row] = []
        for row in find_rows(photo.image, self.levels):
            if len(kept) < self.candidates and not any(_same(row, other) for other in kept):
                kept.append(row)
        return [
            _on_paper(photo.crop(row.box, image=row.drawn(row.members)), 1).replace(score=_rank(row, kept))
            for row in kept
        ]


class Characters(hwr.Segmenter):
    """Cuts the main row of a plate, of either polarity, into characters, and redraws each alone, black on white."""

    gives: ClassVar[hwr.Level] = "glyph"

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        row = _only_row(region.image)
        if row is None:
            height, width = region.image.shape
            region = rescaled(region, min(LINE_HEIGHT / height, LONGEST_LINE / width))
            row = max(find_rows(region.image, LINE_LEVELS), key=_fullness, default=None)
        return [_character(region, row, member) for member in row.members] if row else []


def _only_row(image: hwr.Grey) -> Row | None:
    """The row of an image that shows nothing else, black on white, as those from `Plates` do."""
    if image[0].min() < 255:
        return None
    dark = image < 128
    row = max(rows_of(image, dark), key=_fullness, default=None)
    return row if row and np.isin(row.labels, row.members).sum() == dark.sum() else None


def _fullness(row: Row) -> float:
    return row.score * len(row.members)


def _character(plate: hwr.Region, row: Row, member: int) -> hwr.Region:
    alone = plate.crop(row.box, image=row.drawn([member]))
    left, top, width, height = cv2.boundingRect((row.labels == member).astype(np.uint8))
    tight = alone.crop((left - 1, top - 1, left + width + 1, top + height + 1))
    return _on_paper(tight, 1 + round(ROOM * max(width, height)))


def _on_paper(region: hwr.Region, margin: int) -> hwr.Region:
    """With white all round, so that ink at the photo's edge is not taken for the ground by a later step."""
    return region.moved(np.pad(region.image, margin, constant_values=255), [[1, 0, -margin], [0, 1, -margin]])


def _rank(row: Row, rows: list[Row]) -> float:
    """From 0 to 1. The last digit of a number is often its least clear, but 927 must not win over 9279."""
    is_part = any(
        len(other.members) > len(row.members)
        and not other.spaced
        and other.score > PART * row.score
        and row.box.within(other.box).area > SAME_ROW * row.box.area
        and row.box.height > SAME_HEIGHT * other.box.height
        for other in rows
    )
    # Size counts once more, since a plate's number is its largest writing, though seldom its longest.
    size = row.box.height / max(other.box.height for other in rows)
    return float(row.score / rows[0].score * size**0.5 * (PART if is_part else 1))


def _same(one: Row, other: Row) -> bool:
    shared = one.box.within(other.box).area / hwr.Box.around([one.box, other.box]).area
    return len(one.members) == len(other.members) and shared > SAME_ROW
