"""Dividing the light out of a picture of paper."""

import cv2
import numpy as np

from hwr.pictures.arrays import Grey

_REDUCTION = 4
_BLACK = 16  # darker shades are all one: a wide bar is then no more ink on a master than on a scan


def evenly_lit(grey: Grey, background: Grey, paper: int = 255, dimmest: int = 1) -> Grey:
    """`grey` divided by its `background`, a copy of any size without the writing, so that all paper has one shade.

    Noise is not magnified where the background is under `dimmest`.
    """
    lowest, highest, _, _ = cv2.minMaxLoc(background)
    if highest - lowest <= 2:
        return cv2.convertScaleAbs(grey, alpha=paper / max(highest, 1))
    size = grey.shape[::-1]
    if lowest < dimmest:
        lift = cv2.subtract(np.full_like(background, dimmest), background)
        grey, background = cv2.add(grey, cv2.resize(lift, size)), background + lift
    return cv2.divide(grey, cv2.resize(background, size), scale=paper)


def ink_of(grey: Grey, widest: int = 76) -> Grey:
    """0 for paper, however it is lit, and 255 for black. A dark patch over `widest` pixels both ways is shade."""
    reduced = grey[::_REDUCTION, ::_REDUCTION]
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (widest // _REDUCTION | 1,) * 2)
    paper = cv2.morphologyEx(cv2.medianBlur(np.ascontiguousarray(reduced), 3), cv2.MORPH_CLOSE, window)
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8))  # or the dark side of a shadow's edge would be a line of ink
    lifted = np.maximum(grey, np.full_like(grey, _BLACK))
    return ~evenly_lit(lifted, paper.clip(_BLACK))
