"""The lines of a page, or the one line, word or letter that an image holds."""

from collections.abc import Sequence
from typing import ClassVar

import cv2

from hwr import Region, Segmenter
from hwr_imaging.light import FAINTEST
from hwr_layout.centrelines import Centreline
from hwr_layout.cutting import Uncut, lines_of
from hwr_layout.finding import find
from hwr_layout.lone_lines import HIGHEST_CROP, Lone, binarised
from hwr_layout.pyramid import Pyramid
from hwr_layout.seals import without_seals
from hwr_layout.tables.grids import Grid
from hwr_layout.tables.layout import layout_of

UNCLEANED = "uncleaned"
"""A model has this array for the step if its reader has learnt to read among rules, stamps and other lines."""
_SMALL = 250_000
"""Pixels. A larger image is no lone line unless it has the shape of one."""
_CUT_OFF = 0.3
"""In heights. A line whose middle is nearer than this to the edge was not meant to be in the image."""
_MOSTLY = 0.55
"""A lone line that has less than this share of the ink is taken out of its cells or rules."""
_ACCENT = 0.85
"""In heights. What is nearer than this to a line may be its marks."""
_CELL = 0.4
"""Writing that is lower than this share of all the ink in a small image has walls or rules around it."""
_SURE = 0.85


class Lines(Segmenter):
    """Finds the lines and tables of a page with a net. Lines come level, black on white and in reading order."""

    includes: ClassVar[frozenset[str]] = frozenset({"imaging.flatten"})
    tunable: ClassVar[frozenset[str]] = frozenset({"accents"})

    accents: bool = False
    """Changes nothing: the net keeps marks with their line in any script."""

    def segment(self, region: Region) -> list[Region]:
        return [found if isinstance(found, Region) else self.cut(found) for found in self.find(region)]

    def find(self, region: Region) -> Sequence[Region | Uncut]:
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
        frame, parts, tables = find(picture, region.upright)
        is_sure = any(line.score > _SURE for line in parts)
        is_in_cell = lone and parts and max(line.height for line in parts) < _CELL * lone.box[3]
        if may_be_line and not (is_sure or is_in_cell) and (whole := lone or Lone.of(region)).may_be_one_mark(is_small):
            return [whole.line]
        lines: list[Uncut] = []
        for number, part in enumerate(layout_of(parts, frame, tables), region.block):
            page = region.replace(block=number)
            lines += (
                lines_of(part, page, picture, frame)
                if isinstance(part, Grid)
                else (Uncut(page, picture, row) for row in part)
            )
        is_level = frame.across.real > 0.9 and frame.down.imag > 0
        return [lone.line] if lone and is_sure and is_level and not is_in_cell and _is_all(lines, lone) else lines

    def cut(self, found: Uncut) -> Region:
        return found.cut(framed=UNCLEANED in self.state)


def _is_all(lines: list[Uncut], lone: Lone) -> bool:
    """Whether the image is one line, with at most parts of its neighbours. A reader then does best with all of it."""
    rows = [line.row for line in lines]
    if len(rows) > 1:
        main = max((centreline for row in rows for centreline in row), key=lambda centreline: centreline.length)
        middles = ((row[0].path.imag.mean(), row[0]) for row in rows if not any(part is main for part in row))
        return all(
            min(y, len(lone.mask) - y) <= _CUT_OFF * other.height
            or (abs(y - main.path.imag.mean()) < _ACCENT * main.height and _may_be_marks(other, main))
            for y, other in middles
        )
    if lone.box[2] < 0.7 * lone.box[3]:  # a tall stack, of which the finder may have seen a part
        return True
    own = sum(cv2.countNonZero(binarised(~band.ink)) * band.pixel**2 for band in lines[0].cleaned)
    return own > _MOSTLY * cv2.countNonZero(lone.mask)


def _may_be_marks(part: Centreline, line: Centreline) -> bool:
    """One accent can pass for a letter, but the finder is never sure of a row of them."""
    return part.length < line.height * (0.9 if part.score > 0.95 else 4)
