"""Dividing the light out of a picture of paper."""

import cv2
import numpy as np

from hwr.arrays import Grey

_REDUCTION = 4
_BLACK = 16  # darker shades are all one: a wide bar is then no more ink on a master than on a scan


def ink_of(grey: Grey, widest: int = 76) -> Grey:
    """0 for paper, however it is lit, and 255 for black. A dark patch over `widest` pixels both ways is shade."""
    reduced = grey[::_REDUCTION, ::_REDUCTION]
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (widest // _REDUCTION | 1,) * 2)
    paper = cv2.morphologyEx(cv2.medianBlur(np.ascontiguousarray(reduced), 3), cv2.MORPH_CLOSE, window)
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8))  # or the dark side of a shadow's edge would be a line of ink
    lifted = np.maximum(grey, np.full_like(grey, _BLACK))
    return cv2.bitwise_not(cv2.divide(lifted, cv2.resize(paper.clip(_BLACK), grey.shape[::-1]), scale=255))
