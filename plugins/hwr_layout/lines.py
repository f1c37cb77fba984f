"""The lines of a page, or the one line, word or letter that an image holds."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import cv2
import numpy as np

from hwr import Grey, Region, Segmenter
from hwr_imaging.light import FAINTEST
from hwr_layout import nets
from hwr_layout.bands import ROWS, WIDE_REACH, Band, band_of, side_by_side, stretched
from hwr_layout.courses import Course, joined
from hwr_layout.finding import find
from hwr_layout.lone_lines import HIGHEST_CROP, Lone, binarised
from hwr_layout.order import Row, blocks_of
from hwr_layout.pyramid import Pyramid
from hwr_layout.seals import without_seals

UNCLEANED = "uncleaned"
"""A model has this array for the step if its reader has learnt to read among rules, stamps and other lines."""
_SMALL = 250_000
"""Pixels. A larger image is no lone line unless it has the shape of one."""
_CUT_OFF = 0.3
"""In heights. A line whose middle is nearer than this to the edge was not meant to be in the image."""
_MOSTLY = 0.55
"""A lone line that has less than this share of the ink is taken out of its cells or rules."""
_ACCENT, _MARKS = 0.85, 4
"""In heights. What is nearer than this to a line, and shorter than this, is one of its marks."""
_SURE = 0.85
_DOUBTED = (0.65, 0.96)
"""Between these scores of the finder's, the reader has a say in whether a line is writing."""
_LEGIBLE = 7
"""The height in pixels of the smallest line that is worth reading."""
_WIDEST_SPACE = 2
"""In heights. What lies in a wider gap of a row is not shown to the reader."""


class Found(NamedTuple):
    """A line that is not yet cut out. It inherits the fields of its `page`."""

    page: Region
    picture: Pyramid
    row: Row


class Lines(Segmenter):
    """Finds the lines of a page with a net, and gives them level, black on white and in reading order."""

    includes: ClassVar[frozenset[str]] = frozenset({"imaging.flatten"})
    tunable: ClassVar[frozenset[str]] = frozenset({"accents"})

    accents: bool = False
    """Changes nothing: the net keeps marks with their line in any script."""

    def segment(self, region: Region) -> list[Region]:
        return [found if isinstance(found, Region) else self.cut(found) for found in self.find(region)]

    def find(self, region: Region) -> Sequence[Region | Found]:
        darkest, lightest, _, _ = cv2.minMaxLoc(region.image)
        if lightest - darkest < FAINTEST:
            return []
        height, width = region.image.shape
        may_be_line = region.level == "auto"
        is_small = may_be_line and (height * width < _SMALL or height <= max(HIGHEST_CROP, width / 6))
        lone = Lone.of(region) if is_small else None
        if lone and (lone.is_blank or lone.is_plainly_one_line):
            return [] if lone.is_blank else [lone.line]

        picture = Pyramid(without_seals(region))
        frame, courses = find(picture, region.upright)
        rows = [(number, row) for number, block in enumerate(blocks_of(courses, frame), region.block) for row in block]
        is_sure = any(course.score > _SURE for course in courses)
        if may_be_line and not is_sure and (whole := lone or Lone.of(region)).may_be_one_mark(is_small):
            return [whole.line]
        is_level = frame.across.real > 0.9 and frame.down.imag > 0
        if lone and is_sure and is_level and _is_all([row for _, row in rows], lone, picture):
            return [lone.line]
        return [Found(region.replace(block=number), picture, row) for number, row in rows]

    def cut(self, found: Found) -> Region:
        page, picture, row = found
        is_framed = UNCLEANED in self.state
        band = side_by_side(
            [(band_of if is_framed else _cleaned)(picture, part) for part in joined(row, _WIDEST_SPACE)]
        )
        line = page.bent(~band.ink, band.columns.tolist(), band.tops.tolist(), band.bottoms.tolist())
        score, height = max(course.score for course in row), max(course.height for course in row)
        least = float(np.interp(score, _DOUBTED, (1, 0)))
        return line.replace(level="line", framed=is_framed, least_confidence=least, legible=height >= _LEGIBLE)


def _is_all(rows: list[Row], lone: Lone, picture: Pyramid) -> bool:
    """Whether the image is one line, with at most parts of its neighbours. A reader then does best with all of it."""
    if len(rows) > 1:
        main = max((course for row in rows for course in row), key=lambda course: course.length)
        middles = ((row[0].path.imag.mean(), row[0]) for row in rows if not any(part is main for part in row))
        return all(
            min(y, picture.height - y) <= _CUT_OFF * other.height
            or (abs(y - main.path.imag.mean()) < _ACCENT * main.height and other.length < _MARKS * main.height)
            for y, other in middles
        )
    if lone.box[2] < 0.7 * lone.box[3]:  # a tall stack, of which the finder may have seen a part
        return True
    own = 0.0
    for part in joined(rows[0], _WIDEST_SPACE):
        ink = _cleaned(picture, part).ink
        own += cv2.countNonZero(binarised(~ink)) * (part.height * WIDE_REACH / len(ink)) ** 2
    return own > _MOSTLY * cv2.countNonZero(lone.mask)


def _cleaned(picture: Pyramid, course: Course) -> Band:
    """With only the line's own ink, and at twice the usual size, as later steps frame it anew."""
    band = band_of(picture, course, WIDE_REACH, 2 * ROWS)
    size = band.ink.shape[::-1]
    own = nets.own_ink(cv2.resize(band.ink, ((size[0] + 1) // 2, ROWS)))
    ink: Grey = cv2.multiply(band.ink, cv2.resize(np.clip(2.5 * own - 1, 0, 1), size), dtype=cv2.CV_8U)
    return band._replace(ink=stretched(ink, len(ink) / WIDE_REACH))
