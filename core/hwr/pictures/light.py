"""Dividing the light out of a picture of paper."""

import math

import cv2
import numpy as np

from hwr.pictures.arrays import Grey

_REDUCTION = 4
_BLACK = 16  # darker shades are all one: a wide bar is then no more ink on a master than on a scan
_THUMBNAIL_PIXELS = 40_000
_EVEN = 0.1  # of its usual shade, by which paper varies
_CROP = 100
_DARKEST = 0.995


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


def paper_likeness(grey: Grey) -> float:
    """About 1 for fine, dark strokes on an even ground, and 0 or less for most photos of the world.

    The weights are those that best part numbers on paper from house numbers. They depend on no model.
    """
    step = max(1, round(math.sqrt(grey.size / _THUMBNAIL_PIXELS)))
    thumbnail = np.ascontiguousarray(grey[::step, ::step])

    def without_strokes(width: int) -> Grey:
        return cv2.morphologyEx(thumbnail, cv2.MORPH_CLOSE, np.ones((width | 1, width | 1), np.uint8))

    side = min(thumbnail.shape)
    ground, less_fine = without_strokes(max(5, side // 6)), without_strokes(max(3, side // 16))
    depth, fine_depth = (float(np.quantile(each - thumbnail, _DARKEST)) for each in (ground, less_fine))
    # A small crop is lit evenly. Over a sheet the light may fall off, which counts only half against it.
    usual = np.full(ground.shape, np.median(ground))
    lit = cv2.resize(ground, (4, 4), interpolation=cv2.INTER_AREA)
    lights = [usual, cv2.resize(lit, ground.shape[::-1], interpolation=cv2.INTER_CUBIC)] if side > _CROP else [usual]
    evenness = float(np.mean(np.abs(np.divide(ground, np.maximum(lights, 1)) - 1) <= _EVEN))
    return evenness + 2 / 3 * (depth / 255 + fine_depth / (depth + 1)) - 1.2
