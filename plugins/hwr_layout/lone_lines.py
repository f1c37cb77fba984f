"""A quick look that spares most single lines the analysis of a page."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from hwr import Floats, Grey, Region
from hwr_imaging.light import Flatten

GLYPH_SIDE = 40
"""No two legible lines fit into an image this small."""
LOWEST, HIGHEST_CROP = 8, 160
BANDS = 24
"""The ink is summed in this many bands from top to bottom, and in slices about as wide as it is high."""
TALLEST = 50
"""A line is lower than this many times the height of a stroke that crosses it."""
MOST_CROSSINGS = 3.3
"""Strokes that an upright line through one line of writing meets, on average."""
_INK = 170
_DENSE = 0.15


class Lone(NamedTuple):
    """A whole image, as the one line that it may be."""

    line: Region
    mask: Grey
    box: Sequence[int]
    """Of its ink: left, top, width and height."""

    @classmethod
    def of(cls, region: Region) -> Self:
        line = Flatten().preprocess(region).replace(level="line")
        return cls(line, mask := binarised(line.image), cv2.boundingRect(mask))

    @property
    def is_blank(self) -> bool:
        return not self.box[2]

    @property
    def is_plainly_one_line(self) -> bool:
        return _is_one_line(self.mask, self.box) and not self.is_walled

    @property
    def is_walled(self) -> bool:
        """An upright runs through the whole of a narrow image, as the side of a cell does."""
        rows, columns = self.mask.shape
        if rows <= GLYPH_SIDE or columns > 4 * rows or self.box[3] < rows:
            return False
        uprights = cv2.reduce(cv2.dilate(self.mask, np.ones((1, 3), np.uint8)), 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
        return bool(uprights.max() > 0.9 * rows)

    def may_be_one_mark(self, is_small: bool) -> bool:
        """A character or a word, and not specks. In a large image it must also be denser than rules are."""
        left, top, width, height = self.box
        if self.is_blank or not (is_small or cv2.mean(self.mask[top : top + height, left : left + width])[0] > _DENSE):
            return False
        tallest = cv2.connectedComponentsWithStats(self.mask)[2][1:, cv2.CC_STAT_HEIGHT].max()
        return bool(tallest >= max(LOWEST, height / 4) and (is_small or height < len(self.mask)))


def binarised(flat: Grey) -> Grey:
    """1 for ink."""
    return cv2.threshold(flat, _INK, 1, cv2.THRESH_BINARY_INV)[1]


def _is_one_line(mask: Grey, box: Sequence[int]) -> bool:
    """True only where `box` of the mask plainly holds one line, with no boxes, leaders or dust to clear away."""
    left, top, width, height = box
    if max(mask.shape) <= GLYPH_SIDE:
        return max(width, height) >= max(4, max(mask.shape) / 4)
    if _is_lone_stroke(mask, box):
        return True
    if height < LOWEST or height > max(HIGHEST_CROP, width / 4):
        return False
    writing = mask[top : top + height, left : left + width]
    columns = np.ascontiguousarray(writing[:, :: max(1, height // 12)])
    cover = cv2.resize(columns * np.uint8(255), (max(1, round(width / height)), BANDS), interpolation=cv2.INTER_AREA)
    cover = cv2.GaussianBlur(cover.astype(np.float32), (1, 5), 0, borderType=cv2.BORDER_CONSTANT)
    starts = np.count_nonzero(columns[1:] > columns[:-1])
    crossings = starts / max(1, int(columns.any(0).sum()))
    if len(mask) <= min(HIGHEST_CROP, width / 6) and 1.5 < crossings < 2.4 * MOST_CROSSINGS:
        # A page has margins. Ink along an edge is that of a neighbour, which was cropped with the line.
        lesser, greater = sorted(cv2.mean(edge)[0] for edge in (mask[:2], mask[-2:]))
        if (lesser > 0.1 and width > 9 * height) or (greater > 0.04 and _is_cut_from_page(cover.mean(1))):
            return True
    is_sparse = height * starts > TALLEST * cv2.countNonZero(columns)
    if is_sparse or crossings > MOST_CROSSINGS or _is_boxed(writing, columns):
        return False
    cover = cover[:, cover.any(0)]
    return bool(cover.size) and _is_one_band(cover)


def _is_lone_stroke(mask: Grey, box: Sequence[int]) -> bool:
    """A `1` from a fine pen. A hairline or a fold keeps to the margin, or runs through the whole image."""
    left, top, width, height = box
    is_central = abs((left + width / 2) / mask.shape[1] - 0.5) < 0.3
    is_central &= max(LOWEST, len(mask) / 5) < height < 0.85 * len(mask)
    return is_central and width < height / 3 and bool(mask[top : top + height, left : left + width].any(1).all())


def _is_boxed(writing: Grey, columns: Grey) -> bool:
    """Whether a rule runs the whole length, and uprights the whole height."""
    if cv2.reduce(columns, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).max() < 0.8 * columns.shape[1]:
        return False
    uprights = cv2.reduce(writing, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[0] > 0.8 * len(writing)
    return bool(uprights[0] + np.count_nonzero(uprights[1:] > uprights[:-1]) > 1)


def _is_one_band(cover: Floats) -> bool:
    """Whether each slice has one thick run of ink, which goes on from that of the slice before."""
    bands = np.arange(BANDS, dtype=np.float32) / (BANDS - 1)
    masses, moments, squares = np.array([np.ones_like(bands), bands, bands * bands]) @ cover
    centres = moments / masses
    spreads = np.sqrt(np.maximum(squares / masses - centres**2, 0))
    spread = spreads @ masses / masses.sum()
    centres = centres[masses > 0.2 * masses.max()]
    # At each band, the lower of the highest covers above it and below it.
    walls = np.minimum(np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1])
    above = cover.cumsum(0)
    lightest = 0.36 if len(masses) > 2 else 0.2  # of a slice; marks and underlines are lighter than a line
    parts_two = np.minimum(above, masses - above) > lightest * masses.mean()
    parted = (parts_two & (cover < 0.35 * walls)).any(0)
    # Where the other slices fill the height there is no room for a second line, and a few gaps lie within letters.
    is_chance = len(parted) >= 3 and parted.mean() < 0.35 and np.sort(spreads[~parted])[(~parted).sum() // 2] > 0.165
    return bool(
        (not parted.any() or is_chance)
        and 0.085 < spread < 0.32
        and np.count_nonzero(spreads < max(0.42 * spread, 0.05)) <= 1
        and np.abs(centres[1:] - centres[:-1]).max(initial=0) < 0.28
    )


def _is_cut_from_page(cover: Floats) -> bool:
    """Whether one line runs along the middle, and any other ink keeps to the edges."""
    inner = cover[1:-1]
    peaks = np.flatnonzero((inner > cover[:-2]) & (inner >= cover[2:]) & (inner > 0.3 * cover.max())) + 1
    central = peaks[(peaks >= BANDS // 4) & (peaks < BANDS - BANDS // 4)]
    return len(central) > 0 and int(np.ptp(central)) <= BANDS // 5
