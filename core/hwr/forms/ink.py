"""Pages as ink: 0 for paper, however it is lit, and 255 for black."""

import cv2
import numpy as np

from hwr.arrays import Grey
from hwr.regions import Region

FULL_SIZE = 2200
"""The longer side of a form while it is read: about 190 dpi for A4. Lengths in this package are pixels at this size."""

_PAPER_REDUCTION = 4
_BLACK = 16  # darker shades are all one: a wide bar is then no more ink on a master than on a scan
_WIDEST_INK = 76  # a dark patch that is wider both ways is shade


def ink_of(grey: Grey) -> Grey:
    reduced = grey[::_PAPER_REDUCTION, ::_PAPER_REDUCTION]
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_WIDEST_INK // _PAPER_REDUCTION,) * 2)
    paper = cv2.morphologyEx(cv2.medianBlur(np.ascontiguousarray(reduced), 3), cv2.MORPH_CLOSE, window)
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8))  # or the dark side of a shadow's edge would be a line of ink
    lifted = np.maximum(grey, np.full_like(grey, _BLACK))
    return cv2.bitwise_not(cv2.divide(lifted, cv2.resize(paper.clip(_BLACK), grey.shape[::-1]), scale=255))


def scaled(region: Region, factor: float) -> Region:
    size = [max(1, round(side * factor)) for side in region.image.shape[::-1]]
    # Averaging areas is slow, and only needed where sampling would miss a thin line.
    interpolation = cv2.INTER_AREA if factor < 0.7 else cv2.INTER_LINEAR
    return region.resized(cv2.resize(region.image, size, interpolation=interpolation))


def at_size(region: Region, longer_side: int) -> Region:
    return scaled(region, longer_side / max(region.image.shape))
