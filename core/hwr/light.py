"""Dividing the light out of a picture of paper."""

import math

import cv2
import numpy as np

from hwr.arrays import Grey

_REDUCTION = 4
_BLACK = 16  # darker shades are all one: a wide bar is then no more ink on a master than on a scan
_SKETCH_PIXELS = 40_000
_EVEN = 0.1  # of its usual shade, by which paper varies
_INKED = 90  # shades between paper and a pale pen


def ink_of(grey: Grey, widest: int = 76) -> Grey:
    """0 for paper, however it is lit, and 255 for black. A dark patch over `widest` pixels both ways is shade."""
    reduced = grey[::_REDUCTION, ::_REDUCTION]
    window = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (widest // _REDUCTION | 1,) * 2)
    paper = cv2.morphologyEx(cv2.medianBlur(np.ascontiguousarray(reduced), 3), cv2.MORPH_CLOSE, window)
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8))  # or the dark side of a shadow's edge would be a line of ink
    lifted = np.maximum(grey, np.full_like(grey, _BLACK))
    return cv2.bitwise_not(cv2.divide(lifted, cv2.resize(paper.clip(_BLACK), grey.shape[::-1]), scale=255))


def paper_likeness(grey: Grey) -> float:
    """1 for dark strokes on an even, light ground, and near 0 for most photos of the world."""
    step = max(1, round(math.sqrt(grey.size / _SKETCH_PIXELS)))
    sketch = np.ascontiguousarray(grey[::step, ::step])
    ground = cv2.morphologyEx(sketch, cv2.MORPH_CLOSE, np.ones((max(5, min(sketch.shape) // 6) | 1,) * 2, np.uint8))
    usual = float(np.median(ground))
    darkest, middle, lightest = np.quantile(sketch, [0.005, 0.5, 0.98]).tolist()
    evenness = float(np.mean(np.abs(ground - usual) <= _EVEN * usual))
    lightness = (middle - darkest) / max(lightest - darkest, 1)
    return float(evenness * lightness * min(1, (middle - darkest) / _INKED))
